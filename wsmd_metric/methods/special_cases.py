"""The rules for equal and empty texts, which no method compares word by word.

Equal texts have distance 0, also if both are empty. An empty text has similarity 0 to any other.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

Pair = tuple[Any, Any]  # of records: the prediction, then the reference


class Triage(NamedTuple):
    """Pairs, sorted by how they get their scores."""

    equal: np.ndarray  # (pairs,), of booleans
    one_is_empty: np.ndarray  # likewise
    rows: list[int]  # the positions of the other pairs
    ordered: list[Pair]  # those pairs, each in the order of its texts' keys
    swapped: np.ndarray  # (rows,): whether that put the reference first


def triage(pairs: Sequence[Pair]) -> Triage:
    """Sort out the pairs. A fixed order makes ties break alike whichever side a text is on."""
    equal = np.array([first.key == second.key for first, second in pairs], bool)
    one_is_empty = np.array([bool(first.key) != bool(second.key) for first, second in pairs], bool)
    rows = np.flatnonzero(~(equal | one_is_empty)).tolist()
    swapped = np.array([pairs[row][0].key > pairs[row][1].key for row in rows], bool)
    ordered = [
        (second, first) if is_swapped else (first, second)
        for (first, second), is_swapped in zip((pairs[row] for row in rows), swapped, strict=True)
    ]
    return Triage(equal, one_is_empty, rows, ordered, swapped)
