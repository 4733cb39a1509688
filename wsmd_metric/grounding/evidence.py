"""Picks the few sentences of a source that say most about a claim."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from .reader import EncodedSentence

_MOST_SENTENCES = 4
_LEAST_GAIN = 0.005


class Choice(NamedTuple):
    places: list[int]  # of the chosen sentences, in their order
    coverage: float  # how much of the claim's words they have together, from 0 to 1


class Source:
    """Sentences to choose evidence from."""

    def __init__(self, sentences: Sequence[EncodedSentence]) -> None:
        self.sentences = sentences
        self._vectors = np.concatenate([sentence.vectors for sentence in sentences])
        self._spellings = _spellings(word for sentence in sentences for word in sentence.words)
        self._starts = np.cumsum([0, *(len(sentence.words) for sentence in sentences[:-1])])
        self._place_of = {sentence.key: at for at, sentence in reversed(list(enumerate(sentences)))}

    def place_of(self, claim: EncodedSentence) -> int | None:
        """Return where the source has this very sentence, if it does."""
        return self._place_of.get(claim.key)

    def choose(self, claim: EncodedSentence, at_most: int = _MOST_SENTENCES) -> Choice:
        """Add the sentence that most raises the coverage, for as long as one does."""
        alike = (claim.vectors @ self._vectors.T).clip(0, 1)
        # The very same word is only half as unlike, since a vector shifts with its sentence.
        is_equal = _spellings(claim.words)[:, None] == self._spellings
        alike = np.where(is_equal, (1 + alike) / 2, alike)
        in_sentence = np.maximum.reduceat(alike, self._starts, axis=1)  # (claim's words, sentences)
        mass = claim.mass / claim.mass.sum()

        places: list[int] = []
        covered = np.zeros(len(mass))
        while len(places) < at_most:
            coverages = mass @ np.maximum(in_sentence, covered[:, None])
            best = int(coverages.argmax())
            if places and coverages[best] - mass @ covered < _LEAST_GAIN:
                break
            places.append(best)
            covered = np.maximum(covered, in_sentence[:, best])
        return Choice(sorted(places), float(mass @ covered))


def _spellings(words: Iterable[str]) -> np.ndarray:
    """Return a number for each word, which equal words share in any letter case."""
    return np.array([hash(word.casefold()) for word in words])
