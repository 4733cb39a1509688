"""The plans of many problems at once, from padded arrays and into one."""

import math
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, cast

import numba
import numpy as np

from .compilation import entry_point, inner_loop
from .frank_wolfe import solve_heads
from .problem import MAX_STEPS, TOLERANCE, Problem
from .simplex import MAX_ROWS
from .solve import solve, too_few_to_compile_for
from .validation import find_fault

_CELLS_WORTH_A_THREAD = 40_000


class Padded(NamedTuple):
    """Problems with a word weight of 1, and one structure weight for all heads."""

    sizes: np.ndarray  # (problems, 2): n and m
    cost: np.ndarray  # (problems, N, M)
    first_structure: np.ndarray  # (problems, heads, N, N), float32
    second_structure: np.ndarray  # (problems, heads, M, M), float32
    first_mass: np.ndarray  # (problems, N), on any scale
    second_mass: np.ndarray  # (problems, M)
    structure_weights: np.ndarray  # (problems,)

    def problem(self, at: int) -> Problem:
        (n, m), heads = self.sizes[at], self.first_structure.shape[1]
        u, v = self.first_mass[at, :n].astype(float), self.second_mass[at, :m].astype(float)
        structures = self.first_structure[at, :, :n, :n], self.second_structure[at, :, :m, :m]
        weights = np.full(heads, self.structure_weights[at])
        return Problem(self.cost[at, :n, :m], *structures, u / u.sum(), v / v.sum(), 1.0, weights)


def solve_padded(padded: Padded, solver: str = "auto", threads: int = 1) -> np.ndarray:
    """Return the plans, of shape (problems, heads, N, M), with zeros in the padding."""
    count, heads = padded.first_structure.shape[:2]
    plans, done = np.zeros((count, heads, *padded.cost.shape[1:])), np.zeros(count, bool)
    if solver == "auto" and too_few_to_compile_for(_fill, heads * count, plans.size):
        solver = "pot"
    if solver != "pot" and padded.cost.shape[1] <= MAX_ROWS:
        types = np.int64, float, np.float32, np.float32, float, float, float
        arrays = [np.ascontiguousarray(*pair) for pair in zip(padded, types, strict=True)]
        helpers = min(threads, count, plans.size // _CELLS_WORTH_A_THREAD) - 1
        # In small shares, since torch's own threads keep some processors busy for a while.
        step = math.ceil(count / (4 * helpers + 4)) if helpers > 0 else count
        starts, fill = iter(range(0, count, step)), cast(Any, _fill)

        def work() -> None:
            for start in starts:
                fill(start, min(start + step, count), *arrays, plans, done)

        with ThreadPoolExecutor(threads) as pool:
            others = [pool.submit(work) for _ in range(helpers)]
            work()
            for other in others:
                other.result()
    for at in np.flatnonzero(~done).tolist():  # `solve` names the fault, or warns
        n, m = padded.sizes[at]
        plans[at, :, :n, :m] = solve(padded.problem(at), solver=solver, with_plans=True).plans
    return plans


@entry_point
def _fill(
    start: int,
    stop: int,
    sizes: np.ndarray,
    costs: np.ndarray,
    firsts: np.ndarray,
    seconds: np.ndarray,
    first_masses: np.ndarray,
    second_masses: np.ndarray,
    structure_weights: np.ndarray,
    plans: np.ndarray,
    done: np.ndarray,
) -> None:
    heads = firsts.shape[1]
    for at in range(start, stop):
        n, m = sizes[at, 0], sizes[at, 1]
        cost, first, second = (
            np.empty((1, n, m)),
            np.empty((heads, n, n), np.float32),
            np.empty((heads, m, m), np.float32),
        )
        _copy_corner(costs[at : at + 1], cost, n, m)
        _copy_corner(firsts[at], first, n, n)
        _copy_corner(seconds[at], second, m, m)
        u, v = _scaled(first_masses[at], n), _scaled(second_masses[at], m)
        weights, plan = np.full(heads, structure_weights[at]), np.zeros((heads, n, m))
        if not find_fault(cost[0], first, second, u, v, 1.0, weights):
            terms = np.empty((3, heads))
            done[at] = solve_heads(
                cost[0], first, second, u, v, 1.0, weights, TOLERANCE, MAX_STEPS, terms, plan
            )
            _copy_corner(plan, plans[at], n, m)


@inner_loop
def _copy_corner(source: np.ndarray, target: np.ndarray, rows: int, columns: int) -> None:
    for head in range(len(source)):
        for row in range(rows):
            for column in range(columns):
                target[head, row, column] = source[head, row, column]


@numba.njit(error_model="numpy")
def _scaled(mass: np.ndarray, size: int) -> np.ndarray:
    total, scaled = 0.0, np.empty(size)
    for word in range(size):
        total += mass[word]
    for word in range(size):
        scaled[word] = mass[word] / total
    return scaled
