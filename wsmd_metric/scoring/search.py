"""Exact nearest neighbours: lower bounds rule out most of a corpus before any transport.

The first bound needs only the mean vectors. The second sends each word to its cheapest partner
(the relaxed distance of Kusner et al., 2015). The structure term is never negative, so both hold
for the fused distance.
"""

import numpy as np

from ..sentence.sentence import Sentence
from ..settings import Settings
from .costs import cost_unit, vector_cost
from .pairs import PairSolver

_SLACK = 1e-4  # bounds are computed in float32
_BLOCK = 128


class SearchIndex:
    """What every query needs of a corpus."""

    def __init__(self, sentences: list[Sentence]) -> None:
        self.sentences = sentences
        self.centres = np.array([sentence.centre for sentence in sentences], ndmin=2)
        self.squared_lengths = np.einsum("ij,ij->i", self.centres, self.centres)
        self.rows_by_key: dict[str, list[int]] = {}
        for row, sentence in enumerate(sentences):
            self.rows_by_key.setdefault(sentence.key, []).append(row)


def nearest(
    solver: PairSolver, query: Sentence, corpus: SearchIndex, count: int
) -> list[tuple[int, float]]:
    """The `count` closest rows with their distances; ties go to the earlier row."""
    if not query.words or not corpus.sentences:
        distances = solver.distances([(query, other) for other in corpus.sentences])
        return [
            (int(row), float(distances[row]))
            for row in np.argsort(distances, kind="stable")[:count]
        ]
    fusion, settings = solver.fusion, solver.fusion.settings
    cosines, by_centres = _centre_bounds(query, corpus, settings)
    coarse = fusion.lower_bound(by_centres, cosines)
    # Equal and empty texts get their distances by rule, so no bound speaks for them.
    ruled = corpus.rows_by_key.get(query.key, []) + corpus.rows_by_key.get("", [])
    best: list[tuple[float, int]] = []

    def admit(rows: list[int]) -> float:
        distances = solver.distances([(query, corpus.sentences[row]) for row in rows])
        best[:] = sorted([*best, *zip(distances.tolist(), rows, strict=True)])[:count]
        return best[-1][0] + _SLACK if len(best) == count else np.inf

    limit = admit(ruled)
    order = np.argsort(coarse)
    order = order[~np.isin(order, ruled)]
    for start in range(0, len(order), _BLOCK):
        rows = order[start : start + _BLOCK]
        rows = rows[coarse[rows] <= limit]
        if not len(rows):
            break
        relaxed = _relaxed_costs(query, [corpus.sentences[row] for row in rows], settings)
        fine = fusion.lower_bound(relaxed, cosines[rows])
        for place in np.argsort(fine):
            if fine[place] > limit:
                break
            limit = admit([int(rows[place])])
    return [(row, distance) for distance, row in best]


def _centre_bounds(
    query: Sentence, corpus: SearchIndex, settings: Settings
) -> tuple[np.ndarray, np.ndarray]:
    """The cosines between mean vectors, and a bound on the words' cost by Jensen's inequality."""
    lengths, own = corpus.squared_lengths, query.centre @ query.centre
    products = corpus.centres @ query.centre
    cosines = products / np.sqrt(np.maximum(lengths * own, 1e-30))
    squares = np.maximum((1 - 1e-5) * (lengths + own) - 2 * products, 0)
    bound = np.sqrt(squares) if settings.cost == "euclidean" else squares / 2
    return cosines, bound / cost_unit(settings)


def _relaxed_costs(query: Sentence, others: list[Sentence], settings: Settings) -> np.ndarray:
    starts = np.cumsum([0] + [len(other.words) for other in others[:-1]])
    vectors = np.concatenate([other.vectors for other in others])
    masses = np.concatenate([other.mass for other in others])
    cost = vector_cost(query.vectors, vectors, settings.cost)
    outward = query.mass @ np.minimum.reduceat(cost, starts, axis=1)
    inward = np.add.reduceat(masses * cost.min(axis=0), starts)
    return np.maximum(outward, inward) / cost_unit(settings)
