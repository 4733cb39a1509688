"""The default's bounds for search. Structure and capacity only take away, so words suffice."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from ...reading.pooling import unit
from ...settings import Settings
from ..bounds import Bounds, Centres, cheapest_partners
from . import formulas
from .record import Sentence, Text
from .words import Fit, Words, fit_between

_COST_OF_UNRELATED_WORDS = {"cosine": 1.0, "euclidean": 2**0.5, "swd": 2.0}


class _WordBounds(Bounds):
    def __init__(self, settings: Settings, width: int) -> None:
        self._settings, self._width = settings, width

    def _compare(self, query: Text, others: Sequence[Text]) -> tuple[Fit, np.ndarray]:
        """Return the fit to all the others' words, and each text's highest sentence cosine."""
        sides = query.sentences, [sentence for other in others for sentence in other.sentences]
        ours, theirs = (Words.of(side, "cpu").take(slice(-1)) for side in sides)
        fit = fit_between(ours, theirs, self._settings.cost, self._settings.steps, torch.float32)
        cosines = (self._directions(sides[0]) @ self._directions(sides[1]).T).amax(dim=0).numpy()
        starts = np.cumsum([0] + [len(other.sentences) for other in others[:-1]])
        return fit, np.maximum.reduceat(cosines, starts)

    def _directions(self, sentences: Sequence[Sentence]) -> Tensor:
        centres = [sentence.mass.float() @ sentence.vectors for sentence in sentences]
        return unit(torch.stack(centres)[:, : self._width])


class BestPartnerBounds(_WordBounds):
    """From version 2 on. Mean vectors say nothing of best partners, so there is no coarse bound."""

    def fine(self, query: Text, others: Sequence[Text]) -> np.ndarray:
        found, cosines = self._compare(query, others)
        masses = [other.mass for other in others]
        outward, inward = cheapest_partners(1 - found.fit.numpy(), query.mass, masses)
        # Among several sentences, a word may be spared the sentence term.
        are_sole = [len(other.sentences) == len(query.sentences) == 1 for other in others]
        apart = (1 - cosines.clip(0, 1)) * are_sole
        return formulas.blend((outward + inward) / 2, apart, self._settings.sentence_weight)


class FirstVersionBounds(_WordBounds):
    """For version 1, whose word term is the cost of moving all words."""

    def index(self, records: Sequence[Text]) -> Centres:
        return Centres([self._centre(record) for record in records])

    def coarse(self, query: Text, index: Centres) -> np.ndarray:
        cosines, cost = index.against(self._centre(query), self._settings.cost)
        return self._word_term(cost / _COST_OF_UNRELATED_WORDS[self._settings.cost], cosines)

    def fine(self, query: Text, others: Sequence[Text]) -> np.ndarray:
        found, cosines = self._compare(query, others)
        masses = [other.mass for other in others]
        both_ways = cheapest_partners(found.cost.numpy(), query.mass, masses)
        return self._word_term(np.maximum(*both_ways), cosines)

    def _word_term(self, cost: np.ndarray, cosines: np.ndarray) -> np.ndarray:
        blended = formulas.blend(cost, np.maximum(1 - cosines, 0), self._settings.sentence_weight)
        return formulas.below_one(torch.from_numpy(blended)).numpy()

    def _centre(self, text: Text) -> np.ndarray:
        if not text.key:
            return np.zeros(self._width)
        return text.mass.astype(np.float32) @ text.vectors[:, : self._width]
