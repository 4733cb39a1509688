"""The published distances: WSMD over WMD, WRD or SynWMD, and SMD."""

from collections.abc import Sequence

import numpy as np

from ..encoding.reader import Reader
from ..encoding.record import Pair, Stored
from ..encoding.splitting import Splitter
from ..explain.attribution import Attribution, Block
from ..method.comparer import Comparer, Terms, parser_for
from ..models.encoder import Encoder
from ..models.shape import heads_of_layers
from ..options.declaring import Head
from ..plumbing.grouping import in_groups
from ..text.parsers import GivenParses
from ..transport import Problem, Solution, solve_all
from .bounds import WordBounds
from .options import PaperOptions
from .reader import PaperReader
from .record import Sentence, unit, vector_cost

_CELLS_PER_THREAD = 2_000_000  # of plans, over all heads


class PaperMethod(Comparer):
    """`(1 - λ) · word + λ · k · structure`, minimised over plans."""

    on_overlooked_facts = "This score barely shows that; the strict preset weighs it."

    def __init__(self, options: PaperOptions, reader: Reader, heads: tuple[Head, ...]) -> None:
        super().__init__(options, reader, heads)
        is_euclidean = options.cost == "euclidean"
        self._typical_distance = self.encoder.shape.width**0.5 if is_euclidean else 1.0
        self.empty_distance = 5 * self._typical_distance
        # This makes up for the offset, so that unrelated words keep a cosine cost of about 1.
        self._cost_scale = 1.0 if is_euclidean else 1 + options.whitening_offset**2
        self.bounds = WordBounds(options.cost, (1 - options.structure_weight) * self._cost_scale)

    def problem(self, first: Sentence, second: Sentence) -> tuple[Problem, np.ndarray]:
        """Return a pair's transport problem, and each head's scale `k`."""
        cost, mean_cost = self._word_cost(first, second)
        (mean, square), (other_mean, other_square) = first.moments, second.moments
        spread = square + other_square - 2 * mean * other_mean
        scale = np.divide(mean_cost, spread, out=np.zeros_like(spread), where=spread > 1e-12)
        return self._weighted(first, second, cost, scale)

    def _weighted(
        self, first: Sentence, second: Sentence, cost: np.ndarray, scale: np.ndarray
    ) -> tuple[Problem, np.ndarray]:
        structures, weight = [first.structure, second.structure], self.options.structure_weight
        if not len(scale):  # without heads, one blank head gives plain Wasserstein transport
            structures = [np.zeros((1, size, size), np.float32) for size in cost.shape]
            scale = np.zeros(1)
        masses = first.mass, second.mass
        return Problem(
            cost, structures[0], structures[1], *masses, 1 - weight, weight * scale
        ), scale

    def _word_cost(self, first: Sentence, second: Sentence) -> tuple[np.ndarray, float]:
        """Return the costs, and their mean over all positions, dropped tokens as zero vectors."""
        kind, vectors = self.options.cost, [first.vectors, second.vectors]
        if kind != "euclidean":
            # Nothing is added to this cost, so near zero float32 would leave it few true digits.
            vectors = [unit(side.astype(np.float64)) for side in vectors]
        cost = vector_cost(vectors[0], vectors[1], kind)
        total = cost.sum()
        if kind == "euclidean":
            for own, other in ((first, second), (second, first)):
                dropped = other.positions - len(other.words)
                total += dropped * np.linalg.norm(own.vectors, axis=1).sum(dtype=np.float64)
        mean = total / (first.positions * second.positions)
        if kind == "swd":
            between = vector_cost(first.subtrees, second.subtrees, "cosine")
            syntax = first.in_subtrees @ between @ second.in_subtrees.T
            cost, mean = cost + syntax[:-1, :-1], mean + syntax[-1, -1]
        return cost * self._cost_scale, mean * self._cost_scale

    def _solve(self, problems: Sequence[Problem], with_plans: bool) -> list[Solution]:
        solver = self.options.solver
        return solve_all(problems, solver=solver, with_plans=with_plans, threads=self.threads)

    def compare(self, pairs: Sequence[Pair], repeatable: bool) -> Terms:
        def cells(pair: Pair) -> int:
            return (len(pair[0].structure) + 1) * len(pair[0].words) * len(pair[1].words)

        solved: list[tuple[Solution, np.ndarray]] = []
        for group in in_groups(pairs, cells, self.threads * _CELLS_PER_THREAD):
            problems, scales = zip(*(self.problem(*pair) for pair in group), strict=True)
            solved += zip(self._solve(problems, with_plans=False), scales, strict=True)
        return {
            "distance": np.array([solution.values for solution, _ in solved]),
            "word": np.array([solution.word for solution, _ in solved]),
            "structure": np.array([scale * solution.structure for solution, scale in solved]),
        }

    def attribute(self, pairs: Sequence[Pair]) -> list[Attribution]:
        problems, attributions = [self.problem(*pair)[0] for pair in pairs], []
        solutions = self._solve(problems, with_plans=True)
        for (first, second), problem, solved in zip(pairs, problems, solutions, strict=True):
            moved = problem.word_weight * problem.cost * solved.plans.mean(axis=0)
            block = Block(
                starts=(0, 0),
                structures=(problem.first_structure, problem.second_structure),
                plans=solved.plans,
                couplings=solved.plans,
                likeness=unit(first.vectors) @ unit(second.vectors).T,
                structure_part=problem.structure_weights * solved.structure,
            )
            attributions.append(Attribution((moved.sum(axis=1), moved.sum(axis=0)), [block]))
        return attributions

    def restore(self, stored: Stored) -> Sentence:
        return Sentence.restore(stored)

    def _similarities(self, distances: np.ndarray) -> np.ndarray:
        return np.exp(-distances / self._typical_distance)


class StructureOnly(PaperMethod):
    """SMD: the structure term alone, without `k` or any word cost."""

    def __init__(self, options: PaperOptions, reader: Reader, heads: tuple[Head, ...]) -> None:
        super().__init__(options, reader, heads)
        self._typical_distance, self.empty_distance = 0.01, 1.0  # squared differences of attention

    def problem(self, first: Sentence, second: Sentence) -> tuple[Problem, np.ndarray]:
        cost = np.zeros((len(first.words), len(second.words)))
        return self._weighted(first, second, cost, np.ones(len(first.structure)))


def paper_method(
    options: PaperOptions, encoder: Encoder, parses: GivenParses | None
) -> PaperMethod:
    """Put together the published method. Unless heads are given, it takes those of one layer."""
    shape = encoder.shape
    same_depth_as_layer_7_of_12 = 7 * shape.layers // 12
    heads = options.given_heads(shape) or heads_of_layers(shape, [same_depth_as_layer_7_of_12])
    reader = PaperReader(options, encoder, Splitter(options, encoder, parser_for(options, parses)))
    return (PaperMethod if options.fusion == "sum" else StructureOnly)(options, reader, heads)
