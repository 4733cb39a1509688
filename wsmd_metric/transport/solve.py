"""Checks problems, hands them to a solver, and spreads them over threads."""

import math
import warnings
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from .compilation import is_compiled
from .frank_wolfe import solve_heads
from .problem import MAX_STEPS, TOLERANCE, ConvergenceWarning, Problem, Solution
from .reference import solve_heads_with_pot
from .simplex import MAX_ROWS
from .validation import FAULTS, ZERO_MASS, find_fault

# Below this many cells over all heads, threads spend more on the GIL than they save.
_CELLS_WORTH_THREADS = 8_000
# What POT may solve in a process before compiling pays: about as long as compiling takes.
_cells_left_for_pot = 15_000_000
_CELLS_OF_A_SMALL_CALL = 150_000  # POT needs a fraction of a second, so no wait would be repaid
_CELLS_A_CALL_COSTS = 400


def solve(
    problem: Problem, *, solver: str = "auto", with_plans: bool = False, max_steps: int = MAX_STEPS
) -> Solution:
    """Solve every head of `problem`. `solver` is `auto`, `numba` or `pot`."""
    problem = _in_solver_types(problem)
    check: Any = find_fault
    fault = (check if solver != "pot" or is_compiled(check) else check.py_func)(*problem)
    if fault == ZERO_MASS:
        return _solve_on_support(problem, solver, with_plans, max_steps)
    if fault:
        raise ValueError(FAULTS[fault])
    heads = len(problem.structure_weights)
    terms = np.empty((3, heads))
    plans = np.zeros((heads if with_plans else 0, *problem.cost.shape))
    if _uses_pot(solver, problem):
        converged = solve_heads_with_pot(problem, max_steps, terms, plans)
    else:
        converged = solve_heads(*problem, TOLERANCE, max_steps, terms, plans)
    if not converged:
        message = (
            f"Transport did not converge in {max_steps:,} steps; the distance may be too high."
        )
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return Solution(terms[0], terms[1], terms[2], plans)


def solve_all(
    problems: Sequence[Problem], *, solver: str = "auto", with_plans: bool = False, threads: int = 1
) -> list[Solution]:
    def solve_part(part: Sequence[Problem]) -> list[Solution]:
        return [solve(problem, solver=solver, with_plans=with_plans) for problem in part]

    cells = sum(problem.cost.size * len(problem.structure_weights) for problem in problems)
    heads = sum(len(problem.structure_weights) for problem in problems)
    if solver == "auto" and too_few_to_compile_for(solve_heads, heads, cells):
        solver, threads = "pot", 1
    if min(threads, len(problems)) < 2 or cells < _CELLS_WORTH_THREADS * len(problems):
        return solve_part(problems)
    size = math.ceil(len(problems) / (4 * threads))
    parts = [problems[start : start + size] for start in range(0, len(problems), size)]
    with ThreadPoolExecutor(threads) as pool:
        return [solution for part in pool.map(solve_part, parts) for solution in part]


def too_few_to_compile_for(function: Any, problems: int, cells: int) -> bool:
    """Whether POT should take this work, which counts each head as a problem."""
    global _cells_left_for_pot
    if _cells_left_for_pot < 0 or is_compiled(function):
        return False
    work = cells + problems * _CELLS_A_CALL_COSTS
    _cells_left_for_pot -= work if work > _CELLS_OF_A_SMALL_CALL else 0
    return _cells_left_for_pot >= 0


def _uses_pot(solver: str, problem: Problem) -> bool:
    if solver not in ("auto", "numba", "pot"):
        raise ValueError(f"solver must be one of auto, numba, pot, not {solver!r}.")
    too_large = len(problem.cost) > MAX_ROWS
    if solver == "numba" and too_large:
        raise ValueError(f"The compiled solver takes at most {MAX_ROWS} rows.")
    return solver == "pot" or too_large


def _in_solver_types(problem: Problem) -> Problem:
    """Contiguous arrays of the types that are compiled already, with shapes that agree."""
    cost, first, second, first_mass, second_mass, word_weight, weights = problem
    precision = np.float32 if first.dtype == second.dtype == np.float32 else np.float64
    heads, n, m = len(weights), len(first_mass), len(second_mass)
    if (cost.shape, first.shape, second.shape) != ((n, m), (heads, n, n), (heads, m, m)):
        raise ValueError(
            f"{heads} heads with {n} and {m} masses do not fit a cost of shape {cost.shape} and "
            f"structures of shapes {first.shape} and {second.shape}."
        )
    return Problem(
        np.ascontiguousarray(cost, np.float64),
        np.ascontiguousarray(first, precision),
        np.ascontiguousarray(second, precision),
        np.ascontiguousarray(first_mass, np.float64),
        np.ascontiguousarray(second_mass, np.float64),
        float(word_weight),
        np.ascontiguousarray(weights, np.float64),
    )


def _solve_on_support(problem: Problem, solver: str, with_plans: bool, max_steps: int) -> Solution:
    rows, columns = np.flatnonzero(problem.first_mass), np.flatnonzero(problem.second_mass)
    smaller = problem._replace(
        cost=problem.cost[rows[:, None], columns],
        first_structure=problem.first_structure[:, rows[:, None], rows],
        second_structure=problem.second_structure[:, columns[:, None], columns],
        first_mass=problem.first_mass[rows],
        second_mass=problem.second_mass[columns],
    )
    solution = solve(smaller, solver=solver, with_plans=with_plans, max_steps=max_steps)
    plans = np.zeros((len(solution.plans), *problem.cost.shape))
    plans[:, rows[:, None], columns] = solution.plans
    return solution._replace(plans=plans)
