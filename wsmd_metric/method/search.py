"""Exact nearest neighbours: the method's lower bounds rule out most of a corpus unsolved."""

from collections.abc import Sequence

import numpy as np

from ..encoding.record import Record
from ..plumbing.grouping import in_groups
from .comparer import Comparer
from .references import triage
from .results import Hit

_SLACK = 1e-4  # bounds are computed in float32
_BLOCK = 256
_WORD_PAIRS_AT_ONCE = 4_000_000


class SearchIndex:
    """What every query needs of a corpus."""

    def __init__(self, method: Comparer, records: Sequence[Record]) -> None:
        self.records, self.of_method = records, method.bounds.index(records)
        self.sizes = [len(record.words) for record in records]
        self.rows_by_key: dict[str, list[int]] = {}
        for row, record in enumerate(records):
            self.rows_by_key.setdefault(record.key, []).append(row)


def nearest(method: Comparer, query: Record, corpus: SearchIndex, count: int) -> list[Hit]:
    """Return the `count` closest texts of a corpus; ties go to the earlier row."""
    closest = _closest_rows(method, query, corpus, count)
    pairs = [(query, corpus.records[row]) for row, _ in closest]
    distances = np.array([distance for _, distance in closest])
    similarities = method.similarities(distances, triage(pairs).one_is_empty)
    return [
        Hit(row, distance, similarity)
        for (row, distance), similarity in zip(closest, similarities.tolist(), strict=True)
    ]


def _closest_rows(
    method: Comparer, query: Record, corpus: SearchIndex, count: int
) -> list[tuple[int, float]]:
    best: list[tuple[float, int]] = []

    def admit(rows: Sequence[int]) -> float:
        """Solve these rows, and return the distance that a further one has to beat."""
        distances = method.distances_of([(query, corpus.records[row]) for row in rows])
        best[:] = sorted([*best, *zip(distances.tolist(), rows, strict=True)])[:count]
        return best[-1][0] + _SLACK if len(best) == count else np.inf

    if not query.key or not corpus.records:
        admit(range(len(corpus.records)))
        return [(row, distance) for distance, row in best]
    # Equal and empty texts get their distances by rule, so no bound speaks for them.
    ruled = corpus.rows_by_key.get(query.key, []) + corpus.rows_by_key.get("", [])
    limit = admit(ruled)
    coarse = method.bounds.coarse(query, corpus.of_method)
    order = np.argsort(coarse, kind="stable")
    order, step = order[~np.isin(order, ruled)], max(count, 8)
    block = _BLOCK if coarse.any() else len(coarse)
    for start in range(0, len(order), block):
        rows = order[start : start + block]
        rows = rows[coarse[rows] <= limit]
        if not len(rows):
            break
        fine = _fine_bounds(method, query, corpus, rows)
        likeliest = np.argsort(fine)
        for at in range(0, len(rows), step):
            places = likeliest[at : at + step]
            if not len(places := places[fine[places] <= limit]):
                break
            last = method.bounds.last(query, [corpus.records[row] for row in rows[places]])
            limit = admit(rows[places[last <= limit]].tolist())
    return [(row, distance) for distance, row in best]


def _fine_bounds(
    method: Comparer, query: Record, corpus: SearchIndex, rows: np.ndarray
) -> np.ndarray:
    """A pair that is too large to bound at once is solved instead, which works in blocks."""
    words, bounds = max(_WORD_PAIRS_AT_ONCE // len(query.words), 1), np.zeros(len(rows))
    small = [at for at, row in enumerate(rows) if corpus.sizes[row] <= words]
    for part in in_groups(small, lambda at: corpus.sizes[rows[at]], min(words, 4096)):
        bounds[part] = method.bounds.fine(query, [corpus.records[rows[at]] for at in part])
    return bounds
