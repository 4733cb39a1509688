"""Solves pairs of sentences."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..sentence.sentence import Sentence
from ..settings import Head
from ..transport import solve_all
from .fusion import Fusion, Terms
from .grouping import in_groups

_CELLS_PER_THREAD = 2_000_000  # of plans, over all heads


class HeadScores(NamedTuple):
    """Arrays of shape (pairs, heads). A pair's distance is the mean of its row of `distances`."""

    heads: tuple[Head, ...]
    distances: np.ndarray
    word: np.ndarray
    structure: np.ndarray

    @property
    def mean_distances(self) -> np.ndarray:
        return self.distances.mean(axis=1)

    def take(self, rows: np.ndarray) -> "HeadScores":
        return HeadScores(self.heads, *(terms[rows] for terms in self[1:]))

    def select(self, heads: Sequence[Head]) -> "HeadScores":
        columns = [self.heads.index(head) for head in heads]
        return HeadScores(tuple(heads), *(terms[:, columns] for terms in self[1:]))


class PairSolver(NamedTuple):
    fusion: Fusion
    solver: str
    threads: int

    def terms(self, pairs: Sequence[tuple[Sentence, Sentence]], heads: int) -> np.ndarray:
        """Distance, word term and structure term, of shape (3, pairs, heads or 1)."""
        results = np.zeros((3, len(pairs), max(heads, 1)))
        open_rows = []
        for row, (first, second) in enumerate(pairs):
            if first.key == second.key:
                continue
            if first.words and second.words:
                open_rows.append(row)
            else:
                results[:2, row] = self.fusion.empty_distance
        budget = self.threads * _CELLS_PER_THREAD
        for rows in in_groups(open_rows, lambda row: _cells(*pairs[row]), budget):
            solved = self.solve([in_fixed_order(*pairs[row]) for row in rows])
            for row, (terms, _) in zip(rows, solved, strict=True):
                results[:, row] = (
                    terms.word_part + terms.structure_part,
                    terms.word,
                    terms.structure,
                )
        return results

    def distances(self, pairs: Sequence[tuple[Sentence, Sentence]]) -> np.ndarray:
        heads = len(pairs[0][0].structure) if pairs else 0
        return self.terms(pairs, heads)[0].mean(axis=1)

    def solve(
        self, pairs: Sequence[tuple[Sentence, Sentence]], with_plans: bool = False
    ) -> list[tuple[Terms, np.ndarray]]:
        problems = [self.fusion.problem(*pair) for pair in pairs]
        solutions = solve_all(
            problems,
            solver=self.solver,
            with_plans=with_plans or self.fusion.needs_plans,
            threads=self.threads,
        )
        return [
            (self.fusion.terms(*pair, problem, solution), solution.plans)
            for pair, problem, solution in zip(pairs, problems, solutions, strict=True)
        ]


def in_fixed_order(first: Sentence, second: Sentence) -> tuple[Sentence, Sentence]:
    """Ties then break the same way whichever side a text is on."""
    return (first, second) if first.key <= second.key else (second, first)


def _cells(first: Sentence, second: Sentence) -> int:
    return (len(first.structure) + 1) * len(first.words) * len(second.words)
