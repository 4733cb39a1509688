"""Scores any number of pairs in bounded memory. A pair that comes again is compared once."""

from collections.abc import Sequence

import numpy as np

from ..methods import Method, Terms
from ..methods.special_cases import Pair, triage
from ..reading import SplitText, Statistics
from ..settings import Head
from .shelf import Records, read_in_chunks


def score_pairs(
    method: Method,
    pairs: Sequence[tuple[SplitText, SplitText]],
    heads: tuple[Head, ...],
    statistics: Statistics,
    owners: Sequence[int] | None = None,
) -> Terms:
    """Return each pair's terms. Of pairs with one number in `owners`, only the best are exact."""
    first_rows: dict[tuple[str, str], int] = {}
    same_as = [
        first_rows.setdefault((first.text, second.text), row)
        for row, (first, second) in enumerate(pairs)
    ]
    rivals = list(range(len(pairs)) if owners is None else owners)
    for row, first_row in enumerate(same_as):
        if rivals[row] != rivals[first_row]:  # wanted by two rows, so it has no rival
            rivals[first_row] = -1 - first_row

    def size_of(row: int) -> int:
        return max(method.reader.size_of(split, heads) for split in pairs[row])

    results = {name: np.zeros((len(pairs), max(len(heads), 1))) for name in method.term_names}

    def score_chunk(rows: list[int], records: Records) -> None:
        asked = [(records[pairs[row][0].text], records[pairs[row][1].text]) for row in rows]
        terms = method.best_terms(asked, len(heads), [rivals[row] for row in rows])
        for name, values in terms.items():
            results[name][rows] = values

    # Texts of like length go together, which saves padding.
    largest_first = sorted(first_rows.values(), key=size_of, reverse=True)
    read_in_chunks(
        method, {row: pairs[row] for row in largest_first}, heads, statistics, score_chunk
    )
    return {name: values[same_as] for name, values in results.items()}


def distances_of(method: Method, pairs: Sequence[Pair]) -> np.ndarray:
    """Compare records that are read already, with the same digits in any batch."""
    return method.terms(pairs, len(method.scoring_heads), repeatable=True)["distance"].mean(axis=1)


def similarities_of(
    method: Method, pairs: Sequence[Pair], distances: np.ndarray | None = None
) -> np.ndarray:
    """Do the same for similarities. Distances that are known are not computed again."""
    distances = distances_of(method, pairs) if distances is None else distances
    return method.similarities(distances, triage(pairs).one_is_empty)
