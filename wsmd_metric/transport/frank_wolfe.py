"""Exact Frank-Wolfe for fused Gromov-Wasserstein transport (Vayer et al., 2019), compiled.

With `T(P) = A P Bᵀ + Aᵀ P B` the structure term is `constant - <T(P), P>`, and up to terms that no
plan can change the objective's gradient is `word_weight · C - 2 · structure_weight · T(P)`. `T` is
linear, so each step needs it only at the simplex's sparse vertex. All heads of a pair have the
same masses, so one basis serves every step of every head.
"""

from typing import NamedTuple

import numba
import numpy as np

from .compilation import entry_point, inner_loop
from .lanes import WIDTH, add, load, multiply_add, spread, store, subtract, total
from .simplex import Basis, edge, greedy_basis, optimise

_ROWS_AT_ONCE = 4
_BLAS_FROM_ROWS = 160


class _Workspace(NamedTuple):
    """Matrices with columns padded to `WIDTH`, and rows to `_ROWS_AT_ONCE`."""

    cost: np.ndarray
    gradient: np.ndarray
    plan: np.ndarray
    vertex: np.ndarray
    product: np.ndarray  # T(plan)
    vertex_product: np.ndarray  # T(vertex)
    first: np.ndarray  # A beside Aᵀ
    second: np.ndarray  # Bᵀ above B
    half_product: np.ndarray  # vertex · Bᵀ above vertex · B
    column_sums: np.ndarray  # rows: v, B v, Bᵀ v


@numba.njit
def _workspace(n: int, m: int) -> _Workspace:
    rows, columns = -(-n // _ROWS_AT_ONCE) * _ROWS_AT_ONCE, -(-m // WIDTH) * WIDTH
    size = (6 * rows + 2 * m + 2 * n + 3) * columns
    memory = np.zeros(size + WIDTH)
    skip = -(np.intp(memory.ctypes.data) // 8) % WIDTH  # so that no load spans two cache lines
    block = memory[skip : skip + size].reshape(-1, columns)
    rest = block[6 * rows :]
    return _Workspace(
        block[:rows],
        block[rows : 2 * rows],
        block[2 * rows : 3 * rows],
        block[3 * rows : 4 * rows],
        block[4 * rows : 5 * rows],
        block[5 * rows : 6 * rows],
        np.zeros((rows, 2 * n)),
        rest[: 2 * m],
        rest[2 * m : 2 * m + 2 * n],
        rest[2 * m + 2 * n :],
    )


@entry_point
def solve_heads(
    cost: np.ndarray,
    first_structure: np.ndarray,
    second_structure: np.ndarray,
    first_mass: np.ndarray,
    second_mass: np.ndarray,
    word_weight: float,
    structure_weights: np.ndarray,
    tolerance: float,
    max_steps: int,
    terms: np.ndarray,
    plans: np.ndarray,
) -> bool:
    """Solve each head of a `Problem` whose masses are all positive. True if all converged.

    Writes the word and structure terms to `terms` (2, heads), and the plans to `plans`
    (heads, n, m) unless that has no heads.
    """
    n, m = cost.shape
    work = _workspace(n, m)
    largest_cost = _set_up(work, cost, second_mass)
    basis = greedy_basis(work.gradient, first_mass, second_mass)
    converged = True
    for head in range(len(structure_weights)):
        weight = structure_weights[head]
        constant = _start(work, first_structure[head], second_structure[head], first_mass)
        word, overlap = _move(work, n, m, 0.0, word_weight, weight)
        value = word_weight * word + weight * (constant - overlap)
        noise = 1e-13 * (word_weight * largest_cost + 4 * weight * constant)
        size = 0.0
        for _ in range(max_steps):
            pivots = optimise(basis, work.gradient, n, m, noise)
            if pivots < 0:
                converged = False
            if pivots < 0 or (pivots == 0 and size == 1.0):
                break
            _read_vertex(work, basis, n, m)
            if n < _BLAS_FROM_ROWS:
                _multiply(work.first, work.half_product, work.vertex_product)
            else:
                np.dot(work.first, work.half_product, work.vertex_product)
            size, change = _line_search(work, n, m, word_weight, weight)
            word, overlap = _move(work, n, m, size, word_weight, weight)
            value += change
            if abs(change) < tolerance * max(1.0, abs(value)):
                break
        else:
            converged = False
        terms[0, head], terms[1, head] = word, max(constant - overlap, 0.0)
        if len(plans):
            for row in range(n):
                for column in range(m):
                    plans[head, row, column] = work.plan[row, column]
    return converged


@inner_loop
def _set_up(work: _Workspace, cost: np.ndarray, second_mass: np.ndarray) -> float:
    n, m = cost.shape
    largest = 0.0
    for row in range(n):
        for column in range(m):
            work.cost[row, column] = work.gradient[row, column] = cost[row, column]
            largest = max(largest, abs(cost[row, column]))
        for column in range(m, work.cost.shape[1]):
            work.gradient[row, column] = np.inf
    for column in range(m):
        work.column_sums[0, column] = second_mass[column]
    return largest


@inner_loop
def _start(work: _Workspace, first: np.ndarray, second: np.ndarray, mass: np.ndarray) -> float:
    """Load one head, set the plan to `u vᵀ`, and return the structure term's constant."""
    n, m = len(first), len(second)
    sums = work.column_sums
    for row in range(m):
        for column in range(m):
            work.second[column, row] = work.second[np.uint64(m + row), column] = second[row, column]
    constant = 0.0
    for column in range(0, m, WIDTH):
        outgoing = incoming = squares = spread(0.0)
        for row in range(m):
            weight, entries = spread(sums[0, row]), load(work.second, m + row, column)
            outgoing = multiply_add(weight, load(work.second, row, column), outgoing)
            incoming = multiply_add(weight, entries, incoming)
            squares = multiply_add(weight, multiply_add(entries, entries, spread(0.0)), squares)
        store(sums, 1, column, outgoing)
        store(sums, 2, column, incoming)
        constant += total(multiply_add(squares, load(sums, 0, column), spread(0.0)))
    for row in range(n):
        sent = received = squared = 0.0
        for other in range(n):
            forward, backward = np.float64(first[row, other]), np.float64(first[other, row])
            work.first[row, other], work.first[row, np.uint64(n + other)] = forward, backward
            sent += forward * mass[other]
            received += backward * mass[other]
            squared += forward * forward * mass[other]
        constant += squared * mass[row]
        for column in range(0, m, WIDTH):
            product = multiply_add(spread(sent), load(sums, 1, column), spread(0.0))
            product = multiply_add(spread(received), load(sums, 2, column), product)
            store(work.product, row, column, product)
            plan = multiply_add(spread(mass[row]), load(sums, 0, column), spread(0.0))
            store(work.plan, row, column, plan)
    return constant


@inner_loop
def _read_vertex(work: _Workspace, basis: Basis, n: int, m: int) -> None:
    half = work.half_product
    for row in range(n):
        for column in range(0, m, WIDTH):
            store(work.vertex, row, column, spread(0.0))
            store(half, row, column, spread(0.0))
            store(half, n + row, column, spread(0.0))
    for place in range(1, n + m):
        row, target, mass = edge(basis, basis.order[place], n)
        work.vertex[row, target] = mass
        for column in range(0, m, WIDTH):
            sent = multiply_add(
                spread(mass), load(work.second, target, column), load(half, row, column)
            )
            store(half, row, column, sent)
            incoming = load(work.second, m + target, column)
            store(
                half,
                n + row,
                column,
                multiply_add(spread(mass), incoming, load(half, n + row, column)),
            )


@inner_loop
def _multiply(left: np.ndarray, right: np.ndarray, out: np.ndarray) -> None:
    """`out = left @ right`, with eight sums in registers to hide the latency of each."""
    n = len(right) // 2
    for column in range(0, right.shape[1], WIDTH):
        for row in range(0, len(left), _ROWS_AT_ONCE):
            a, b, c, d = left[row], left[row + 1], left[row + 2], left[row + 3]
            a0 = b0 = c0 = d0 = a1 = b1 = c1 = d1 = spread(0.0)
            for low in range(n):
                high = np.uint64(n + low)
                upper, lower = load(right, low, column), load(right, n + low, column)
                a0 = multiply_add(spread(a[low]), upper, a0)
                b0 = multiply_add(spread(b[low]), upper, b0)
                c0 = multiply_add(spread(c[low]), upper, c0)
                d0 = multiply_add(spread(d[low]), upper, d0)
                a1 = multiply_add(spread(a[high]), lower, a1)
                b1 = multiply_add(spread(b[high]), lower, b1)
                c1 = multiply_add(spread(c[high]), lower, c1)
                d1 = multiply_add(spread(d[high]), lower, d1)
            store(out, row, column, add(a0, a1))
            store(out, row + 1, column, add(b0, b1))
            store(out, row + 2, column, add(c0, c1))
            store(out, row + 3, column, add(d0, d1))


@inner_loop
def _line_search(
    work: _Workspace, n: int, m: int, word_weight: float, structure_weight: float
) -> tuple[float, float]:
    """The best step from the plan toward the vertex, and the objective's change."""
    word = overlap = bend = spread(0.0)
    for row in range(n):
        for column in range(0, m, WIDTH):
            direction = subtract(load(work.vertex, row, column), load(work.plan, row, column))
            product = load(work.product, row, column)
            growth = subtract(load(work.vertex_product, row, column), product)
            word = multiply_add(load(work.cost, row, column), direction, word)
            overlap = multiply_add(product, direction, overlap)
            bend = multiply_add(growth, direction, bend)
    curvature = -structure_weight * total(bend)
    slope = word_weight * total(word) - 2 * structure_weight * total(overlap)
    if curvature > 0:
        size = min(1.0, max(0.0, -slope / (2 * curvature)))
    else:
        size = 1.0 if curvature + slope < 0 else 0.0
    return size, size * (curvature * size + slope)


@inner_loop
def _move(
    work: _Workspace, n: int, m: int, size: float, word_weight: float, structure_weight: float
) -> tuple[float, float]:
    """Take the step and renew the gradient. Returns `<C, P>` and `<T(P), P>`."""
    word = overlap = zero = spread(0.0)
    new, old = spread(size), spread(1.0 - size)
    for row in range(n):
        for column in range(0, m, WIDTH):
            plan = multiply_add(old, load(work.plan, row, column), zero)
            plan = multiply_add(new, load(work.vertex, row, column), plan)
            product = multiply_add(old, load(work.product, row, column), zero)
            product = multiply_add(new, load(work.vertex_product, row, column), product)
            cost = load(work.cost, row, column)
            gradient = multiply_add(spread(word_weight), cost, zero)
            gradient = multiply_add(spread(-2 * structure_weight), product, gradient)
            store(work.plan, row, column, plan)
            store(work.product, row, column, product)
            store(work.gradient, row, column, gradient)
            word, overlap = multiply_add(cost, plan, word), multiply_add(product, plan, overlap)
    for row in range(n):
        for column in range(m, work.gradient.shape[1]):
            work.gradient[row, column] = np.inf
    return total(word), total(overlap)
