"""The simplex's vertex `V` as a list of cells, and `T(V)`.

A few pivots change few rows of `V`, and `T` is linear, so only those rows are multiplied.
"""

from typing import NamedTuple

import numba
import numpy as np

from .compilation import inner_loop
from .lanes import TILE_ROWS, WIDTH, add, add_outer, load, multiply_add, spread, store, zero_tile
from .simplex import Basis, edge
from .workspace import Workspace

_ROWS_IN_CACHE = 64


class Vertex(NamedTuple):
    """One cell for each node of the basis. The root's has no mass."""

    row: np.ndarray
    column: np.ndarray
    mass: np.ndarray
    is_changed: np.ndarray  # scratch space: a flag for each row
    listed: np.ndarray  # the same: nodes, then rows of the half product


@numba.njit
def empty_vertex(n: int, m: int) -> Vertex:
    block = np.zeros((4, 2 * n + m), np.uint32)
    return Vertex(block[0], block[1], np.zeros(n + m), block[2], block[3])


@inner_loop
def follow_basis(vertex: Vertex, work: Workspace, basis: Basis, n: int, m: int) -> None:
    """Make `vertex` the basis's, and `work.vertex_product` its product."""
    count = np.uint64(0)
    for place in range(1, n + m):
        node = vertex.listed[count] = basis.order[place]  # always written, seldom kept: no branch
        row, column, mass = edge(basis, node, n)
        moved = (row != vertex.row[node]) | (column != vertex.column[node])
        count += np.uint64(moved | (mass != vertex.mass[node]))
    for place in range(count):
        node = vertex.listed[place]
        if vertex.mass[node]:
            _add_cell(vertex, work, node, -vertex.mass[node], m)
        vertex.row[node], vertex.column[node], vertex.mass[node] = edge(basis, node, n)
        _add_cell(vertex, work, node, vertex.mass[node], m)
    changed = vertex.listed[: _list_changed_rows(vertex, n)]
    for start in range(0, len(changed), _ROWS_IN_CACHE):
        _add_product(work, changed[start : start + _ROWS_IN_CACHE], n, m)


@inner_loop
def _list_changed_rows(vertex: Vertex, n: int) -> np.intp:
    """List and count the rows of the half product that are not zero, and clear the flags."""
    count = np.uint64(0)
    for row in range(n):
        vertex.listed[count], vertex.listed[count + np.uint64(1)] = 2 * row, 2 * row + 1
        count += np.uint64(2 * vertex.is_changed[row])
        vertex.is_changed[row] = 0
    return np.intp(count)


@inner_loop
def _add_cell(vertex: Vertex, work: Workspace, node: np.uint32, mass: float, m: int) -> None:
    """Add to the half product what one cell gains."""
    half, source, target = work.half_product, 2 * vertex.row[node], 2 * vertex.column[node]
    vertex.is_changed[vertex.row[node]] = 1
    for column in range(0, m, WIDTH):
        for turn in range(2):
            entries = load(work.second.structure, target + turn, column)
            sums = multiply_add(spread(mass), entries, load(half, source + turn, column))
            store(half, source + turn, column, sums)


@inner_loop
def _add_product(work: Workspace, changed: np.ndarray, n: int, m: int) -> None:
    """Move the `changed` rows of the half product, through `A`, into the vertex's product."""
    first, half, product = work.first.structure, work.half_product, work.vertex_product
    for row in range(0, n, TILE_ROWS):
        for column in range(0, m, WIDTH):
            tile = zero_tile()
            for place in range(len(changed)):
                inner = changed[place]
                tile = add_outer(first, inner, row, load(half, inner, column), tile)
            for offset in range(TILE_ROWS):
                sums = add(tile[offset], load(product, row + offset, column))
                store(product, row + offset, column, sums)
    for place in range(len(changed)):
        for column in range(0, m, WIDTH):
            store(half, changed[place], column, spread(0.0))
