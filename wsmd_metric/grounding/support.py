"""The one rule for a claim's support. Its verdict, the score and any gate follow from it."""

import math

import numpy as np

from ..claims.set_phrases import needing_support
from ..claims.verdicts import Verdict
from ..language.stems import stem, stems_in
from .checking import Reading
from .drafting import Draft
from .evidence import Source
from .reader import EncodedSentence

_CONTRADICTION_WEIGHT = 2.5
_RATE = 0.5
_ELSEWHERE_IN_THE_SOURCE = 0.5  # the lack of a word that only the evidence does not have


def lacking_words(draft: Draft, reading: Reading, source: Source) -> np.ndarray:
    """Return how far the source lacks each word of a claim, from 0 to 1."""
    read = {stem(word) for located in reading.evidence for word in located.words}
    read = read.union(*(stems_in(located.context) for located in reading.evidence))

    def lack_of(word: str) -> float:
        if stem(word) in read:
            return 0.0
        # Somewhere else, a number belongs to something else.
        is_elsewhere = stem(word) in source.stems and not word[-1].isdigit()
        return _ELSEWHERE_IN_THE_SOURCE if is_elsewhere else 1.0

    words = draft.words.words
    return np.array(list(map(lack_of, words))) * needing_support(words)


def support_of(verdict: Verdict, lacking: np.ndarray, claim: EncodedSentence) -> float:
    """Return a value from 0 to 1. `lacking` has one for each word of the claim.

    The classifier doubts many a faithful rewording, and new words tell those from inventions. They
    count by their amount, as in a long claim with one new clause, and by their share, as in "It is
    free."
    """
    new = float(lacking @ claim.mass)
    content = max(float(claim.mass @ needing_support(claim.words)), 1.0)
    of_words = new / math.sqrt(content) + new / content
    risk = (1 - verdict.support) * (1 + of_words) + _CONTRADICTION_WEIGHT * verdict.opposition
    return math.exp(-_RATE * risk)
