"""Which heads to use, given how each one does. NaN marks what does not compete."""

from itertools import combinations_with_replacement

import numpy as np

from ..analysis.agreement import ranking_quality
from ..options.declaring import Head


def best(
    select: str, candidates: list[Head], by_head: np.ndarray, by_layer: np.ndarray, top: int
) -> list[Head]:
    """Return the best layer's heads, or the `top` single heads."""
    if select == "layer":
        return [head for head in candidates if head[0] == np.nanargmax(by_layer)]
    return sorted(sorted(candidates, key=lambda head: -by_head[head])[:top])


def best_range(layer_distances: np.ndarray, labels: np.ndarray) -> range:
    """Return the run of layers whose mean distance ranks best. The input is (layers, pairs)."""
    ends = combinations_with_replacement(range(len(layer_distances)), 2)
    return max(
        (range(first, last + 1) for first, last in ends),
        key=lambda run: np.nan_to_num(ranking_quality(-layer_distances[run].mean(axis=0), labels)),
    )


def variable_range(by_layer: np.ndarray) -> range:
    """Span the first and the last layer whose attention varies as much as the median's."""
    above = np.flatnonzero(by_layer >= np.nanmedian(by_layer))
    return range(int(above[0]), int(above[-1]) + 1)
