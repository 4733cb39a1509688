"""What one check of an answer finds, before the formula has weighed it."""

from typing import NamedTuple

import numpy as np

from .verdict import Reason

REFERENCE_MEASURES = ("recall", "entailment", "contradiction")
SOURCE_MEASURES = ("weakest support", "number of claims", "contradiction")


class Part(NamedTuple):
    """A fact of the reference, or a claim of the answer."""

    measures: tuple[float, ...]  # as if this were the worst part
    reason: Reason  # what to say if it fails


class Finding(NamedTuple):
    """Without measures, its one part says why there was nothing to weigh."""

    measures: np.ndarray | None
    parts: list[Part]

    @classmethod
    def of(cls, reason: Reason) -> "Finding":
        return cls(None, [Part((), reason)])


class Findings(NamedTuple):
    """A case has at least one of the two."""

    reference: Finding | None
    source: Finding | None
