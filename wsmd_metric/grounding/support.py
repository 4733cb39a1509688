"""The one rule for a claim's support. Its verdict, the score and any gate follow from it."""

import math

import numpy as np

from ..claims.verdicts import Verdict
from ..language.tables import ENGLISH
from .checking import Reading
from .drafting import Draft
from .evidence import Source
from .reader import EncodedSentence

_CONTRADICTION_WEIGHT = 2.5
_RATE = 0.5


def lacking_words(draft: Draft, reading: Reading, source: Source) -> np.ndarray:
    """Return 1 for each word of a claim that the source lacks, and 0 for the others."""
    read = {ENGLISH.stem(word) for located in reading.evidence for word in located.words}
    read = read.union(*(ENGLISH.stems_in(located.context) for located in reading.evidence))

    def is_lacking(word: str) -> bool:
        # Somewhere else in the source, a number belongs to something else.
        known = read if word[-1].isdigit() else source.stems
        return ENGLISH.has_content(word) and ENGLISH.stem(word) not in known

    return np.array(list(map(is_lacking, draft.words.words)), float)


def support_of(verdict: Verdict, lacking: np.ndarray, claim: EncodedSentence) -> float:
    """Return a value from 0 to 1. `lacking` has one for each word of the claim.

    The classifier doubts many a faithful rewording, and new words tell those from inventions. They
    count by their amount, as in a long claim with one new clause, and by their share, as in "It is
    free."
    """
    new = float(lacking @ claim.mass)
    content = max(float(claim.mass @ list(map(ENGLISH.has_content, claim.words))), 1.0)
    of_words = new / math.sqrt(content) + new / content
    risk = (1 - verdict.support) * (1 + of_words) + _CONTRADICTION_WEIGHT * verdict.opposition
    return math.exp(-_RATE * risk)
