"""The solver's matrices. Their sizes are padded to a multiple of `WIDTH`."""

from typing import NamedTuple

import numba
import numpy as np

from .compilation import inner_loop
from .lanes import WIDTH, add, load, load_square, multiply, multiply_add, spread, store, total

MASS, SENT, RECEIVED, WALL = range(4)


class Side(NamedTuple):
    # Its padding is finite, and meets only zero masses and the wall.
    structure: np.ndarray  # row 2i is column i of A, and row 2i + 1 its row i
    sums: np.ndarray  # rows: u, A u, Aᵀ u, and a wall of infinity in the padding


class Workspace(NamedTuple):
    cost: np.ndarray
    gradient: np.ndarray
    product: np.ndarray  # T(plan)
    vertex_product: np.ndarray  # T(vertex)
    half_product: np.ndarray  # for the vertex's change D, the rows of D Bᵀ and of D B in turn
    first: Side
    second: Side


@numba.njit
def _aligned_zeros(rows: int, columns: int) -> np.ndarray:
    """No load from these spans two cache lines."""
    memory = np.zeros(rows * columns + WIDTH)
    skip = -(np.intp(memory.ctypes.data) // 8) % WIDTH
    return memory[skip : skip + rows * columns].reshape(rows, columns)


@numba.njit
def _side(mass: np.ndarray) -> Side:
    size = -(-len(mass) // WIDTH) * WIDTH
    block = _aligned_zeros(2 * size + 4, size)
    for word in range(len(mass)):
        block[MASS, word] = mass[word]
    for padding in range(len(mass), size):
        block[WALL, padding] = np.inf
    return Side(block[4:], block[:4])


@numba.njit
def make_workspace(cost: np.ndarray, first_mass: np.ndarray, second_mass: np.ndarray) -> Workspace:
    """Its gradient is the cost, for a first basis."""
    first, second = _side(first_mass), _side(second_mass)
    rows = first.sums.shape[1]
    block = _aligned_zeros(6 * rows, second.sums.shape[1])
    for row in range(len(first_mass)):
        for column in range(len(second_mass)):
            block[row, column] = cost[row, column]
        for column in range(0, len(second_mass), WIDTH):
            walled = add(load(block, row, column), load(second.sums, WALL, column))
            store(block, rows + row, column, walled)
    return Workspace(
        block[:rows],
        block[rows : 2 * rows],
        block[2 * rows : 3 * rows],
        block[3 * rows : 4 * rows],
        block[4 * rows :],
        first,
        second,
    )


@inner_loop
def load_structure(side: Side, structure: np.ndarray) -> float:
    """Fill a side for one head, and return `uᵀ A² u`."""
    size, both, sums = len(structure), side.structure, side.sums
    for row in range(0, size, WIDTH):
        for column in range(0, size, WIDTH):
            rows, columns = load_square(structure, row, column)
            for offset in range(WIDTH):
                store(both, 2 * (column + offset), row, columns[offset])
                store(both, 2 * (row + offset) + 1, column, rows[offset])
    weighted = spread(0.0)
    for column in range(0, size, WIDTH):
        sent = received = squares = spread(0.0)
        for word in range(size):
            mass, entries = spread(sums[MASS, word]), load(both, 2 * word + 1, column)
            sent = multiply_add(mass, load(both, 2 * word, column), sent)
            received = multiply_add(mass, entries, received)
            squares = multiply_add(mass, multiply(entries, entries), squares)
        store(sums, SENT, column, sent)
        store(sums, RECEIVED, column, received)
        weighted = multiply_add(squares, load(sums, MASS, column), weighted)
    return total(weighted)
