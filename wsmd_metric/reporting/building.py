"""Makes a report."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..analysis.retrieval import against_expected, mean_figures
from ..explain.building import MOST_WORDS
from ..inputs import validation
from ..inputs.rows import Against, Row, as_optional_texts, as_others, as_predictions, with_chat
from ..method.interface import Names
from ..plumbing.notices import Trouble, counted, warn
from ..scorer import WSMD, engine_of
from ..scoring.review import advice
from .parts import Group, ShownRow
from .result import Report
from .worst_rows import WORST_IN_ALL, WORST_OF_EACH, WorstRows

_MOST_GROUPS = 200
_LONGEST_NAME = 200
_ROWS_NAMED = 5
_NAMES = {Against.REFERENCES: ("Prediction", "Reference"), Against.PASSAGES: ("Answer", "Source")}


class Output(NamedTuple):
    """One system's row."""

    name: str  # such as "line 12"
    labels: Sequence[object]  # its system and its group, as far as there are any
    row: Row


def report(
    predictions: Iterable[str] | Mapping[str, Iterable[str]],
    references: Iterable[str | Iterable[str]],
    *,
    scorer: WSMD | None = None,
    by: Iterable[object] | None = None,
    questions: Iterable[str | None] | None = None,
    expected: Iterable[str | None] | None = None,
) -> Report:
    """Find out what a system gets wrong, across a data set.

    Args:
        predictions: The texts to judge, or a map from each system's name to its texts.
        references: For each row, a text or a list of texts; under `grounding`, its source.
        scorer: The default unless given.
        by: For each row its group, such as its domain.
        questions: For each row, the question that it answers.
        expected: Under `grounding`, for each row an answer that is right. The report then has the
            context recall and the answer's score under `strict`.

    Returns:
        The scores' distribution, how often each kind of error occurs, and the worst rows with their
        explanations. `save` writes it as one HTML file.

    Raises:
        ValueError: There are no rows, or over 200 groups.

    Example:
        >>> result = report(["Take 50 mg daily.", "Rest well."], ["Take 5 mg daily.", "Rest well."])
        >>> result.groups["All rows"].errors["number"]
        1
    """
    scorer = scorer or WSMD()
    against = engine_of(scorer).against
    if expected is not None and against is not Against.PASSAGES:
        raise ValueError("expected has no effect without the grounding preset.")
    choices = as_others(references, against)
    groups = (
        [[] for _ in choices] if by is None else [[name] for name in validation.as_list(by, "by")]
    )
    asked = as_optional_texts(questions, "questions", choices, role="user")
    accepted = as_optional_texts(expected, "expected", choices)
    systems = predictions if isinstance(predictions, Mapping) else {None: predictions}
    outputs = []
    for system, given in systems.items():
        name = "predictions" if system is None else str(system)
        answers = validation.as_list(given, name)
        texts = as_predictions(answers, against, name)
        validation.require_same_length(predictions=texts, references=choices)
        validation.require_same_length(by=groups, references=choices)
        of_system = [] if system is None else [system]
        for at, text in enumerate(texts):
            row = Row.of(text, choices[at], against, asked[at])._replace(expected=accepted[at])
            if against is Against.PASSAGES:
                row = with_chat(row, answers[at], f"{name}, row {at},")
            outputs.append(Output(f"row {at}", [*of_system, *groups[at]], row))
    return report_on(outputs, scorer, _NAMES[against])


def report_on(outputs: Sequence[Output], scorer: WSMD, names: Names) -> Report:
    """Do the same for outputs that have their labels. `names` are those of the two sides."""
    if not outputs:
        raise ValueError("predictions is empty: there is nothing to report on.")
    group_of = _group_names(outputs)
    errors: dict[str, Counter[str]] = defaultdict(Counter)
    worst, unexplained = WorstRows(group_of), []

    engine = engine_of(scorer)
    batch = engine.split([output.row for output in outputs])
    scores, troubles = np.zeros(len(outputs)), [0] * len(outputs)
    for row in engine.method.examine(batch, names):
        scores[row.position], troubles[row.position] = row.score, row.troubles
        errors[group_of[row.position]].update(row.errors or ())
        if row.errors is None:
            unexplained.append(row.position)
        worst.add(row)
    compared = against_expected([output.row for output in outputs], scorer)

    def group(name: str) -> Group:
        own = np.flatnonzero(np.array(group_of) == name)
        counts = {kind: errors[name][kind] for kind in kinds}
        figures = mean_figures(filter(None, (compared[at] for at in own)))
        return Group(scores[own], counts, np.array(troubles)[own], figures)

    engine.tell(batch.rows, troubles, quiet=True)
    kinds = engine.method.error_kinds
    shown = [
        ShownRow(
            name=outputs[row.position].name,
            group=group_of[row.position],
            score=row.score,
            errors=[kind for kind in kinds if kind in (row.errors or ())],
            html=row.html,
            remark=str(compared[row.position] or ""),
            question=outputs[row.position].row.question,
            expected=outputs[row.position].row.expected,
        )
        for row in worst.chosen()
    ]
    notes = list(_notes_on_troubles(outputs, troubles, scorer))
    if unexplained:
        rows = counted(len(unexplained), "row")
        notes.append(f"Errors are not counted in {rows} with over {MOST_WORDS:,} words in a text.")
    for note in notes:
        warn(note)
    return Report(
        measure=engine.method.score_name,
        groups={name: group(name) for name in dict.fromkeys(group_of)},
        worst=shown,
        notes=[*notes, *_notes_on_choice(len(shown), len(outputs))],
        signature=batch.signature,
    )


def _group_names(outputs: Sequence[Output]) -> list[str]:
    by_label = zip(*(output.labels for output in outputs), strict=True)
    columns = [validation.as_groups(column, "by") for column in by_label]
    names = [", ".join(parts)[:_LONGEST_NAME] for parts in zip(*columns, strict=True)]
    if (count := len(set(names))) > _MOST_GROUPS:
        raise ValueError(f"The rows fall into {count:,} groups; the limit is {_MOST_GROUPS}.")
    return names or ["All rows"] * len(outputs)


def _notes_on_troubles(
    outputs: Sequence[Output], troubles: list[int], scorer: WSMD
) -> Iterator[str]:
    for kind in Trouble:
        flagged = [
            output
            for output, flags in zip(outputs, troubles, strict=True)
            if kind in Trouble(flags).kinds
        ]
        if first := flagged[:_ROWS_NAMED]:
            names = ", ".join(output.name for output in first) + ", ..." * (flagged != first)
            texts = [text for output in first for text in output.row.texts]
            told = advice(kind, texts, scorer.max_tokens)
            yield f"In {counted(len(flagged), 'row')} ({names}), {told}"


def _notes_on_choice(shown: int, total: int) -> Iterator[str]:
    if shown < total:
        yield (
            f"The figures cover all {total:,} rows, but only {shown:,} are shown: the worst "
            f"{WORST_IN_ALL}, and the worst {WORST_OF_EACH} of each group and kind of error, "
            f"as far as they fit. The other {total - shown:,} are left out."
        )
