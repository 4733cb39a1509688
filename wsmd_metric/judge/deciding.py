"""Turns what the checks found into a verdict."""

import math

import numpy as np
from scipy.special import expit

from .cases import Case
from .finding import Findings
from .formula import Formula, log_odds_by_check, measure_table
from .verdict import EMPTY, REFUSED, Reason, Verdict

_NOTHING_TO_CHECK = "it has no reference and no source"


def settled_by(findings: Findings) -> Reason | None:
    """Return why a case has nothing to weigh: it is a refusal, or is empty.

    A refusal that the reference expects is none, and nor is a title that its reference has too.
    """
    deciding = findings.reference or findings.source
    if deciding is None:
        return Reason(EMPTY, "", (0, 0), note=_NOTHING_TO_CHECK)
    return deciding.parts[0].reason if deciding.measures is None else None


def decide(
    case: Case, findings: Findings, formula: Formula, allows_refusals: bool, signature: str
) -> Verdict:
    """Return a case's verdict, which has no blame yet."""
    if reason := settled_by(findings):
        passed = allows_refusals and reason.kind == REFUSED
        return Verdict(
            passed, float(passed), any(findings), () if passed else (reason,), None, case, signature
        )
    [by_check] = log_odds_by_check(measure_table([findings]), formula.weights)
    odds = float(by_check.min())
    passed, sure = odds > 0, abs(odds) > formula.band
    reasons = () if passed and sure else _reasons(findings, formula, by_check)
    return Verdict(passed, float(expit(odds)), sure, reasons, None, case, signature)


def _reasons(findings: Findings, formula: Formula, by_check: np.ndarray) -> tuple[Reason, ...]:
    """Return the parts that would fail alone, or else the weakest, from the checks that count."""
    rated = sorted(
        (formula.of_part(check, part.measures), part.reason)
        for check, finding in enumerate(findings)
        if finding and math.isfinite(by_check[check]) and by_check[check] <= max(by_check.min(), 0)
        for part in finding.parts
    )
    failing = [reason for odds, reason in rated if odds <= 0] or [one for _, one in rated[:1]]
    # Both checks may name one sentence as contradicted.
    first = {(reason.kind, reason.text): reason for reason in reversed(failing)}
    return tuple(reason for reason in dict.fromkeys(failing) if reason in first.values())
