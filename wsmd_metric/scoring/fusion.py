"""How a pair's words and structure become one distance. `docs/method.md` has the definitions."""

from typing import NamedTuple

import numpy as np

from ..sentence.sentence import Sentence, unit
from ..settings import Settings
from ..transport import Problem, Solution
from .costs import word_cost


class Terms(NamedTuple):
    """One value per head. The two parts add up to the distance."""

    word: np.ndarray
    structure: np.ndarray
    word_part: np.ndarray
    structure_part: np.ndarray


class SumFusion:
    """As published: `(1 - λ) · word + λ · k · structure`, minimised over plans."""

    needs_plans = False

    def __init__(self, settings: Settings, width: int) -> None:
        self.settings, self.weight = settings, settings.structure_weight
        self._typical = width**0.5 if settings.cost == "euclidean" else 1.0
        self.empty_distance = 5 * self._typical

    def problem(self, first: Sentence, second: Sentence) -> Problem:
        cost, mean_cost = word_cost(first, second, self.settings)
        weights = self.weight * self._scale(first, second, mean_cost)
        return _problem(first, second, cost, 1 - self.weight, weights)

    def _scale(self, first: Sentence, second: Sentence, mean_cost: float) -> np.ndarray:
        (mean, square), (other_mean, other_square) = first.moments, second.moments
        spread = square + other_square - 2 * mean * other_mean
        return np.divide(mean_cost, spread, out=np.zeros_like(spread), where=spread > 1e-12)

    def terms(self, first: Sentence, second: Sentence, problem: Problem, solved: Solution) -> Terms:
        word_part = problem.word_weight * solved.word
        structure_part = problem.structure_weights * solved.structure
        structure = (
            structure_part / self.weight if self.weight else self._unweighted(first, second, solved)
        )
        return Terms(solved.word, structure, word_part, structure_part)

    def _unweighted(self, first: Sentence, second: Sentence, solved: Solution) -> np.ndarray:
        if not len(first.structure):
            return solved.structure
        return solved.structure * self._scale(
            first, second, word_cost(first, second, self.settings)[1]
        )

    def compared(self, problem: Problem, plans: np.ndarray) -> np.ndarray:
        """The couplings over which the structure term sums."""
        return plans

    def word_costs(self, first: Sentence, second: Sentence, cost: np.ndarray) -> np.ndarray:
        """The matrix whose sum under the plan is the word term."""
        return cost

    def lower_bound(self, word_bound: np.ndarray, centre_cosine: np.ndarray) -> np.ndarray:
        """No distance is less, given a lower bound on the transport cost of the words."""
        return (1 - self.weight) * word_bound

    def similarity(self, distances: np.ndarray) -> np.ndarray:
        return np.exp(-distances / self._typical)


class StructureOnly(SumFusion):
    """SMD: the structure term alone, without `k` or any word cost."""

    def __init__(self, settings: Settings, width: int) -> None:
        super().__init__(settings, width)
        self._typical, self.empty_distance = 0.01, 1.0  # squared differences of attention

    def problem(self, first: Sentence, second: Sentence) -> Problem:
        cost = np.zeros((len(first.words), len(second.words)))
        return _problem(first, second, cost, 0.0, np.ones(len(first.structure)))


class MatchedFusion:
    """The default: structure counts among the words that match, and eats into what they share."""

    needs_plans = True
    empty_distance = 1.0

    # A plan free to follow structure would hide a swap by pairing the swapped words crosswise.
    _PLAN_WEIGHT = 0.05
    _RATE = 8.0

    def __init__(self, settings: Settings, width: int) -> None:
        self.settings, self.weight = settings, settings.structure_weight

    def problem(self, first: Sentence, second: Sentence) -> Problem:
        cost, _ = word_cost(first, second, self.settings)
        weight = self._PLAN_WEIGHT * self.weight * self._scale(first, second)
        return _problem(first, second, cost, 1.0, np.full(len(first.structure), weight))

    def _scale(self, first: Sentence, second: Sentence) -> float:
        """The effective number of words: attention among more words is thinner."""
        return 2 / (first.mass @ first.mass + second.mass @ second.mass)

    def terms(self, first: Sentence, second: Sentence, problem: Problem, solved: Solution) -> Terms:
        word = _below_one(self.word_costs(first, second, solved.word))
        matched = self.compared(problem, solved.plans)
        structure = self._scale(first, second) * _disagreement(problem, matched)
        lost = -np.expm1(-self._RATE * self.weight * structure)
        return Terms(word, structure, word, (1 - word) * lost)

    def compared(self, problem: Problem, plans: np.ndarray) -> np.ndarray:
        """The plan, faded where a word is split among partners or its partner is unlike it."""
        alike = np.square(np.maximum(1 - problem.cost, 0))
        return plans * plans * plans * (alike / np.outer(problem.first_mass, problem.second_mass))

    def word_costs(self, first: Sentence, second: Sentence, cost: np.ndarray) -> np.ndarray:
        return self._blend(cost, unit(first.centre) @ unit(second.centre))

    def lower_bound(self, word_bound: np.ndarray, centre_cosine: np.ndarray) -> np.ndarray:
        return _below_one(self._blend(word_bound, centre_cosine))

    def _blend(self, cost: np.ndarray, centre_cosine: np.ndarray) -> np.ndarray:
        share = self.settings.sentence_weight
        return (1 - share) * cost + share * np.maximum(1 - centre_cosine, 0)

    def similarity(self, distances: np.ndarray) -> np.ndarray:
        return np.maximum(1 - distances, 0)


Fusion = SumFusion | MatchedFusion


def make_fusion(settings: Settings, width: int) -> Fusion:
    if settings.fusion == "matched":
        return MatchedFusion(settings, width)
    return (SumFusion if settings.fusion == "sum" else StructureOnly)(settings, width)


def _problem(
    first: Sentence, second: Sentence, cost: np.ndarray, word_weight: float, weights: np.ndarray
) -> Problem:
    structures = [first.structure, second.structure]
    if not len(weights):  # without heads, one blank head gives plain Wasserstein transport
        structures = [np.zeros((1, size, size), np.float32) for size in cost.shape]
        weights = np.zeros(1)
    return Problem(
        cost, structures[0], structures[1], first.mass, second.mass, word_weight, weights
    )


def _below_one(cost: np.ndarray) -> np.ndarray:
    """Unchanged up to 0.9, then rising toward 1. A plain cap would tie many unrelated pairs."""
    return np.where(cost <= 0.9, cost, 1 - 0.1 * np.exp(9 - 10 * cost))


def _disagreement(problem: Problem, couplings: np.ndarray) -> np.ndarray:
    """`Σ (A[i,k] - B[j,l])² Q[i,j] Q[k,l]` for each head's coupling `Q`."""
    first = problem.first_structure.astype(np.float64)
    second = problem.second_structure.astype(np.float64)
    rows, columns = couplings.sum(axis=2)[:, None], couplings.sum(axis=1)[:, None]
    squares = rows @ (first * first) @ rows.swapaxes(1, 2)
    squares += columns @ (second * second) @ columns.swapaxes(1, 2)
    overlap = np.einsum("hij,hij->h", first @ couplings, couplings @ second)
    return np.maximum(squares[:, 0, 0] - 2 * overlap, 0)
