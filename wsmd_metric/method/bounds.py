"""Lower bounds on distances, with which search rules out candidates unsolved."""

from collections.abc import Sequence
from typing import Any

import numpy as np


class Bounds:
    """Three bounds, each tighter and slower than the one before. Here all are 0."""

    def index(self, records: Sequence[Any]) -> Any:
        """Return what `coarse` needs of a corpus."""
        return len(records)

    def coarse(self, query: Any, index: Any) -> np.ndarray:
        """Bound the distance to each text of a corpus at once."""
        return np.zeros(index)

    def fine(self, query: Any, others: Sequence[Any]) -> np.ndarray:
        """Bound the distance to some texts without transport. All of them have words."""
        return np.zeros(len(others))

    def last(self, query: Any, others: Sequence[Any]) -> np.ndarray:
        """Give a bound that is slow, but still quicker than the distance."""
        return np.zeros(len(others))


def cheapest_partners(
    cost: np.ndarray, mass: np.ndarray, other_masses: Sequence[np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """Send each word to its cheapest partner (Kusner et al., 2015): outward, and inward.

    The columns of `cost` are the words of all the other texts, one text after another.
    """
    starts = np.cumsum([0] + [len(other) for other in other_masses[:-1]])
    outward = mass @ np.minimum.reduceat(cost, starts, axis=1)
    return outward, np.add.reduceat(np.concatenate(other_masses) * cost.min(axis=0), starts)
