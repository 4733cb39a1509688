"""The default's bounds for search. Structure and capacity only take away, so words suffice."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from ..encoding.pooling import unit
from ..method.bounds import Bounds, cheapest_partners
from . import formulas
from .options import SimilarityOptions
from .record import Sentence, Text
from .words import Words, fit_between


class BestPartnerBounds(Bounds):
    """Mean vectors say nothing of best partners, so there is no coarse bound."""

    def __init__(self, options: SimilarityOptions, width: int) -> None:
        self._options, self._width = options, width

    def fine(self, query: Text, others: Sequence[Text]) -> np.ndarray:
        sides = query.sentences, [sentence for other in others for sentence in other.sentences]
        ours, theirs = (Words.of(side, "cpu").take(slice(-1)) for side in sides)
        fit = fit_between(ours, theirs, self._options.cost, torch.float32).fit.numpy()
        outward, inward = cheapest_partners(1 - fit, query.mass, [other.mass for other in others])

        cosines = (self._directions(sides[0]) @ self._directions(sides[1]).T).amax(dim=0).numpy()
        starts = np.cumsum([0] + [len(other.sentences) for other in others[:-1]])
        # Among several sentences, a word may be spared the sentence term.
        are_sole = [len(other.sentences) == len(query.sentences) == 1 for other in others]
        apart = (1 - np.maximum.reduceat(cosines, starts).clip(0, 1)) * are_sole
        return formulas.blend((outward + inward) / 2, apart, self._options.sentence_weight)

    def _directions(self, sentences: Sequence[Sentence]) -> Tensor:
        centres = [sentence.mass.float() @ sentence.vectors for sentence in sentences]
        return unit(torch.stack(centres)[:, : self._width])
