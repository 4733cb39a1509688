"""Small questions about a grid of cells, as a sheet or a CSV file gives it."""

from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from typing import Any

from .cell_values import as_number
from .options import ReadOptions
from .table import SAMPLE_ROWS, NumberedCells


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def filled(cells: Sequence[Any]) -> int:
    """Count the cells up to the last that holds something."""
    return next((at for at in range(len(cells), 0, -1) if not is_blank(cells[at - 1])), 0)


def without_blanks(cells: Sequence[Any]) -> list[Any]:
    return [cell for cell in cells if not is_blank(cell)]


def filled_columns(rows: Sequence[Sequence[Any]]) -> list[list[Any]]:
    """Return each column's cells that hold something."""
    return [without_blanks(column) for column in zip_longest(*rows)]


def is_stsb(cells: Sequence[Any]) -> bool:
    """Recognise a row of STS-B: genre, file, year, id, score, two sentences, and any sources."""
    numeric = [as_number(cell) is not None for cell in cells[:7]]
    return len(numeric) == 7 and not numeric[0] and numeric[3:] == [True, True, False, False]


def first_rows(grid: Iterator[NumberedCells], options: ReadOptions) -> Iterator[NumberedCells]:
    """Yield the sample from which the layout is told: the first rows that are not empty."""
    skip = options.skip_rows or 0
    rows = ((number, cells) for number, cells in grid if number > skip and filled(cells))
    return islice(rows, SAMPLE_ROWS)
