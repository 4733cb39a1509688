"""The rules for equal and empty texts, which no method compares word by word.

Equal texts have distance 0, also if both are empty. An empty text has similarity 0 to any other.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..encoding.record import Pair


class Triage(NamedTuple):
    """Pairs, sorted by how they get their scores."""

    equal: np.ndarray  # (pairs,), of booleans
    one_is_empty: np.ndarray  # likewise
    rows: list[int]  # the positions of the other pairs, which a method has to compare


def triage(pairs: Sequence[Pair]) -> Triage:
    """Tell which pairs go by rule."""
    equal = np.array([first.key == second.key for first, second in pairs], bool)
    one_is_empty = np.array([bool(first.key) != bool(second.key) for first, second in pairs], bool)
    return Triage(equal, one_is_empty, np.flatnonzero(~(equal | one_is_empty)).tolist())
