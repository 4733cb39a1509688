"""Reads a judge's measures off the check of an answer against its source."""

import math

import numpy as np

from ..grounding.claims import CONTRADICTED, SUPPORTED, Claim
from ..grounding.result import Grounding
from ..grounding.view import miscitation
from .finding import Finding, Part
from .verdict import EMPTY, MISCITED, REFUSED, UNSUPPORTED, Reason

_LEAST_SUPPORT = 0.05  # below this, a claim is no more unsupported


def support_finding(grounding: Grounding) -> Finding:
    if not grounding.claims:
        kind = REFUSED if grounding.refused else EMPTY
        return Finding.of(Reason(kind, grounding.answer, (0, len(grounding.answer))))
    parts = [_part(claim, grounding) for claim in grounding.claims]
    weakest, claims, contradiction = np.array([part.measures for part in parts]).T
    return Finding(np.array([weakest.min(), claims[0], contradiction.max()]), parts)


def _part(claim: Claim, grounding: Grounding) -> Part:
    """A claim that cites has only the support of what it cites."""
    kind, support = claim.verdict, claim.support
    note = ", ".join(grounding.answer[slice(*span)] for span in claim.unsupported_words)
    note = f"not in the source: {note}" if note and kind != CONTRADICTED else ""
    if claim.miscited and kind == SUPPORTED:
        kind, support, note = MISCITED, claim.cited_support or 0, miscitation(grounding, claim)
    elif kind == SUPPORTED:  # it is named only if it is the weakest of an answer in doubt
        kind = UNSUPPORTED
    evidence = " ".join(found.text for found in claim.evidence)
    # Among many claims, some faithful one is likely to be doubted.
    measures = (
        math.log(max(support, _LEAST_SUPPORT)),
        math.log(len(grounding.claims)),
        claim.contradiction,
    )
    return Part(measures, Reason(kind, claim.text, claim.span, evidence, note))
