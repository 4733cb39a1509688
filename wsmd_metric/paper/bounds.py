"""Lower bounds on the published distances, for search."""

from collections.abc import Sequence

import numpy as np

from ..method.bounds import Bounds, cheapest_partners
from .record import Sentence, vector_cost


class Centres:
    """The mean vectors of a corpus's texts, by mass."""

    def __init__(self, centres: Sequence[np.ndarray]) -> None:
        self._centres = np.array(centres, np.float32, ndmin=2)
        self._squared_lengths = np.einsum("ij,ij->i", self._centres, self._centres)

    def against(self, centre: np.ndarray, cost: str) -> tuple[np.ndarray, np.ndarray]:
        """Return the cosines, and a bound on the words' cost by Jensen's inequality."""
        lengths, own = self._squared_lengths, centre @ centre
        products = self._centres @ centre
        cosines = products / np.sqrt(np.maximum(lengths * own, 1e-30))
        squares = np.maximum((1 - 1e-5) * (lengths + own) - 2 * products, 0)
        return cosines, np.sqrt(squares) if cost == "euclidean" else squares / 2


class WordBounds(Bounds):
    """The structure term is never negative, so the weighted word term bounds the distance."""

    def __init__(self, cost: str, word_weight: float) -> None:
        self._cost, self._word_weight = cost, word_weight

    def index(self, records: Sequence[Sentence]) -> Centres:
        return Centres([record.centre for record in records])

    def coarse(self, query: Sentence, index: Centres) -> np.ndarray:
        return self._word_weight * index.against(query.centre, self._cost)[1]

    def fine(self, query: Sentence, others: Sequence[Sentence]) -> np.ndarray:
        vectors = np.concatenate([other.vectors for other in others])
        cost = vector_cost(query.vectors, vectors, self._cost)
        both_ways = cheapest_partners(cost, query.mass, [other.mass for other in others])
        return self._word_weight * np.maximum(*both_ways)
