"""The published distances: WSMD over WMD, WRD or SynWMD, and SMD."""

from collections.abc import Sequence

import numpy as np

from ...encoder import Batch
from ...grouping import in_groups
from ...transport import Problem, Solution, solve_all
from ..bounds import Centres, cheapest_partners
from ..interface import Attribution, Block, Method, Pair, Stored, Terms
from ..pooling import WordBatch, take_root
from ..splitting import SplitSentence
from .record import Sentence, build_sentence, unit

_CELLS_PER_THREAD = 2_000_000  # of plans, over all heads


class PaperMethod(Method):
    """`(1 - λ) · word + λ · k · structure`, minimised over plans."""

    @property
    def _typical_distance(self) -> float:
        return self.encoder.shape.width**0.5 if self.settings.cost == "euclidean" else 1.0

    @property
    def empty_distance(self) -> float:  # type: ignore[override]
        return 5 * self._typical_distance

    @property
    def _cost_scale(self) -> float:
        """Makes up for the offset, so that unrelated words keep a cosine cost of about 1."""
        return 1.0 if self.settings.cost == "euclidean" else 1 + self.settings.whitening_offset**2

    def _sentences(
        self, splits: Sequence[SplitSentence], batch: Batch, words: WordBatch
    ) -> list[Sentence]:
        whole = self.settings.words == "whole"
        everything = words.structure if whole else batch.attention
        if not whole and self.settings.attention == "root":
            everything = take_root(everything.clone())
        structure, among_all = words.structure.cpu().numpy(), everything.cpu().numpy()
        ends = np.cumsum(words.sizes[:-1], dtype=int)
        masses, vectors = (np.split(one.cpu().numpy(), ends) for one in (words.mass, words.vectors))
        sentences = []
        for at, (split, n) in enumerate(zip(splits, words.sizes, strict=True)):
            positions = n if whole else len(split.ids)
            attention = structure[at, :, :n, :n], among_all[at, :, :positions, :positions]
            sentences.append(
                build_sentence(split, masses[at], vectors[at], *attention, self.settings)
            )
        return sentences

    def _record(self, sentences: list[Sentence], heads: int) -> Sentence:
        return sentences[0] if sentences else Sentence.empty(self.encoder.shape.width, heads)

    def restore(self, stored: Stored) -> Sentence:
        return Sentence.restore(stored)

    def problem(self, first: Sentence, second: Sentence) -> tuple[Problem, np.ndarray]:
        """Also each head's scale `k`."""
        cost, mean_cost = self._word_cost(first, second)
        (mean, square), (other_mean, other_square) = first.moments, second.moments
        spread = square + other_square - 2 * mean * other_mean
        scale = np.divide(mean_cost, spread, out=np.zeros_like(spread), where=spread > 1e-12)
        return self._weighted(first, second, cost, scale)

    def _weighted(
        self, first: Sentence, second: Sentence, cost: np.ndarray, scale: np.ndarray
    ) -> tuple[Problem, np.ndarray]:
        one, other, weight = first.structure, second.structure, self.settings.structure_weight
        if not len(scale):  # without heads, one blank head gives plain Wasserstein transport
            one, other = (np.zeros((1, size, size), np.float32) for size in cost.shape)
            scale = np.zeros(1)
        return Problem(cost, one, other, first.mass, second.mass, 1 - weight, weight * scale), scale

    def _word_cost(self, first: Sentence, second: Sentence) -> tuple[np.ndarray, float]:
        """The cost matrix, and its mean over all positions with dropped tokens as zero vectors."""
        kind, vectors = self.settings.cost, [one.vectors for one in (first, second)]
        if kind != "euclidean":
            # Nothing is added to this cost, so near zero float32 would leave it few true digits.
            vectors = [unit(one.astype(np.float64)) for one in vectors]
        cost = _vector_cost(vectors[0], vectors[1], kind)
        total = cost.sum()
        if kind == "euclidean":
            for one, other in ((first, second), (second, first)):
                dropped = other.positions - len(other.words)
                total += dropped * np.linalg.norm(one.vectors, axis=1).sum(dtype=np.float64)
        mean = total / (first.positions * second.positions)
        if kind == "swd":
            between = _vector_cost(first.subtrees, second.subtrees, "cosine")
            syntax = first.in_subtrees @ between @ second.in_subtrees.T
            cost, mean = cost + syntax[:-1, :-1], mean + syntax[-1, -1]
        return cost * self._cost_scale, mean * self._cost_scale

    def _solve(self, problems: Sequence[Problem], with_plans: bool) -> list[Solution]:
        solver = self.settings.solver
        return solve_all(problems, solver=solver, with_plans=with_plans, threads=self.threads)

    def _terms(self, pairs: Sequence[Pair], repeatable: bool) -> Terms:
        def cells(pair: Pair) -> int:
            return (len(pair[0].structure) + 1) * len(pair[0].words) * len(pair[1].words)

        solved: list[tuple[Solution, np.ndarray]] = []
        for group in in_groups(pairs, cells, self.threads * _CELLS_PER_THREAD):
            problems, scales = zip(*(self.problem(*pair) for pair in group), strict=True)
            solved += zip(self._solve(problems, with_plans=False), scales, strict=True)
        return {
            "distance": np.array([one.values for one, _ in solved]),
            "word": np.array([one.word for one, _ in solved]),
            "structure": np.array([scale * one.structure for one, scale in solved]),
        }

    def _attribute(self, first: Sentence, second: Sentence) -> Attribution:
        problem, _ = self.problem(first, second)
        [solved] = self._solve([problem], with_plans=True)
        moved = problem.word_weight * problem.cost * solved.plans.mean(axis=0)
        part = problem.structure_weights * solved.structure
        block = Block((0, 0), problem[1:3], solved.plans, solved.plans, part)
        return Attribution((moved.sum(axis=1), moved.sum(axis=0)), [block])

    def similarity(self, distances: np.ndarray) -> np.ndarray:
        return np.exp(-distances / self._typical_distance)

    def index(self, records: Sequence[Sentence]) -> Centres:
        return Centres([one.centre for one in records])

    def coarse_bounds(self, query: Sentence, index: Centres) -> np.ndarray:
        return self._word_part(index.against(query.centre, self.settings.cost)[1])

    def fine_bounds(self, query: Sentence, others: Sequence[Sentence]) -> np.ndarray:
        vectors = np.concatenate([one.vectors for one in others])
        cost = _vector_cost(query.vectors, vectors, self.settings.cost)
        both_ways = cheapest_partners(cost, query.mass, [one.mass for one in others])
        return self._word_part(np.maximum(*both_ways))

    def _word_part(self, cost: np.ndarray) -> np.ndarray:
        return (1 - self.settings.structure_weight) * self._cost_scale * cost


class StructureOnly(PaperMethod):
    """SMD: the structure term alone, without `k` or any word cost."""

    _typical_distance, empty_distance = 0.01, 1.0  # squared differences of attention

    def problem(self, first: Sentence, second: Sentence) -> tuple[Problem, np.ndarray]:
        cost = np.zeros((len(first.words), len(second.words)))
        return self._weighted(first, second, cost, np.ones(len(first.structure)))


def _vector_cost(first: np.ndarray, second: np.ndarray, cost: str) -> np.ndarray:
    """Between two sets of vectors, which are of unit length unless the cost is Euclidean."""
    if cost != "euclidean":
        return np.maximum(1 - first @ second.T, 0, dtype=np.float64)
    first, second = first.astype(np.float64), second.astype(np.float64)
    squares = np.einsum("ij,ij->i", first, first)[:, None] + np.einsum("ij,ij->i", second, second)
    return np.sqrt(np.maximum(squares - 2 * first @ second.T, 0))
