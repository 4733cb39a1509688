"""What is added to verdicts once they are made: the blame, and a second opinion."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ..plumbing.notices import counted, warn
from .cases import Case
from .checks import Checks
from .finding import Findings
from .formula import Formula
from .summary import Verdicts
from .verdict import ANSWER, MISSING, RETRIEVAL, Verdict

Escalate = Callable[[Case, Verdict], bool]


def add_blame(
    verdicts: Verdicts, findings: list[Findings], checks: Checks, formula: Formula
) -> None:
    """The retrieval is to blame if the sources lack the fact that the answer missed."""
    missed = {}
    for at, (verdict, (covered, supported)) in enumerate(zip(verdicts, findings, strict=True)):
        if covered and supported and not verdict.passed:
            verdicts[at] = replace(verdict, blame=ANSWER)
            if covered.measures is None:
                missed[at] = verdict.case.references[0]
            elif formula.of_part(0, covered.measures.tolist()) <= 0:
                worst = min(
                    covered.parts, key=lambda part: formula.of_part(0, part.measures)
                ).reason
                missed[at] = worst.text if worst.kind == MISSING else worst.evidence
    found = checks.were_retrieved([(text, verdicts[at].case) for at, text in missed.items()])
    for at, was_retrieved in zip(missed, found, strict=True):
        verdicts[at] = replace(verdicts[at], blame=ANSWER if was_retrieved else RETRIEVAL)


def escalated(verdicts: Verdicts, escalate: Escalate) -> Verdicts:
    """Let the caller's function decide each unsure verdict. Where it fails, that verdict stays."""
    failures: list[Exception] = []
    for at, verdict in enumerate(verdicts):
        if verdict.sure:
            continue
        try:
            passed = escalate(verdict.case, verdict)
            if not isinstance(passed, bool | np.bool_):
                raise TypeError(f"it returned {type(passed).__name__}, and not True or False")
        except Exception as error:  # the caller's code may raise anything
            failures.append(error)
            continue
        cleared: dict[str, Any] = {"reasons": (), "blame": None} if passed else {}
        verdicts[at] = replace(verdict, passed=bool(passed), sure=True, escalated=True, **cleared)
    if failures:
        rows = counted(len(failures), "row")
        warn(f"escalate failed on {rows}, whose verdicts stay unsure. At first: {failures[0]!r}")
    return verdicts
