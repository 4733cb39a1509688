"""What the solvers take and give."""

from typing import NamedTuple

import numpy as np

TOLERANCE = 1e-9
MAX_STEPS = 10_000


class ConvergenceWarning(RuntimeWarning):
    """The solver stopped at its step limit; the value is an upper bound."""


class Problem(NamedTuple):
    """For each head, over plans `P` with marginals `first_mass` and `second_mass`, minimise

        word_weight · Σ C[i,j] P[i,j]  +  structure_weight · Σ (A[i,k] - B[j,l])² P[i,j] P[k,l]

    `A` and `B` need not be symmetric. The problem is not convex: its value is the local minimum
    that Frank-Wolfe reaches from the product of the masses (Vayer et al., 2019).
    """

    cost: np.ndarray  # C, (n, m)
    first_structure: np.ndarray  # A, (heads, n, n)
    second_structure: np.ndarray  # B, (heads, m, m)
    first_mass: np.ndarray  # (n,), sums to 1
    second_mass: np.ndarray  # (m,), sums to 1
    word_weight: float
    structure_weights: np.ndarray  # (heads,)


class Solution(NamedTuple):
    word: np.ndarray  # the first sum, unweighted, (heads,)
    structure: np.ndarray  # the second sum, unweighted, (heads,)
    values: np.ndarray  # the objective, (heads,)
    plans: np.ndarray  # (heads, n, m); without heads unless asked for
