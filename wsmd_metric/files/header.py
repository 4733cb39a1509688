"""Finds a table's first row below any title, and tells whether it names the columns."""

from collections.abc import Sequence
from contextlib import suppress
from statistics import mode
from typing import Any

from . import names
from .cell_values import ends_as_sentence, holds_numbers, is_sentence
from .grid import filled, filled_columns, without_blanks
from .options import ReadOptions
from .table import NumberedCells, ReadError


def find_first_row(
    name: str, sample: list[NumberedCells], options: ReadOptions
) -> tuple[NumberedCells, bool]:
    """Return the table's first row, and whether it is a header."""
    if not sample:
        raise ReadError(f"{name} has no rows.")
    if header := named_header(sample, options):
        return header, True
    of_several_cells = [row for row in sample if len(without_blanks(row[1])) > 1]
    if not of_several_cells:
        cause = f"{name} has one column, and pairs need two."
        raise ReadError(cause, "--delimiter, or two files of lines with -p and -r")
    first = of_several_cells[0] if options.skip_rows is None else sample[0]
    if options.header is not False:
        if options.skip_rows is None and (header := _header_below_narrow_title(name, sample)):
            return header, True
        if options.header or _is_header(name, first, sample):
            return first, True
    (number, cells), (_, top_cells) = first, sample[0]
    if first is not sample[0] and len(top_cells) >= len(cells):
        cause = f"{name} starts with one filled cell: a title, or a pair with an empty text."
        raise ReadError(cause, f"--skip-rows {number - 1} for a title, or 0 for a pair")
    return first, False


def named_header(sample: Sequence[NumberedCells], options: ReadOptions) -> NumberedCells | None:
    """Return the first row with the usual column names, or with those that the flags give."""
    if options.header is False or not sample:
        return None
    given = [*(options.prediction_column or []), *(options.reference_column or [])]
    asked = {names.plain_name(name) for name in given if not name.isdigit()}
    width, last_pair = max(filled(sample[-1][1]), 2), None
    for number, cells in sample:
        has_asked = asked and asked <= set(map(names.plain_name, cells))
        if filled(cells) > 1 and (has_asked or names.names_two_texts(cells)):
            # Right below a row that could be a pair, the names may be words of another pair.
            return None if last_pair == number - 1 else (number, cells)
        if len(without_blanks(cells)) >= width:
            last_pair = number
    return None


def _header_below_narrow_title(name: str, sample: list[NumberedCells]) -> NumberedCells | None:
    """A title may have several cells, as "Exported by | Maria" has, but fewer than the table."""
    width = mode(filled(cells) for _, cells in sample)
    first_wide = next(row for row in sample if filled(row[1]) >= width)
    if first_wide is sample[0] or len(without_blanks(first_wide[1])) < max(width - 1, 2):
        return None
    with suppress(ReadError):
        return first_wide if _is_header(name, first_wide, sample) else None
    return None


def _is_header(name: str, row: NumberedCells, sample: list[NumberedCells]) -> bool:
    """Judge a row without the usual names by how it differs from the rows below it."""
    number, cells = row[0], without_blanks(row[1])
    below = [other for other_number, other in sample if other_number > number]
    columns = filled_columns(below)
    if list(map(str, cells)) == list(
        map(str, range(max(len(cells), 2)))
    ):  # as pandas names columns
        return not all(map(holds_numbers, columns))
    if any(holds_numbers([cell]) for cell in cells if str(cell).lower() not in ("no", "n", "y")):
        return False
    if names.count_usual(cells) >= 2 or _names_a_column_of_numbers(row[1], columns):
        return True
    if any(map(is_sentence, cells)):
        return _are_long_names(cells, columns, has_title=row is not sample[0])
    above_sentences = sum(bool(column) and all(map(is_sentence, column)) for column in columns)
    has_header_below = any(map(names.names_two_texts, below))
    if above_sentences + len(names.reference_columns(cells)) >= 2 and not has_header_below:
        return True
    listed = ", ".join(map(str, cells[:8]))
    cause = f"{name}: cannot tell whether row {number} ({listed}) names the columns or is a pair."
    raise ReadError(cause, "--header or --no-header, or --skip-rows for a title")


def _names_a_column_of_numbers(cells: list[Any], columns: list[list[Any]]) -> bool:
    """A row of sentences above bare numbers is a pair like the others."""
    return any(map(holds_numbers, columns)) and sum(map(ends_as_sentence, cells)) * 2 < len(cells)


def _are_long_names(cells: list[Any], columns: list[list[Any]], has_title: bool) -> bool:
    """Names such as "Answer that the team expects" lack the full stop that the texts have."""
    texts = [cell for column in columns for cell in column]
    differs = not any(map(ends_as_sentence, cells)) and all(map(ends_as_sentence, texts))
    leanings = [names.leaning(cell) for cell in cells]
    return bool(texts) and differs and (has_title or min(leanings) < 0 < max(leanings))
