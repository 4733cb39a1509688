"""Turns a grid of cells into a table: below any title, with or without a header."""

from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import mode

from ..plumbing.notices import counted
from .grid import filled, first_rows, is_stsb
from .header import find_first_row
from .options import ReadOptions
from .table import NumberedCells, ReadError, Table, distinct_names


def read_grid(
    name: str,
    path: Path,
    grid: Callable[[], Iterator[NumberedCells]],
    options: ReadOptions,
    noun: str,
) -> Table:
    """Find the table, and check every row's width, so that nothing is scored from a shifted row.

    Args:
        name: What messages call the file.
        path: The file.
        grid: Yields all rows from the start, at each call.
        options: The flags that the user gave.
        noun: "line" for a text file, and "row" for a workbook.
    """
    sample = list(first_rows(grid(), options))
    (start, top), has_header = find_first_row(name, sample, options)
    if has_header:
        expected = filled(top)
    elif is_stsb(top):
        expected = 7
    else:
        below = [cells for number, cells in sample if number >= start]
        expected = min(mode(map(len, below)), max(map(filled, below)))

    width, titles, empty_rows = expected, 0, 0
    for number, cells in grid():
        count = len(cells) if len(cells) < expected else max(filled(cells), expected)
        if number < start:
            titles += bool(filled(cells))
        elif not filled(cells):
            empty_rows += 1
        # A workbook's cells cannot shift, and some rows of STS-B name their sources.
        elif count == expected or noun == "row" or (count > expected and is_stsb(top)):
            width = max(width, count)
        else:
            cause = f"{name}, {noun} {number}: {count} cells where the table has {expected}."
            raise ReadError(cause, "--delimiter, --quoting or --skip-rows, or mend the row")

    def rows() -> Iterator[NumberedCells]:
        for number, cells in grid():
            if number >= start + has_header and filled(cells):
                padded = [*cells[:width], *[""] * (width - len(cells))]
                yield number, ["" if cell is None else cell for cell in padded]

    notes = []
    if titles:
        notes.append(f"Skipped {counted(titles, noun)} above the table (--skip-rows).")
    if empty_rows:
        notes.append(f"Skipped {counted(empty_rows, f'empty {noun}')}.")
    header = []
    if has_header:
        header = ["" if cell is None else str(cell).strip() for cell in top[:width]]
    else:
        notes.append("No header: the first row is a pair (--header).")
    columns = distinct_names(header + [""] * (width - len(header)))
    return Table(name, columns, rows, [path], noun, has_header, notes)
