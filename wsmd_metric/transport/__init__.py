"""Fused Gromov-Wasserstein transport on arrays. Knows nothing of text."""

from .problem import ConvergenceWarning, Problem, Solution
from .solve import solve, solve_all

__all__ = ["ConvergenceWarning", "Problem", "Solution", "solve", "solve_all"]
