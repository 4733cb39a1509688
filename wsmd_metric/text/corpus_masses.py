"""Word masses that a corpus decides: idf, and SynWMD's syntax-aware word flow."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex

from .syntax import tree_distances

_COUNTED = regex.compile(r"\w\w+|\p{Han}")
_DAMPING = 0.2


class MassTable(NamedTuple):
    known: dict[str, float]
    unseen: float  # for a word that the corpus did not have
    uncounted: float  # for punctuation and single letters, where `known` has none

    def mass(self, word: str) -> float:
        found = self.known.get(word.lower())
        return found or (self.unseen if _COUNTED.fullmatch(word) else self.uncounted)


class DocumentCounts:
    def __init__(self) -> None:
        self._texts = 0
        self._containing: Counter[str] = Counter()

    def add(self, words: Sequence[str], parse: Sequence[int], repeats: int) -> None:
        self._texts += repeats
        for word in {word.lower() for word in words if _COUNTED.fullmatch(word)}:
            self._containing[word] += repeats

    def table(self) -> MassTable:
        def idf(containing: int) -> float:
            return math.log((1 + self._texts) / (1 + containing)) + 1

        known = {word: idf(count) for word, count in sorted(self._containing.items())}
        return MassTable(known, idf(0), min(known.values(), default=1.0))


class WordGraph:
    """Two words gain weight 1/d each time they stand d ≤ 3 steps apart in a dependency tree."""

    def __init__(self) -> None:
        self._nodes: dict[str, int] = {}
        self._edges: Counter[tuple[int, int]] = Counter()

    def add(self, words: Sequence[str], parse: Sequence[int], repeats: int) -> None:
        nodes = [self._nodes.setdefault(word.lower(), len(self._nodes)) for word in words]
        for word, other, steps in tree_distances(parse):
            # In sixths, so that the sums are exact in any order.
            self._edges[nodes[word], nodes[other]] += repeats * (6 // steps)

    def table(self) -> MassTable:
        """Give each word the mass 1 / PageRank."""
        size = len(self._nodes)
        source, target = np.array(list(self._edges), dtype=np.intp).reshape(-1, 2).T
        weight = np.array(list(self._edges.values()), dtype=np.float64)
        outgoing = np.bincount(source, weight, size)
        rank = np.full(size, 1 / size)
        for _ in range(30):  # the error shrinks by the damping each time
            passed = np.bincount(target, rank[source] * weight / outgoing[source], size)
            rank = _DAMPING * (passed + rank[outgoing == 0].sum() / size) + (1 - _DAMPING) / size
        known = {word: float(1 / rank[node]) for word, node in sorted(self._nodes.items())}
        rarest = max(known.values())
        return MassTable(known, rarest, rarest)
