"""Finds the table in a grid of cells: below any title, with or without a header."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

from . import names
from .options import ReadOptions
from .table import SAMPLE_ROWS, ReadError, Row, Table, distinct_names


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def filled(cells: Sequence[Any]) -> int:
    """The number of cells up to the last that holds something."""
    return next((at for at in range(len(cells), 0, -1) if not is_blank(cells[at - 1])), 0)


def filled_columns(rows: Sequence[Sequence[Any]]) -> list[list[Any]]:
    return [[cell for cell in column if not is_blank(cell)] for column in zip_longest(*rows)]


def is_stsb(cells: Sequence[Any]) -> bool:
    """Genre, file, year, id, score, two sentences, and in some rows their sources."""
    numeric = [names.as_number(cell) is not None for cell in cells[:7]]
    return len(numeric) == 7 and not numeric[0] and numeric[3:] == [True, True, False, False]


def first_rows(grid: Iterator[Row], options: ReadOptions) -> Iterator[Row]:
    skip = options.skip_rows or 0
    return islice((row for row in grid if row[0] > skip and filled(row[1])), SAMPLE_ROWS)


def named_header(sample: Sequence[Row], options: ReadOptions) -> Row | None:
    """The first row with the usual column names, or with those that the flags give."""
    given = [*(options.prediction_column or []), *(options.reference_column or [])]
    asked = {names.plain_name(name) for name in given if not name.isdigit()}
    last_pair = None
    for number, cells in sample if options.header is not False else ():
        has_asked = asked and asked <= set(map(names.plain_name, cells))
        if filled(cells) > 1 and (has_asked or names.text_columns(cells)):
            # Right below a row that could be a pair, the names may be words of another pair.
            return None if last_pair == number - 1 else (number, cells)
        if sum(not is_blank(cell) for cell in cells) >= max(filled(sample[-1][1]), 2):
            last_pair = number
    return None


def read_grid(
    name: str, path: Path, grid: Callable[[], Iterator[Row]], options: ReadOptions, noun: str
) -> Table:
    """Checks every row's width first, so that nothing is scored from a shifted row."""
    sample = list(first_rows(grid(), options))
    (start, top), has_header = _first_row(name, sample, options)
    below = [cells for number, cells in sample if number >= start]
    commonest = Counter(map(len, below)).most_common(1)[0][0]
    least = 7 if is_stsb(top) else min(commonest, max(map(filled, below)))
    least = filled(top) if has_header else least
    width, titles, empty = least, 0, 0
    for number, cells in grid():
        count = len(cells) if len(cells) < least else max(filled(cells), least)
        if number < start or not filled(cells):
            titles, empty = titles + bool(filled(cells)), empty + (number > start)
        # A workbook's cells cannot shift, and some rows of STS-B name their sources.
        elif count == least or noun == "row" or (count > least and is_stsb(top)):
            width = max(width, count)
        else:
            cause = f"{name}, {noun} {number}: {count} cells where the table has {least}."
            raise ReadError(cause, "--delimiter, --quoting or --skip-rows, or mend the row")

    def rows() -> Iterator[Row]:
        for number, cells in grid():
            if number >= start + has_header and filled(cells[: least if has_header else width]):
                padded = [*cells[:width], *[""] * (width - len(cells))]
                yield number, ["" if cell is None else cell for cell in padded]

    notes = [f"Skipped {titles} {noun}s above the table (--skip-rows)."] * bool(titles)
    notes += [f"Skipped {empty} empty {noun}s."] * bool(empty)
    notes += ["No header: the first row is a pair (--header)."] * (not has_header)
    header = ["" if cell is None else str(cell).strip() for cell in top[:width]] * has_header
    columns = distinct_names(header + [""] * (width - len(header)))
    return Table(name, columns, rows, [path], noun, has_header, notes)


def _first_row(name: str, sample: list[Row], options: ReadOptions) -> tuple[Row, bool]:
    """The table's first row, and whether it is a header."""
    if header := named_header(sample, options):
        return header, True
    several = [row for row in sample if sum(not is_blank(cell) for cell in row[1]) > 1]
    if not sample:
        raise ReadError(f"{name} has no rows.")
    if not several:
        cause = f"{name} has one column, and pairs need two."
        raise ReadError(cause, "--delimiter, or two files of lines with -p and -r")
    first = several[0] if options.skip_rows is None else sample[0]
    below = [cells for number, cells in sample if number > first[0]]
    if options.header or (options.header is None and _is_header(name, first, below)):
        return first, True
    if first is not sample[0] and len(sample[0][1]) >= len(first[1]):
        cause = f"{name} starts with one filled cell: a title, or a pair with an empty text."
        raise ReadError(cause, f"--skip-rows {first[0] - 1} for a title, or 0 for a pair")
    return first, False


def _is_header(name: str, first: Row, below: list[list[Any]]) -> bool:
    number, cells = first[0], [cell for cell in first[1] if not is_blank(cell)]
    columns = filled_columns(below)
    if any(names.holds_numbers([one]) for one in cells if str(one).lower() not in ("no", "n", "y")):
        return False
    if names.usual_names(cells) >= 2 or any(map(names.holds_numbers, columns)):
        return True
    if any(map(names.is_sentence, cells)):
        return False
    above_sentences = sum(bool(one) and all(map(names.is_sentence, one)) for one in columns)
    has_header_below = any(map(names.text_columns, below))
    if above_sentences + len(names.reference_columns(cells)) >= 2 and not has_header_below:
        return True
    listed = ", ".join(map(str, cells[:8]))
    cause = f"{name}: cannot tell whether row {number} ({listed}) names the columns or is a pair."
    raise ReadError(cause, "--header or --no-header, or --skip-rows for a title")
