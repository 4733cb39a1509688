"""Splits the lines of a CSV or TSV file into cells, with quotes as syntax or as text."""

import csv
import re
from collections.abc import Iterator

from .table import MAX_ROW_CHARACTERS, NumberedCells, ReadError, row_too_long
from .text_file import TextFile

ENCLOSED_CELL = re.compile(r'"([^"]*(?:""[^"]*)*)"')


def standard_rows(file: TextFile, delimiter: str) -> Iterator[NumberedCells]:
    """Yield rows as RFC 4180 defines them, where a quote stands only in an enclosed cell."""
    mark = re.escape(delimiter)
    whole_cell = re.compile(rf"(?:\A|(?<={mark})){ENCLOSED_CELL.pattern}(?=[{mark}\r\n]|\Z)")
    for number, cells, source in _records(file, delimiter, skips_spaces=False):
        if '"' in source and '"' in whole_cell.sub("", source):
            raise _broken_quoting(file, number, "a quote in a cell that is not enclosed")
        yield number, cells


def loosely_quoted_rows(file: TextFile, delimiter: str) -> Iterator[NumberedCells]:
    """Yield rows as people type them, with spaces before a cell or bare quotes within it."""
    for number, cells, _ in _records(file, delimiter, skips_spaces=delimiter != "\t"):
        yield number, cells


def literal_rows(file: TextFile, delimiter: str) -> Iterator[NumberedCells]:
    """Yield a row for each line, in which quotes are text."""
    for number, line in enumerate(file.lines(), start=1):
        yield number, line.rstrip("\r\n").split(delimiter)


def _records(
    file: TextFile, delimiter: str, skips_spaces: bool
) -> Iterator[tuple[int, list[str], str]]:
    """Yield each record's first line number, its cells, and its text in the file."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    source: list[str] = []
    number, size = 1, 0

    def remembered_lines() -> Iterator[str]:
        nonlocal size
        for line in file.lines():
            size += len(line)
            if size > MAX_ROW_CHARACTERS:
                raise row_too_long(file.name, f"line {number} (is a quote left open?)")
            source.append(line)
            yield line

    reader = csv.reader(
        remembered_lines(), delimiter=delimiter, strict=True, skipinitialspace=skips_spaces
    )
    try:
        for cells in reader:
            yield number, cells, "".join(source)
            source.clear()
            number, size = reader.line_num + 1, 0
    except csv.Error as error:
        raise _broken_quoting(file, number, str(error)) from None


def _broken_quoting(file: TextFile, line: int, reason: str) -> ReadError:
    cause = f"{file.name}, line {line}: the quoting is broken ({reason})."
    return ReadError(cause, "--quoting none if quotes are text, or mend the line")
