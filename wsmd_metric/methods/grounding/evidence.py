"""Picks the few sentences of a source that say most about a claim."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from ..default import formulas
from ..default.record import Sentence
from ..default.words import Words

_MOST_SENTENCES = 4
_LEAST_GAIN = 0.005


class Choice(NamedTuple):
    places: list[int]  # of the chosen sentences, in their order
    coverage: float  # how much of the claim's words they have together, from 0 to 1


class Source:
    """Sentences to choose evidence from."""

    def __init__(self, sentences: Sequence[Sentence], device: str) -> None:
        self.sentences, self._device = sentences, device
        self._words = Words.of(sentences, device).take(slice(-1))
        self._starts = np.flatnonzero(self._words.opens.cpu().numpy())
        self._place_of = {sentence.key: at for at, sentence in reversed(list(enumerate(sentences)))}

    def place_of(self, claim: Sentence) -> int | None:
        """Return where the source has this very sentence, if it does."""
        return self._place_of.get(claim.key)

    def choose(self, claim: Sentence, at_most: int = _MOST_SENTENCES) -> Choice:
        """Add the sentence that most raises the coverage, for as long as one does."""
        words = Words.of([claim], self._device).take(slice(-1))
        with torch.autocast(words.vectors.device.type, enabled=False):
            cost = formulas.word_costs(words.vectors, self._words.vectors, "cosine")
        spellings = words.spellings, self._words.spellings
        alike = formulas.with_equal_words(formulas.likeness(cost), *spellings).cpu().numpy()
        in_sentence = np.maximum.reduceat(alike, self._starts, axis=1)  # (claim's words, sentences)
        mass = (words.mass / words.mass.sum()).cpu().numpy()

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
