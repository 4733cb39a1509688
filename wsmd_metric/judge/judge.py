"""`Judge`: it checks what callers pass in, and hands it on."""

import copy
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..grounding.options import GroundingOptions
from ..inputs import validation
from ..inputs.rows import Row
from ..options.signatures import differences, parts_of
from ..options.values import checked, flag, fraction
from ..plumbing.notices import progress_bar, warn
from ..scoring.choosing import merge_options
from ..scoring.review import require_the_language
from .cases import Case, as_cases
from .checks import REFERENCE, SOURCE, Checks
from .deciding import decide, settled_by
from .finding import Findings
from .formula import VERSION, built_in, measure_table
from .labels import as_label
from .rates import groups_of
from .revising import Escalate, add_blame, escalated
from .saving import Saved, read_judge, write_judge
from .summary import Verdicts, question_of
from .validation import Validation

LEAST_LABELS = 40
_CASES_AT_ONCE = 64
_METHOD = [VERSION, GroundingOptions.version]

Column = Iterable[Any] | None


class Judge:
    """Says whether answers are right, how sure that is, and why.

    Args:
        **options: Any that `WSMD("grounding")` takes, such as `lang` and `device`. Models load
            when a row first needs them.

    Attributes:
        validation: Of a fitted judge, its error rates on rows that the fit did not see.

    Example:
        >>> asked = {"references": ["It lasts two years."] * 2, "questions": ["How long?"] * 2}
        >>> [one.outcome for one in Judge().check(["24 months.", "Two weeks."], **asked)]
        ['passes', 'fails']
    """

    def __init__(self, **options: Any) -> None:
        self._checks, self._formula = Checks(options), built_in()
        self._fitted_on: Mapping[str, str] = {}  # the checks' signatures
        self._labelled: Sequence[tuple[Case, bool]] = ()
        self.validation: Validation | None = None

    def __repr__(self) -> str:
        weights = "built-in" if self.validation is None else "fitted"
        return f"<Judge for lang={self._checks.recipe.options.lang!r}, with {weights} weights>"

    @property
    def signature(self) -> str:
        """Names all that can change a verdict. It loads every model; a verdict has its own."""
        return self._signature([REFERENCE, SOURCE])

    def check(
        self,
        answers: Iterable[Any],
        *,
        references: Column = None,
        sources: Column = None,
        questions: Column = None,
        escalate: Escalate | None = None,
        allow_refusals: bool = False,
    ) -> Verdicts:
        """Give each answer its verdict. A row needs a reference, a source or both.

        Args:
            answers: The texts to judge, or chats that end in them.
            references: For each, an answer that is right, a list of such, or `None`.
            sources: For each, a text, a list of passages or documents, or `None`.
            questions: For each, the question that it answers, or `None`.
            escalate: A function from an unsure `Case` and its verdict to `True` or `False`, such
                as a call to an LLM. Where it fails, the unsure verdict stays, with a warning.
            allow_refusals: Whether an answer passes that only declines.

        Returns:
            A list of verdicts, which also has their pass rate.

        Raises:
            ValueError: A row has nothing to be checked against, or the lists differ in length.
            TypeError: A row holds an object that is no text.
        """
        if not (escalate is None or callable(escalate)):
            raise TypeError(f"escalate must be a function, not {type(escalate).__name__}.")
        cases = as_cases(answers, references, sources, questions)
        allow_refusals = checked("allow_refusals", allow_refusals, flag)
        if not cases:
            return Verdicts()
        in_parts, verdicts, troubles = JudgeInParts(self, cases, allow_refusals), Verdicts(), []
        for found, flags in map(in_parts.judged, _in_parts(cases, in_parts.progress)):
            verdicts += found
            troubles += flags
        self._tell(cases, troubles)
        return escalated(verdicts, escalate) if escalate else verdicts

    def fit(
        self,
        answers: Iterable[Any],
        labels: Iterable[Any],
        *,
        references: Column = None,
        sources: Column = None,
        questions: Column = None,
        max_error: float = 0.1,
    ) -> "Judge":
        """Fit a new judge to your labels, starting from the built-in weights.

        Args:
            answers: As for `check`. At least 40 need a label.
            labels: For each, whether it is right: 1 and 0, "pass" and "fail", and so on. A row
                whose label is blank is left out.
            references: As for `check`.
            sources: Likewise.
            questions: Likewise. The rows of one question are never split between fit and test.
            max_error: The share of sure verdicts that may be wrong.

        Returns:
            The new judge, with its `validation`. This one stays as it is.

        Raises:
            ValueError: The labels are too few, are all alike, or say neither right nor wrong.
        """
        cases, given = (
            as_cases(answers, references, sources, questions),
            validation.as_list(labels, "labels"),
        )
        validation.require_same_length(answers=cases, labels=given)
        read = [as_label(label, f"labels, row {at},") for at, label in enumerate(given)]
        return fitted(self, cases, read, max_error)

    def save(self, folder: str | Path, *, keep_rows: bool = True) -> None:
        """Write a folder that `load`, `wsmd check --judge` and the assertions take.

        Args:
            folder: Where to write.
            keep_rows: Whether the file has the labelled texts, with which a later method can be
                fitted anew. Leave them out if the folder goes to people who may not read them.
        """
        options, rows = dict(self._checks.recipe.given), self._labelled if keep_rows else ()
        write_judge(
            Path(folder),
            Saved(_METHOD, options, self._formula, self._fitted_on, self.validation, rows),
        )

    @classmethod
    def load(cls, folder: str | Path, **options: Any) -> "Judge":
        """Open a saved judge. One of an earlier method is fitted again, if it has its rows.

        Args:
            folder: What `save` wrote.
            **options: Those that change no verdict, such as `device`.

        Returns:
            The judge.

        Raises:
            FileNotFoundError: The folder holds none.
            ValueError: It is damaged, or from a later release.
        """
        saved = read_judge(Path(folder))
        if any(theirs > ours for theirs, ours in zip(saved.method, _METHOD, strict=True)):
            raise ValueError(f"{folder} was saved under a later method. Upgrade the package.")
        judge = cls(**merge_options(saved.options, options))
        is_current = saved.method == _METHOD
        if not is_current and saved.labelled and saved.validation:
            warn(
                f"The judge in {folder} has an earlier method's weights, and is fitted again. "
                "Save it again to end this notice."
            )
            cases, labels = zip(*saved.labelled, strict=True)
            return fitted(judge, cases, labels, saved.validation.max_error)
        if not is_current:
            warn(
                f"The judge in {folder} has an earlier method's weights and no rows, so its "
                "error rates may no longer hold. Fit it again."
            )
        judge._formula, judge.validation, judge._labelled = (
            saved.formula,
            saved.validation,
            saved.labelled,
        )
        judge._fitted_on = saved.signatures if is_current else {}
        return judge

    def _signature(self, checks: Sequence[str]) -> str:
        """Refuse models and options other than those that this judge was fitted with."""
        signatures = {check: self._checks.engine(check).signature() for check in checks}
        for check in signatures.keys() & self._fitted_on.keys():
            theirs, ours = differences(self._fitted_on[check], signatures[check])
            if theirs or ours:
                raise ValueError(f"This judge was fitted with {theirs}, and now has {ours}.")
        named = {check: parts_of(one)["entailment_model"] for check, one in signatures.items()}
        beside = f"|reference_model:{named[REFERENCE]}" if len(named) > 1 else ""
        last = signatures[checks[-1]] if checks else ""
        return f"{last}{beside}|judge:{VERSION}|formula:{self._formula.digest}"

    def _tell(self, cases: Sequence[Case], troubles: Sequence[int]) -> None:
        if any(troubles):
            self._checks.engine(checks_of(cases)[0]).tell(_texts_of(cases), troubles)


def checks_of(cases: Iterable[Case]) -> list[str]:
    """Return the checks that some cases need."""
    needs = {(bool(case.references), case.sources is not None) for case in cases}
    return [check for at, check in enumerate(Findings._fields) if any(one[at] for one in needs)]


class JudgeInParts:
    """Judges checked cases a few at a time, under the signature of them all."""

    def __init__(self, judge: Judge, cases: Sequence[Case], allows_refusals: bool) -> None:
        needed = checks_of(cases) or [REFERENCE]
        self.signature, engine = judge._signature(needed), judge._checks.engine(needed[0])
        recipe = judge._checks.recipe
        if "lang" not in recipe.given:
            require_the_language(_texts_of(cases))
        self.progress, self.max_tokens = recipe.options.progress, engine.max_tokens
        self._checks, self._formula = judge._checks, judge._formula
        self._allows_refusals = allows_refusals

    def judged(self, cases: Sequence[Case]) -> tuple[Verdicts, list[int]]:
        """Return the verdicts, and each case's `Trouble` flags."""
        findings, troubles = self._checks.findings(cases)
        verdicts = Verdicts(
            decide(case, found, self._formula, self._allows_refusals, self.signature)
            for case, found in zip(cases, findings, strict=True)
        )
        add_blame(verdicts, findings, self._checks, self._formula)
        return verdicts, troubles


def _texts_of(cases: Iterable[Case]) -> list[Row]:
    return [Row(case.answer, [*case.references, *(case.sources or ())]) for case in cases]


def _findings(judge: Judge, cases: Sequence[Case]) -> list[Findings]:
    in_parts, findings, troubles = JudgeInParts(judge, cases, False), [], []
    for part in _in_parts(cases, in_parts.progress):
        found, flags = judge._checks.findings(part)
        findings += found
        troubles += flags
    judge._tell(cases, troubles)
    return findings


def _in_parts(cases: Sequence[Case], shows_progress: bool) -> Iterator[Sequence[Case]]:
    with progress_bar(len(cases), "Judging", " rows", shows_progress) as bar:
        for start in range(0, len(cases), _CASES_AT_ONCE):
            yield (part := cases[start : start + _CASES_AT_ONCE])
            bar.update(len(part))


def fitted(
    judge: Judge, cases: Sequence[Case], labels: Sequence[bool | None], max_error: float
) -> Judge:
    """Return a new judge for checked cases and their labels, of which some may be blank."""
    from .fitting import Labelled, fit_formula

    if not 0 < checked("max_error", max_error, fraction) < 1:
        raise ValueError(f"max_error must lie between 0 and 1, not at {max_error}.")
    labelled = [
        (case, label) for case, label in zip(cases, labels, strict=True) if label is not None
    ]
    if len(labelled) < LEAST_LABELS:
        raise ValueError(
            f"A fit needs {LEAST_LABELS} labelled rows, and these are {len(labelled)}."
        )
    cases, labels = [case for case, _ in labelled], [label for _, label in labelled]
    findings = _findings(judge, cases)
    groups = groups_of(list(map(question_of, cases)))
    rows = Labelled(measure_table(findings), np.array(labels), groups)
    rows = rows.take(np.array([settled_by(found) is None for found in findings]))
    if len(set(rows.labels)) < 2:
        raise ValueError(
            "A fit needs both right and wrong answers, beside any refusals and blanks."
        )
    new = copy.copy(judge)
    new._formula, new.validation = fit_formula(rows, built_in(), max_error)
    new._fitted_on = {check: judge._checks.engine(check).signature() for check in checks_of(cases)}
    new._labelled = labelled
    if np.isinf(new._formula.band):
        warn(new.validation.notes[-1])
    return new
