"""Network simplex for dense transport problems, restartable under new costs.

Nodes `0 .. n-1` are rows and `n .. n+m-1` columns. A basis is a spanning tree in which each node
holds the edge to its parent. Flows are integers, perturbed so that none is ever zero: every pivot
then lowers the cost, and the method cannot cycle.
"""

from typing import NamedTuple

import numba
import numpy as np

from .compilation import inner_loop
from .lanes import WIDTH, first_equal, load, minimum, smallest, spread, subtract

_UNITS = 1 << 48  # a mass of 1
_FINE_BITS = 14  # below a unit, for the perturbation
MAX_ROWS = (1 << (_FINE_BITS - 1)) - 1
_CELLS_PER_SEARCH = 64

Index = int | np.intp


class Basis(NamedTuple):
    parent: np.ndarray
    flow: np.ndarray
    depth: np.ndarray
    order: np.ndarray  # the root first, and every parent before its children
    potential: np.ndarray  # a padded row, to be read as lanes, above a row of zeros
    moved: np.ndarray  # scratch space of a pivot
    queue: np.ndarray  # the same


@numba.njit
def empty_basis(nodes: int) -> Basis:
    indices = np.zeros((5, nodes + 1), np.uint32)
    return Basis(
        indices[0, :nodes],
        np.zeros(nodes, np.int64),
        indices[1, :nodes],
        indices[2, :nodes],
        np.zeros((2, nodes + WIDTH)),
        indices[3, :nodes],
        indices[4],
    )


@inner_loop
def copy_tree(source: Basis, target: Basis) -> None:
    """Depths and potentials are left to `optimise`."""
    for node in range(len(source.order)):
        target.parent[node], target.flow[node] = source.parent[node], source.flow[node]
        target.order[node] = source.order[node]


@numba.njit
def greedy_basis(cost: np.ndarray, row_mass: np.ndarray, column_mass: np.ndarray) -> Basis:
    """Fill the cheapest open cell until all mass is placed. Masses are positive and sum to 1."""
    n, m = len(row_mass), len(column_mass)
    basis = empty_basis(n + m)
    _write_units(row_mass, basis.flow[:n])
    _write_units(column_mass, basis.flow[n:])
    _fill_greedily(basis, cost, n, m, np.full((1, n + WIDTH), np.inf))
    return basis


@inner_loop
def _write_units(mass: np.ndarray, units: np.ndarray) -> None:
    missing, largest = _UNITS, 0
    for index in range(len(mass)):
        units[index] = max(1, int(mass[index] * _UNITS + 0.5))
        missing -= units[index]
        if units[index] > units[largest]:
            largest = index
    units[largest] += missing
    for index in range(len(mass)):
        units[index] <<= _FINE_BITS


@inner_loop
def _fill_greedily(basis: Basis, cost: np.ndarray, n: int, m: int, offer: np.ndarray) -> None:
    left, cheapest, closed = basis.flow, basis.queue, basis.potential
    for row in range(n):
        left[row] += 1
        offer[0, row] = -np.inf
    left[n + m - 1] += n
    for place in range(n + m - 1, 0, -1):
        while True:
            lowest = _row_minimum(offer, basis.potential[1:], 0, 0, n)
            row = _column_of(lowest, offer, basis.potential[1:], 0, 0, n)
            if offer[0, row] > -np.inf and closed[0, n + cheapest[row]] == 0:
                break
            offer[0, row] = _row_minimum(cost, closed, row, n, m)
            cheapest[row] = _column_of(offer[0, row], cost, closed, row, n, m)
        column = n + np.intp(cheapest[row])
        node, parent = (row, column) if left[row] < left[column] else (column, row)
        if node == row:
            offer[0, row] = np.inf
        else:
            closed[0, column] = -np.inf
        left[parent] -= left[node]
        basis.parent[node] = parent
        basis.order[place] = node
    basis.order[0] = basis.parent[parent] = parent
    for node in range(n + m):
        closed[0, node] = 0.0


@inner_loop
def _row_minimum(cost: np.ndarray, potential: np.ndarray, row: int, n: int, m: int) -> float:
    lowest = spread(np.inf)
    for column in range(0, m, WIDTH):
        reduced = subtract(load(cost, row, column), load(potential, 0, n + column))
        lowest = minimum(lowest, reduced)
    return smallest(lowest)


@inner_loop
def _column_of(
    value: float, cost: np.ndarray, potential: np.ndarray, row: int, n: int, m: int
) -> int:
    found = 0
    for column in range(0, m, WIDTH):
        reduced = subtract(load(cost, row, column), load(potential, 0, n + column))
        lane = first_equal(reduced, spread(value))
        found = column + lane if lane < WIDTH else found
    return found


@inner_loop
def edge(basis: Basis, node: np.uint32, n: int) -> tuple[np.uint32, np.uint32, float]:
    """Row, column and mass of the edge above `node`, less the perturbation."""
    parent = basis.parent[node]
    units = (basis.flow[node] + (1 << (_FINE_BITS - 1))) >> _FINE_BITS
    return min(node, parent), np.uint32(max(node, parent) - n), units * (1.0 / _UNITS)


@inner_loop
def _update_potentials(basis: Basis, cost: np.ndarray, n: int, start: Index) -> None:
    for place in range(start, len(basis.order)):
        node = basis.order[place]
        parent = basis.parent[node]
        above = cost[min(node, parent), np.uint32(max(node, parent) - n)]
        basis.potential[0, node] = above - basis.potential[0, parent]
        basis.depth[node] = basis.depth[parent] + 1


@inner_loop
def optimise(basis: Basis, cost: np.ndarray, n: int, m: int, tolerance: float) -> int:
    """Pivot to an optimum of `cost`, whose padding is infinite.

    Returns the number of pivots, or -1 if rounding kept them from ending.
    """
    _update_potentials(basis, cost, n, 1)
    rows_per_search = max(2, _CELLS_PER_SEARCH // m)
    row = 0
    for pivots in range(1000 + 100 * n * m):
        best, best_row, best_minimum = -tolerance, -1, 0.0
        for searched in range(n):
            if searched >= rows_per_search and best_row >= 0:
                break
            lowest = _row_minimum(cost, basis.potential, row, n, m)
            reduced = lowest - basis.potential[0, np.uint32(row)]
            if reduced < best:
                best, best_row, best_minimum = reduced, row, lowest
            row = row + 1 if row + 1 < n else 0
        if best_row < 0:
            return pivots
        column = _column_of(best_minimum, cost, basis.potential, best_row, n, m)
        first_moved = _pivot(basis, np.uint32(best_row), np.uint32(n + column), n)
        _update_potentials(basis, cost, n, first_moved)
    return -1


@inner_loop
def _pivot(basis: Basis, row: np.uint32, column: np.uint32, n: int) -> Index:
    """Bring an edge into the tree. Returns where in `order` the re-hung subtree starts."""
    parent, flow, depth = basis.parent, basis.flow, basis.depth
    # Round the cycle, rows lose flow on the row's side and columns on the column's side.
    amount, leaving = np.iinfo(np.int64).max, row
    row_side, column_side = row, column
    while row_side != column_side:
        if depth[row_side] >= depth[column_side]:
            if row_side < n and flow[row_side] < amount:
                amount, leaving = flow[row_side], row_side
            row_side = parent[row_side]
        else:
            if column_side >= n and flow[column_side] < amount:
                amount, leaving = flow[column_side], column_side
            column_side = parent[column_side]
    for node in (row, column):
        change = -amount
        while node != row_side:
            flow[node] += change
            node, change = parent[node], -change

    # Turn the path from the new edge up to the leaving one upside down.
    node, above = (row, column) if leaving < n else (column, row)
    count = 0
    while above != leaving:
        basis.moved[node], basis.queue[count] = 3, node
        count += 1
        flow[node], amount = amount, flow[node]
        old_parent, parent[node] = parent[node], above
        node, above = old_parent, node
    return _move_subtree_to_end(basis, count)


@inner_loop
def _move_subtree_to_end(basis: Basis, count: int) -> Index:
    """`moved` is 3 on the turned path, which is already queued, and becomes 1 below it."""
    order, moved, queue = basis.order, basis.moved, basis.queue
    staying, queued = np.uint64(1), np.uint64(count)
    for place in range(1, len(order)):
        node = order[place]
        state = moved[node] | (moved[basis.parent[node]] & 1)
        moved[node] = state
        order[staying] = queue[queued] = node  # written to both lists, kept by one: no branch
        staying += np.uint64(state == 0)
        queued += np.uint64(state == 1)
    for place in range(queued):
        order[staying + np.uint64(place)] = queue[place]
        moved[queue[place]] = 0
    return np.intp(staying)
