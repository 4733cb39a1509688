"""Fused Gromov-Wasserstein transport on arrays. Knows nothing of text."""

from .padded import Padded, solve_padded
from .problem import ConvergenceWarning, Problem, Solution
from .solve import solve, solve_all

__all__ = [
    "ConvergenceWarning",
    "Padded",
    "Problem",
    "Solution",
    "solve",
    "solve_all",
    "solve_padded",
]
