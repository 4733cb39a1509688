"""Exact Frank-Wolfe for fused Gromov-Wasserstein transport (Vayer et al., 2019), compiled.

With `T(P) = A P Bᵀ + Aᵀ P B` the structure term is `constant - <T(P), P>`, and up to terms that no
plan can change the objective's gradient is `word_weight · C - 2 · structure_weight · T(P)`. `T` is
linear, so each step needs it only at the simplex's sparse vertex. All heads of a pair have the
same masses, so a basis of one head is a feasible start for the next.
"""

from typing import Any, NamedTuple

import numpy as np

from .compilation import entry_point, inner_loop
from .lanes import WIDTH, load, multiply, multiply_add, spread, store, total
from .simplex import copy_tree, empty_basis, greedy_basis, optimise
from .vertex import Vertex, empty_vertex, follow_basis
from .workspace import MASS, RECEIVED, SENT, WALL, Workspace, load_structure, make_workspace


class _Weights(NamedTuple):
    word: float
    structure: float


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
    (heads, n, m), which holds zeros or has no heads.
    """
    n, m = cost.shape
    work, vertex = make_workspace(cost, first_mass, second_mass), empty_vertex(n, m)
    first_word, typical_cost = _measure_cost(work, n, m)
    # The heads' first vertices are closer to each other than to their last ones.
    opening, basis = greedy_basis(work.gradient, first_mass, second_mass), empty_basis(n + m)
    converged = True
    for head in range(len(structure_weights)):
        weights = _Weights(word_weight, structure_weights[head])
        constant = load_structure(work.first, first_structure[head])
        constant += load_structure(work.second, second_structure[head])
        word, overlap = first_word, _start(work, vertex, weights, n, m)
        value = weights.word * word + weights.structure * (constant - overlap)
        noise = 1e-13 * (weights.word * typical_cost + 4 * weights.structure * constant)
        converged &= optimise(opening, work.gradient, n, m, noise) >= 0
        copy_tree(opening, basis)
        unmoved = 1.0  # the share of u vᵀ in the plan
        for _ in range(max_steps):
            follow_basis(vertex, work, basis, n, m)
            size, word, overlap = _line_search(work, vertex, weights, word, overlap)
            if len(plans):
                _move_plan(plans[head], vertex, size, unmoved == 1.0)
            unmoved *= 1 - size
            before, value = value, weights.word * word + weights.structure * (constant - overlap)
            if abs(value - before) < tolerance * max(1.0, abs(value)):
                break
            _move_gradient(work, weights, size, n, m)
            pivots = optimise(basis, work.gradient, n, m, noise)
            converged &= pivots >= 0
            if pivots < 0 or (pivots == 0 and size == 1.0):
                break
        else:
            converged = False
        structure = max(constant - overlap, 0.0)
        terms[0, head], terms[1, head] = word, structure
        terms[2, head] = weights.word * word + weights.structure * structure
        if len(plans) and unmoved:
            _add_start(plans[head], first_mass, second_mass, unmoved)
    return converged


@inner_loop
def _measure_cost(work: Workspace, n: int, m: int) -> tuple[float, float]:
    """`<C, u vᵀ>`, and the typical size of an entry of `C`."""
    word = squares = spread(0.0)
    for row in range(n):
        mass = spread(work.first.sums[MASS, row])
        for column in range(0, m, WIDTH):
            cost = load(work.cost, row, column)
            word = multiply_add(cost, multiply(mass, load(work.second.sums, MASS, column)), word)
            squares = multiply_add(cost, cost, squares)
    return total(word), np.sqrt(total(squares) / (n * m))


@inner_loop
def _start(work: Workspace, vertex: Vertex, weights: _Weights, n: int, m: int) -> float:
    """Go to the plan `u vᵀ`, with an empty vertex. Returns `<T(P), P>`."""
    rows, columns = work.first.sums, work.second.sums
    overlap = spread(0.0)
    for column in range(0, m, WIDTH):
        mass = load(columns, MASS, column)
        sent, received = load(columns, SENT, column), load(columns, RECEIVED, column)
        for row in range(n):
            product = multiply(spread(rows[SENT, row]), sent)
            product = multiply_add(spread(rows[RECEIVED, row]), received, product)
            _set_product(work, weights, row, column, product)
            store(work.vertex_product, row, column, spread(0.0))
            overlap = multiply_add(product, multiply(spread(rows[MASS, row]), mass), overlap)
    for node in range(n + m):
        vertex.mass[node] = 0.0
    return total(overlap)


@inner_loop
def _line_search(
    work: Workspace, vertex: Vertex, weights: _Weights, word: float, overlap: float
) -> tuple[float, float, float]:
    """The best step from the plan toward the vertex, and `<C, P>` and `<T(P), P>` after it."""
    vertex_word = vertex_overlap = mixed_overlap = 0.0
    for node in range(len(vertex.mass)):
        cell, mass = (vertex.row[node], vertex.column[node]), vertex.mass[node]
        vertex_word += mass * work.cost[cell]
        vertex_overlap += mass * work.vertex_product[cell]
        mixed_overlap += mass * work.product[cell]
    rise, bend = 2 * (mixed_overlap - overlap), vertex_overlap - 2 * mixed_overlap + overlap
    slope = weights.word * (vertex_word - word) - weights.structure * rise
    curvature = -weights.structure * bend
    if curvature > 0:
        size = min(1.0, max(0.0, -slope / (2 * curvature)))
    else:
        size = 1.0 if curvature + slope < 0 else 0.0
    return size, (1 - size) * word + size * vertex_word, overlap + size * (rise + size * bend)


@inner_loop
def _move_gradient(work: Workspace, weights: _Weights, size: float, n: int, m: int) -> None:
    new, old = spread(size), spread(1.0 - size)
    for row in range(n):
        for column in range(0, m, WIDTH):
            product = multiply(old, load(work.product, row, column))
            product = multiply_add(new, load(work.vertex_product, row, column), product)
            _set_product(work, weights, row, column, product)


@inner_loop
def _set_product(work: Workspace, weights: _Weights, row: int, column: int, product: Any) -> None:
    """Store lanes of `T(P)`, and of the gradient that follows from them."""
    wall, cost = load(work.second.sums, WALL, column), load(work.cost, row, column)
    gradient = multiply_add(spread(weights.word), cost, wall)
    gradient = multiply_add(spread(-2 * weights.structure), product, gradient)
    store(work.product, row, column, product)
    store(work.gradient, row, column, gradient)


@inner_loop
def _move_plan(plan: np.ndarray, vertex: Vertex, size: float, is_zero: bool) -> None:
    """`plan` holds only the vertices' part of the plan; `_add_start` adds the rest."""
    if not is_zero:
        cells = plan.flat
        for cell in range(plan.size):
            cells[cell] *= 1 - size
    for node in range(len(vertex.mass)):
        plan[vertex.row[node], vertex.column[node]] += size * vertex.mass[node]


@inner_loop
def _add_start(plan: np.ndarray, rows: np.ndarray, columns: np.ndarray, share: float) -> None:
    for row in range(len(rows)):
        for column in range(len(columns)):
            plan[row, column] += share * rows[row] * columns[column]
