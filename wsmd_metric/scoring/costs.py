"""The cost of moving one word onto another."""

import numpy as np

from ..sentence.sentence import Sentence, unit
from ..settings import Settings


def vector_cost(first: np.ndarray, second: np.ndarray, cost: str) -> np.ndarray:
    """Between two sets of vectors, which are of unit length unless the cost is Euclidean."""
    if cost != "euclidean":
        return np.maximum(1 - first @ second.T, 0, dtype=np.float64)
    first, second = first.astype(np.float64), second.astype(np.float64)
    squares = np.einsum("ij,ij->i", first, first)[:, None] + np.einsum("ij,ij->i", second, second)
    return np.sqrt(np.maximum(squares - 2 * first @ second.T, 0))


def cost_unit(settings: Settings) -> float:
    """Divides costs, so that unrelated words have a cosine or a matched cost of about 1."""
    if settings.fusion != "matched":
        return 1.0 if settings.cost == "euclidean" else 1 / (1 + settings.whitening_offset**2)
    return {"cosine": 1.0, "euclidean": 2**0.5, "swd": 2.0}[settings.cost]


def word_cost(first: Sentence, second: Sentence, settings: Settings) -> tuple[np.ndarray, float]:
    """The cost matrix, and its mean over all positions with dropped tokens as zero vectors."""
    vectors = first.vectors, second.vectors
    if settings.fusion == "sum" and settings.cost != "euclidean":
        # Nothing is added to this cost, so near zero float32 would leave it few true digits.
        vectors = unit(vectors[0].astype(np.float64)), unit(vectors[1].astype(np.float64))
    cost = vector_cost(*vectors, settings.cost)
    total = cost.sum()
    if settings.cost == "euclidean":
        for one, other in ((first, second), (second, first)):
            dropped = other.positions - len(other.words)
            total += dropped * np.linalg.norm(one.vectors, axis=1).sum(dtype=np.float64)
    mean = total / (first.positions * second.positions)
    if settings.cost == "swd":
        between = vector_cost(first.subtrees, second.subtrees, "cosine")
        syntax = first.in_subtrees @ between @ second.in_subtrees.T
        cost, mean = cost + syntax[:-1, :-1], mean + syntax[-1, -1]
    return cost / cost_unit(settings), mean / cost_unit(settings)
