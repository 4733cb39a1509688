"""The one rule for a claim's support. Its verdict, the score and any gate follow from it."""

import math
from typing import NamedTuple

import numpy as np

from ..text.stems import stem, stems_in
from ..text.stop_words import STOP_WORDS
from .checking import Reading
from .drafting import Draft
from .evidence import Source

_BASE_RISK = 0.8  # of a claim that is not entailed, although the source has all its words
_LACKING_RISK = 0.8
_CONTRADICTION_RISK = 1.0
_ELSEWHERE_IN_THE_SOURCE = 0.5  # the lack of a word that only the evidence does not have


class Verdict(NamedTuple):
    """What the classifier says of a claim."""

    entailment: float
    contradiction: float
    is_cut_off: bool


def lacking_words(draft: Draft, reading: Reading, source: Source) -> np.ndarray:
    """Return how far the source lacks each word of a claim, from 0 to 1."""
    read = {stem(word) for located in reading.evidence for word in located.words}
    read = read.union(*(stems_in(located.context) for located in reading.evidence))

    def lack_of(word: str) -> float:
        if stem(word) in read or word.lower() in STOP_WORDS or not any(map(str.isalnum, word)):
            return 0.0
        # Somewhere else, a number belongs to something else.
        is_elsewhere = stem(word) in source.stems and not word[-1].isdigit()
        return _ELSEWHERE_IN_THE_SOURCE if is_elsewhere else 1.0

    return np.array(list(map(lack_of, draft.words.words)))


def support_of(verdict: Verdict, lacking: np.ndarray, mass: np.ndarray) -> float:
    """Return a value from 0 to 1. `lacking` and `mass` have one for each word of the claim."""
    of_words = float(lacking @ mass / np.sqrt(mass.sum()))
    doubt = (1 - verdict.entailment) * (_BASE_RISK + _LACKING_RISK * of_words)
    return math.exp(-(doubt + _CONTRADICTION_RISK * verdict.contradiction))
