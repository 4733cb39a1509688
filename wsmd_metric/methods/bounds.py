"""Lower bounds on the cost of moving all of one text's words onto all of another's."""

from collections.abc import Sequence

import numpy as np


class Centres:
    """The mean vectors of a corpus's texts, by mass."""

    def __init__(self, centres: Sequence[np.ndarray]) -> None:
        self._centres = np.array(centres, np.float32, ndmin=2)
        self._squared_lengths = np.einsum("ij,ij->i", self._centres, self._centres)

    def against(self, centre: np.ndarray, cost: str) -> tuple[np.ndarray, np.ndarray]:
        """The cosines, and a bound on the words' cost by Jensen's inequality."""
        lengths, own = self._squared_lengths, centre @ centre
        products = self._centres @ centre
        cosines = products / np.sqrt(np.maximum(lengths * own, 1e-30))
        squares = np.maximum((1 - 1e-5) * (lengths + own) - 2 * products, 0)
        return cosines, np.sqrt(squares) if cost == "euclidean" else squares / 2


def cheapest_partners(
    cost: np.ndarray, mass: np.ndarray, other_masses: Sequence[np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """Each word goes to its cheapest partner (Kusner et al., 2015): outward, and inward.

    The columns of `cost` are the words of all the other texts, one text after another.
    """
    starts = np.cumsum([0] + [len(one) for one in other_masses[:-1]])
    outward = mass @ np.minimum.reduceat(cost, starts, axis=1)
    return outward, np.add.reduceat(np.concatenate(other_masses) * cost.min(axis=0), starts)
