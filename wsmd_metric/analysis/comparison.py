"""Several systems against the same references."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from ..inputs import validation
from ..inputs.rows import Against, as_optional_texts, as_others
from ..options.signatures import short_signature
from ..plumbing.notices import LongTextError
from ..scorer import WSMD, engine_of
from ..scoring.gate import require_measure
from ..scoring.review import warn_of_troubles
from .significance import Estimate, estimate_mean, holm, paired_p_value
from .tables import LEVEL, Cell, as_table

_MOST_GROUPS = 200


class Difference(NamedTuple):
    """A paired test between two systems.

    Attributes:
        first: One system's name.
        second: The other's.
        mean: The first's mean less the second's, with its interval.
        p_value: That of a two-sided randomisation test.
        adjusted_p_value: After Holm's adjustment over all pairs of systems.
        rows: Where the two differ most.
    """

    first: str
    second: str
    mean: Estimate
    p_value: float
    adjusted_p_value: float
    rows: list[int]


@dataclass(frozen=True)
class Comparison:
    """What `compare` returns. It prints as a summary.

    Attributes:
        similarities: Each system's rows.
        means: Each system's mean of `measure`, with its interval.
        differences: A test for each two systems.
        signature: The scorer's.
        measure: What `means` and `differences` are of.
        precisions: Each system's rows, if the preset has them.
        recalls: Likewise.
        groups: A comparison within each value of `by`, which counts its own rows.
        others: The same figures for each other metric or rating that was given.
        lower_is_better: Whether that holds for `measure`, as it may among `others`.
    """

    similarities: dict[str, np.ndarray]
    means: dict[str, Estimate]
    differences: list[Difference]
    signature: str
    measure: str = "similarity"
    precisions: dict[str, np.ndarray] = field(default_factory=dict)
    recalls: dict[str, np.ndarray] = field(default_factory=dict)
    groups: dict[str, "Comparison"] = field(default_factory=dict)
    others: dict[str, "Comparison"] = field(default_factory=dict)
    lower_is_better: bool = False

    @property
    def short_signature(self) -> str:
        """The signature for a footnote."""
        return short_signature(self.signature)

    @property
    def measures(self) -> dict[str, dict[str, np.ndarray]]:
        """Each system's rows, for each measure that the scorer has."""
        every = {
            "similarity": self.similarities,
            "precision": self.precisions,
            "recall": self.recalls,
        }
        return {name: systems for name, systems in every.items() if systems}

    def _other_means(self) -> dict[str, dict[str, float]]:
        return {
            measure: {name: float(rows.mean()) for name, rows in systems.items()}
            for measure, systems in self.measures.items()
            if measure != self.measure
        }

    def to_dict(self) -> dict[str, Any]:
        """Return the figures as plain values, without the single rows' scores."""
        return self._tests() | {
            "signature": self.signature,
            "measure": self.measure,
            "other_means": self._other_means(),
            "groups": {name: group.to_dict() for name, group in self.groups.items()},
            "others": {name: other._tests() for name, other in self.others.items()},
        }

    def to_table(self, style: str = "markdown") -> str:
        """Return a table with a row for each system, and a column for each group and other metric.

        Args:
            style: `markdown` or `latex`.

        Raises:
            ValueError: It is neither.
        """
        title = self.measure.capitalize()
        whole = "All" if self.groups else f"WSMD {self.measure}" if self.others else title
        columns = [*self.groups.items(), (whole, self)]
        columns += [
            (name + " (lower is better)" * other.lower_is_better, other)
            for name, other in self.others.items()
        ]
        cells = [(name, comparison._cells()) for name, comparison in columns]
        return as_table(style, cells, self.measure, self.short_signature, list(self.others))

    def _tests(self) -> dict[str, Any]:
        return {
            "means": {name: mean.to_dict() for name, mean in self.means.items()},
            "differences": [
                difference._asdict() | {"mean": difference.mean.to_dict()}
                for difference in self.differences
            ],
        }

    def _cells(self) -> dict[str, Cell]:
        pick = min if self.lower_is_better else max
        best = pick(self.means, key=lambda name: self.means[name].value)
        significant = [
            {difference.first, difference.second}
            for difference in self.differences
            if difference.adjusted_p_value < LEVEL
        ]
        return {
            name: Cell(mean, mean.value == self.means[best].value, {best, name} in significant)
            for name, mean in self.means.items()
        }

    def __str__(self) -> str:
        width, beside = max(map(len, self.means)), self._other_means()
        for metric, other in self.others.items():
            beside[metric] = {name: mean.value for name, mean in other.means.items()}
        lines = [f"Mean {self.measure} [95% interval]"]
        for name, mean in self.means.items():
            more = "".join(f"  {measure} {means[name]:.4f}" for measure, means in beside.items())
            lines.append(f"  {name:<{width}}  {mean:.4f}{more}")
        lines += ["", "Paired differences (p adjusted for the number of pairs)"]
        lines += [
            f"  {test.first} - {test.second}  {test.mean:+.4f}  p = {test.adjusted_p_value:.4f}"
            for test in self.differences
        ]
        for name, group in self.groups.items():
            rows = len(next(iter(group.similarities.values())))
            lines += ["", f"== {name} ({rows:,} row{'s' * (rows > 1)})", str(group)]
        return "\n".join(lines)


def compare(
    systems: Mapping[str, Iterable[str]],
    references: Iterable[str | Iterable[str]],
    *,
    questions: Iterable[str | None] | None = None,
    scorer: WSMD | None = None,
    resamples: int = 10_000,
    seed: int = 0,
    rows_shown: int = 5,
    measure: str = "similarity",
    by: Iterable[object] | None = None,
    others: Mapping[str, Mapping[str, Iterable[float]]] | None = None,
    lower_is_better: Collection[str] = (),
) -> Comparison:
    """Give each system's mean score, and a paired test for each two.

    Args:
        systems: Each system's name and its outputs, one for each row.
        references: For each row, a text or a list of texts.
        questions: For each row, the question that its texts answer, or `None`.
        scorer: The default unless given.
        resamples: How many the intervals and tests draw.
        seed: Fixes those draws.
        rows_shown: How many rows to name for each two systems, where they differ most.
        measure: `similarity`, `precision` or `recall`.
        by: Each row's group, such as its domain. Each group is compared on its own too.
        others: Other metrics or people's ratings, as `{"BLEU": {"ours": [...], ...}}`, with a
            value for each row. They are tested alike, and become columns of the table.
        lower_is_better: The names of those among `others` that count errors.

    Returns:
        The means with 95% intervals, the tests, and every row's scores.

    Raises:
        ValueError: There are fewer than two systems or rows, or their lengths differ.

    Example:
        >>> references = ["Anna thanked Peter.", "Prices rose in May."]
        >>> systems = {"ours": references, "baseline": ["Peter thanked Anna.", "It was May."]}
        >>> compare(systems, references).means["ours"].value
        1.0
    """
    if not isinstance(systems, Mapping) or len(systems) < 2:
        raise ValueError("systems must map at least two names to their outputs.")
    resamples = validation.as_count(resamples, "resamples")
    choices = as_others(references, engine_of(scorer).against if scorer else Against.REFERENCES)
    outputs = {str(name): validation.as_texts(texts, str(name)) for name, texts in systems.items()}
    validation.require_same_length(
        **{f"system {k}": v for k, v in outputs.items()}, references=choices
    )
    if len(choices) < 2:
        raise ValueError(f"A comparison needs at least 2 rows, and there are {len(choices)}.")
    asked = as_optional_texts(questions, "questions", choices, role="user")
    groups = {} if by is None else _rows_of_groups(by, choices)
    given = {
        str(name): _of_each_system(name, rows, outputs) for name, rows in (others or {}).items()
    }
    if unknown := set(lower_is_better) - given.keys():
        raise ValueError(f"lower_is_better names {min(unknown)!r}, which is not among others.")
    scorer = scorer or WSMD()
    require_measure(measure, scorer.measures)
    # One call, so that references are encoded once and corpus statistics are shared.
    every_output = [text for texts in outputs.values() for text in texts]
    try:
        scores = scorer.score(
            every_output, choices * len(outputs), questions=asked * len(outputs), quiet=True
        )
    except LongTextError as error:
        rows = sorted({row % len(choices) for row in error.rows})
        raise LongTextError(error.max_tokens, rows) from None

    def by_system(values: np.ndarray | None, rows: Any = slice(None)) -> dict[str, np.ndarray]:
        if values is None:
            return {}
        return dict(zip(outputs, values.reshape(len(outputs), -1)[:, rows], strict=True))

    for name, troubles in by_system(scores.troubles).items():
        found = (
            (at, flags, [outputs[name][at], *choices[at]])
            for at, flags in enumerate(troubles.tolist())
        )
        warn_of_troubles(found, scorer.max_tokens, prefix=f"{name}: ")

    def compared(rows: Any) -> Comparison:
        tested = by_system(scores.measure(measure), rows)
        test = partial(compare_scores, resamples=resamples, seed=seed, rows_shown=rows_shown)
        of_others = {
            name: replace(
                test({system: values[rows] for system, values in of_systems.items()}, ""),
                measure=name,
                lower_is_better=name in lower_is_better,
            )
            for name, of_systems in given.items()
        }
        return replace(
            test(tested, scores.signature),
            measure=measure,
            others=of_others,
            similarities=by_system(scores.similarities, rows),
            precisions=by_system(scores.precisions, rows),
            recalls=by_system(scores.recalls, rows),
        )

    return replace(
        compared(slice(None)), groups={name: compared(rows) for name, rows in groups.items()}
    )


def _of_each_system(
    name: str, values: Mapping[str, Iterable[float]], outputs: dict[str, list[str]]
) -> dict[str, np.ndarray]:
    """Check another metric's scores."""
    if not isinstance(values, Mapping) or set(map(str, values)) != outputs.keys():
        raise ValueError(f"others[{name!r}] must map each of {', '.join(outputs)} to its rows.")
    numbers = {
        str(key): validation.as_numbers(rows, f"{name} of {key}") for key, rows in values.items()
    }
    for system, texts in outputs.items():
        validation.require_same_length(
            **{f"system {system}": texts, f"its {name}": numbers[system]}
        )
    return {system: np.array(numbers[system]) for system in outputs}


def _rows_of_groups(by: Iterable[object], references: list[Any]) -> dict[str, list[int]]:
    names, groups = validation.as_groups(by, "by"), defaultdict(list)
    validation.require_same_length(by=names, references=references)
    for row, name in enumerate(names):
        groups[name].append(row)
    if len(groups) > _MOST_GROUPS:
        raise ValueError(f"The rows fall into {len(groups):,} groups; the limit is {_MOST_GROUPS}.")
    return groups


def compare_scores(
    similarities: dict[str, np.ndarray],
    signature: str,
    *,
    resamples: int,
    seed: int,
    rows_shown: int,
) -> Comparison:
    pairs = list(combinations(similarities, 2))
    gaps = [similarities[first] - similarities[second] for first, second in pairs]
    p_values = [paired_p_value(gap, resamples=resamples, seed=seed) for gap in gaps]
    differences = [
        Difference(
            *names,
            estimate_mean(gap, resamples=resamples, seed=seed),
            p_value,
            adjusted,
            [int(row) for row in np.argsort(-abs(gap), kind="stable")[:rows_shown] if gap[row]],
        )
        for names, gap, p_value, adjusted in zip(pairs, gaps, p_values, holm(p_values), strict=True)
    ]
    means = {
        name: estimate_mean(values, resamples=resamples, seed=seed)
        for name, values in similarities.items()
    }
    return Comparison(similarities, means, differences, signature)
