"""CSV and TSV. A file that keeps the standard is read by it; only other files need a guess."""

import re
from functools import partial

from .cells import ENCLOSED_CELL, literal_rows, loosely_quoted_rows, standard_rows
from .delimiter import Splitter, find_delimiter
from .grid import is_blank
from .layout import read_grid
from .options import ReadOptions
from .table import ReadError, Table
from .text_file import TextFile


def read_delimited(file: TextFile, options: ReadOptions) -> Table:
    """Return the table in a CSV or TSV file, or raise a `ReadError` that names what is unclear."""
    if options.quoting not in (None, "csv", "none"):
        raise ValueError(f"--quoting must be csv or none, not {options.quoting!r}.")
    table = _Readings(file, options).choose()
    table.notes[:0] = file.notes
    table.for_excel = file.has_mark
    return table


class _Readings:
    """The ways in which one file's quotes can be read."""

    def __init__(self, file: TextFile, options: ReadOptions) -> None:
        self._file, self._options = file, options
        self._delimiter = find_delimiter(file, options)

    def choose(self) -> Table:
        quoting = self._options.quoting
        if quoting == "none":
            return self._with_quotes_as_text()
        standard = self._try(standard_rows)
        if standard and (quoting or not self._swallows_rows(standard)):
            return standard
        if quoting or not self._try(literal_rows):
            return self._read(loosely_quoted_rows)
        if standard or self._quotes_are_text():
            return self._with_quotes_as_text()
        return self._read(loosely_quoted_rows)

    def _read(self, split: Splitter) -> Table:
        grid = partial(split, self._file, self._delimiter)
        return read_grid(self._file.name, self._file.path, grid, self._options, "line")

    def _try(self, split: Splitter) -> Table | None:
        try:
            return self._read(split)
        except ReadError:
            return None

    def _with_quotes_as_text(self) -> Table:
        table = self._read(literal_rows)
        table.notes.insert(0, "Quotes are read as text (--quoting).")
        return table

    def _swallows_rows(self, standard: Table) -> bool:
        """Tell whether two stray quotes in a TSV file enclose lines that are all whole rows.

        Tab-separated files have a standard of their own, without quoting.
        """
        if self._delimiter != "\t" or _first_line_break(standard) is None:
            return False
        literal = self._try(literal_rows)
        return literal is not None and not any(is_blank(cells[0]) for _, cells in literal.rows())

    def _quotes_are_text(self) -> bool:
        """Guess, for a file that breaks the standard and has one width if quotes are text."""
        if self._delimiter != "\t" and (loose := self._try(loosely_quoted_rows)):
            if (line := _first_line_break(loose)) is not None:
                where = f"{self._file.name}, line {line + 1}"
                cause = f"{where}: a row of its own, or part of a quoted cell."
                raise ReadError(cause, "--quoting none for a row, or --quoting csv for a cell")
            return False

        rows = wholly_quoted_rows = 0
        has_bare = has_enclosed = has_needed = has_unclosed = False
        for _, cells in self._read(literal_rows).rows():
            enclosed = [ENCLOSED_CELL.fullmatch(cell) for cell in cells if '"' in cell]
            rows += 1
            wholly_quoted_rows += len(enclosed) > 1 and all(enclosed)
            has_bare |= not all(enclosed)
            has_enclosed |= any(enclosed)
            has_needed |= any(cell and re.search('[",;\r]', cell[1]) for cell in enclosed)
            has_unclosed |= any(cell.startswith('"') and cell.count('"') % 2 for cell in cells)
        if self._delimiter != "\t":
            return not (has_enclosed or has_unclosed)
        # Tab-separated files are mostly written without quoting.
        return 2 * wholly_quoted_rows < rows and (has_bare or not has_needed)


def _first_line_break(table: Table) -> int | None:
    """Return the number of the first row that has a line break in a cell."""
    return next((number for number, cells in table.rows() if "\n" in "".join(cells)), None)
