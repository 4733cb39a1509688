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
from .lanes import (
    WIDTH,
    add,
    load,
    multiply,
    multiply_add,
    spread,
    store,
    subtract,
    total,
    transpose,
    widen,
)
from .simplex import Basis, edge, greedy_basis, optimise

_BLAS_FROM_ROWS = 160


class _Side(NamedTuple):
    stacked: np.ndarray  # Aᵀ above A
    sums: np.ndarray  # rows: u, A u, Aᵀ u, and infinity in the padding


class _Workspace(NamedTuple):
    """Matrices whose sizes are padded to a multiple of `WIDTH`."""

    cost: np.ndarray
    gradient: np.ndarray
    plan: np.ndarray
    vertex: np.ndarray
    product: np.ndarray  # T(plan)
    vertex_product: np.ndarray  # T(vertex)
    half_product: np.ndarray  # vertex · Bᵀ above vertex · B
    first: _Side
    second: _Side


@numba.njit
def _aligned_zeros(rows: int, columns: int) -> np.ndarray:
    """No load from these spans two cache lines."""
    memory = np.zeros(rows * columns + WIDTH)
    skip = -(np.intp(memory.ctypes.data) // 8) % WIDTH
    return memory[skip : skip + rows * columns].reshape(rows, columns)


@numba.njit
def _side(mass: np.ndarray) -> _Side:
    block = _aligned_zeros(2 * len(mass) + 4, -(-len(mass) // WIDTH) * WIDTH)
    for word in range(len(mass)):
        block[0, word] = mass[word]
    for padding in range(len(mass), block.shape[1]):
        block[3, padding] = np.inf
    return _Side(block[4:], block[:4])


@numba.njit
def _workspace(first_mass: np.ndarray, second_mass: np.ndarray) -> _Workspace:
    first, second = _side(first_mass), _side(second_mass)
    rows = first.sums.shape[1]
    block = _aligned_zeros(6 * rows + 2 * len(first_mass), second.sums.shape[1])
    return _Workspace(
        block[:rows],
        block[rows : 2 * rows],
        block[2 * rows : 3 * rows],
        block[3 * rows : 4 * rows],
        block[4 * rows : 5 * rows],
        block[5 * rows : 6 * rows],
        block[6 * rows :],
        first,
        second,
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

    Writes the two terms and the value to `terms` (3, heads), and the plans to `plans`
    (heads, n, m) unless that has no heads.
    """
    n, m = cost.shape
    work = _workspace(first_mass, second_mass)
    typical_cost = _set_up(work, cost)
    basis = greedy_basis(work.gradient, first_mass, second_mass)
    converged = True
    for head in range(len(structure_weights)):
        weight = structure_weights[head]
        constant = _start(work, first_structure[head], second_structure[head])
        word, overlap = _move(work, n, m, 0.0, word_weight, weight)
        value = word_weight * word + weight * (constant - overlap)
        noise = 1e-13 * (word_weight * typical_cost + 4 * weight * constant)
        size = 0.0
        for _ in range(max_steps):
            pivots = optimise(basis, work.gradient, n, m, noise)
            if pivots < 0:
                converged = False
            if pivots < 0 or (pivots == 0 and size == 1.0):
                break
            _read_vertex(work, basis, n, m)
            if n < _BLAS_FROM_ROWS:
                _multiply(work.first.stacked, work.half_product, work.vertex_product)
            else:
                np.dot(work.first.stacked.T, work.half_product, work.vertex_product)
            size, change = _line_search(work, n, m, word_weight, weight)
            word, overlap = _move(work, n, m, size, word_weight, weight)
            value += change
            if abs(change) < tolerance * max(1.0, abs(value)):
                break
        else:
            converged = False
        structure = max(constant - overlap, 0.0)
        terms[0, head], terms[1, head] = word, structure
        terms[2, head] = word_weight * word + weight * structure
        if len(plans):
            for row in range(n):
                for column in range(m):
                    plans[head, row, column] = work.plan[row, column]
    return converged


@inner_loop
def _set_up(work: _Workspace, cost: np.ndarray) -> float:
    """Load the cost, and return the typical size of its entries."""
    n, m = cost.shape
    squares = spread(0.0)
    for row in range(n):
        for column in range(0, m, WIDTH):
            entries = widen(cost, row, column)
            store(work.cost, row, column, entries)
            squares = multiply_add(entries, entries, squares)
            store(work.gradient, row, column, add(entries, load(work.second.sums, 3, column)))
    return np.sqrt(total(squares) / (n * m))


@inner_loop
def _load(side: _Side, structure: np.ndarray) -> float:
    """Fill a side for one head, and return `uᵀ A² u`."""
    size, stacked, sums = len(structure), side.stacked, side.sums
    for row in range(0, size, WIDTH):
        for column in range(0, size, WIDTH):
            block = (
                widen(structure, row, column), widen(structure, row + 1, column),
                widen(structure, row + 2, column), widen(structure, row + 3, column),
                widen(structure, row + 4, column), widen(structure, row + 5, column),
                widen(structure, row + 6, column), widen(structure, row + 7, column),
            )  # fmt: skip
            turned = transpose(block)
            for offset in range(WIDTH):
                if row + offset < size:
                    store(stacked, size + row + offset, column, block[offset])
                if column + offset < size:
                    store(stacked, column + offset, row, turned[offset])
    weighted = spread(0.0)
    for column in range(0, size, WIDTH):
        outgoing = incoming = squares = spread(0.0)
        for row in range(size):
            weight, entries = spread(sums[0, row]), load(stacked, size + row, column)
            outgoing = multiply_add(weight, load(stacked, row, column), outgoing)
            incoming = multiply_add(weight, entries, incoming)
            squares = multiply_add(weight, multiply(entries, entries), squares)
        store(sums, 1, column, outgoing)
        store(sums, 2, column, incoming)
        weighted = multiply_add(squares, load(sums, 0, column), weighted)
    return total(weighted)


@inner_loop
def _start(work: _Workspace, first: np.ndarray, second: np.ndarray) -> float:
    """Load one head, set the plan to `u vᵀ`, and return the structure term's constant."""
    constant = _load(work.first, first) + _load(work.second, second)
    rows, columns = work.first.sums, work.second.sums
    for row in range(len(first)):
        mass, sent, received = spread(rows[0, row]), spread(rows[1, row]), spread(rows[2, row])
        for column in range(0, len(second), WIDTH):
            product = multiply(sent, load(columns, 1, column))
            product = multiply_add(received, load(columns, 2, column), product)
            store(work.product, row, column, product)
            store(work.plan, row, column, multiply(mass, load(columns, 0, column)))
    return constant


@inner_loop
def _read_vertex(work: _Workspace, basis: Basis, n: int, m: int) -> None:
    half, second = work.half_product, work.second.stacked
    for row in range(n):
        for column in range(0, m, WIDTH):
            store(work.vertex, row, column, spread(0.0))
            store(half, row, column, spread(0.0))
            store(half, n + row, column, spread(0.0))
    for place in range(1, n + m):
        source, target, mass = edge(basis, basis.order[place], n)
        work.vertex[np.uint64(source), np.uint64(target)] = mass
        for column in range(0, m, WIDTH):
            sent, received = load(second, target, column), load(second, m + target, column)
            sent = multiply_add(spread(mass), sent, load(half, source, column))
            store(half, source, column, sent)
            received = multiply_add(spread(mass), received, load(half, n + source, column))
            store(half, n + source, column, received)


@inner_loop
def _multiply(left: np.ndarray, right: np.ndarray, out: np.ndarray) -> None:
    """`out = leftᵀ @ right`, with eight sums in registers to hide the latency of each."""
    for column in range(0, right.shape[1], WIDTH):
        for row in range(0, left.shape[1], WIDTH):
            a = b = c = d = e = f = g = h = spread(0.0)
            for inner in range(len(right)):
                entries, factors = load(right, inner, column), left[inner, row:]
                a = multiply_add(spread(factors[0]), entries, a)
                b = multiply_add(spread(factors[1]), entries, b)
                c = multiply_add(spread(factors[2]), entries, c)
                d = multiply_add(spread(factors[3]), entries, d)
                e = multiply_add(spread(factors[4]), entries, e)
                f = multiply_add(spread(factors[5]), entries, f)
                g = multiply_add(spread(factors[6]), entries, g)
                h = multiply_add(spread(factors[7]), entries, h)
            for offset, sums in enumerate((a, b, c, d, e, f, g, h)):
                store(out, row + offset, column, sums)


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
    word = overlap = spread(0.0)
    new, old = spread(size), spread(1.0 - size)
    for row in range(n):
        for column in range(0, m, WIDTH):
            plan = multiply(old, load(work.plan, row, column))
            plan = multiply_add(new, load(work.vertex, row, column), plan)
            product = multiply(old, load(work.product, row, column))
            product = multiply_add(new, load(work.vertex_product, row, column), product)
            cost = load(work.cost, row, column)
            gradient = multiply_add(spread(word_weight), cost, load(work.second.sums, 3, column))
            gradient = multiply_add(spread(-2 * structure_weight), product, gradient)
            store(work.plan, row, column, plan)
            store(work.product, row, column, product)
            store(work.gradient, row, column, gradient)
            word, overlap = multiply_add(cost, plan, word), multiply_add(product, plan, overlap)
    return total(word), total(overlap)
