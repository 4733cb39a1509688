"""Finds the table in a grid of cells: below any title, with or without a header."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from . import names
from .options import ReadOptions
from .table import Row, Table, distinct_names

SAMPLE_ROWS = 60


class Layout(NamedTuple):
    start: int  # the number of the first row of data
    header: list[str] | None
    width: int
    may_be_wider: bool

    def fits(self, cells: Sequence[Any]) -> bool:
        return len(cells) >= self.width and (self.may_be_wider or filled(cells) <= self.width)


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def filled(cells: Sequence[Any]) -> int:
    """The number of cells up to the last that holds something."""
    return next((at for at in range(len(cells), 0, -1) if not is_blank(cells[at - 1])), 0)


def is_stsb(cells: Sequence[Any]) -> bool:
    """Genre, file, year, id, score, two sentences, and in some rows their sources."""
    numeric = [names.as_number(cell) is not None for cell in cells[:7]]
    return len(numeric) == 7 and not numeric[0] and numeric[3:] == [True, True, False, False]


def named_header(sample: Sequence[Row], options: ReadOptions) -> Row | None:
    """The first row that holds the usual column names, or those that the flags give."""
    given = [*(options.prediction_column or []), *(options.reference_column or [])]
    asked = {names.plain_name(name) for name in given if not name.isdigit()}
    widest = Counter(filled(cells) for _, cells in sample).most_common(1)[0][0] if sample else 0
    full_rows = 0
    for number, cells in sample:
        present = {names.plain_name(cell) for cell in cells}
        if filled(cells) > 1 and ((asked and asked <= present) or names.text_columns(cells)):
            return number, cells
        full_rows += filled(cells) >= max(widest, 2)
        if full_rows > 3:  # past a title, these are data
            break
    return None


def find_layout(name: str, grid: Iterator[Row], options: ReadOptions) -> Layout:
    skip = options.skip_rows or 0
    sample = list(islice((row for row in grid if row[0] > skip and filled(row[1])), SAMPLE_ROWS))
    if not sample:
        raise ValueError(f"{name} has no rows.")
    top = named_header(sample, options) if options.header is not False else None
    if top is None:
        several = [row for row in sample if sum(not is_blank(cell) for cell in row[1]) > 1]
        if not several:
            raise ValueError(
                f"{name} has one column, and pairs need two. Set --delimiter, or pass two files of "
                "lines with -p and -r."
            )
        first = several[0] if options.skip_rows is None else sample[0]
        below = [cells for number, cells in sample if number > first[0]]
        if options.header or (options.header is None and _is_header(name, first, below)):
            top = first
        elif first is not sample[0] and len(sample[0][1]) >= len(first[1]):
            raise ValueError(
                f"{name} starts with a row that has one filled cell, a title or a pair with an "
                f"empty text. Pass --skip-rows {first[0] - 1} for a title, or 0 for a pair."
            )
        else:
            if is_stsb(first[1]):
                return Layout(first[0], None, 7, True)
            rows = [first[1], *below]
            commonest = Counter(map(len, rows)).most_common(1)[0][0]
            return Layout(first[0], None, min(commonest, max(map(filled, rows))), False)
    header = ["" if cell is None else str(cell).strip() for cell in top[1][: filled(top[1])]]
    return Layout(top[0] + 1, header, len(header), False)


def _is_header(name: str, first: Row, below: list[list[Any]]) -> bool:
    number, cells = first[0], [cell for cell in first[1] if not is_blank(cell)]
    if names.usual_names(cells) >= 2:
        return True
    if any(names.as_number(cell) is not None for cell in cells) and not all(
        str(cell).casefold() in ("no", "n", "y") or names.as_number(cell) is None for cell in cells
    ):
        return False
    for at, cell in enumerate(first[1]):
        column = [row[at] for row in below if at < len(row)]
        if column and all(names.as_number(value) is not None for value in column):
            return names.as_number(cell) is None
    if any(
        len(str(c).split()) > 3 or str(c).strip()[-1] in ".!?。" or len(str(c)) > 30 for c in cells
    ):
        return False
    raise ValueError(
        f"{name}: cannot tell whether row {number} ({', '.join(map(str, cells))}) names the "
        "columns or is a pair. Pass --header or --no-header."
    )


def table_from_grid(
    name: str,
    grid: Callable[[], Iterator[Row]],
    layout: Layout,
    fingerprint: Callable[[], str],
    noun: str,
) -> Table:
    """Checks every row's width first, so that nothing is scored from a shifted row."""
    width, above, empty = layout.width, [], 0
    for number, cells in grid():
        if not filled(cells):
            empty += number >= layout.start
        elif number < layout.start:
            above.append(number)
        elif layout.fits(cells):
            width = max(width, filled(cells))
        else:
            count = len(cells) if len(cells) < layout.width else filled(cells)
            raise ValueError(
                f"{name}, {noun} {number}: {count} cells where the table has {layout.width}. Mend "
                "the row, or set --delimiter, --quoting or --skip-rows."
            )

    def rows() -> Iterator[Row]:
        for number, cells in grid():
            if number >= layout.start and filled(cells):
                padded = [*cells[:width], *[""] * (width - len(cells))]
                yield number, ["" if cell is None else cell for cell in padded]

    titles = above[:-1] if layout.header else above
    notes = [f"Skipped {len(titles)} {noun}s above the table (--skip-rows)."] if titles else []
    notes += [f"Skipped {empty} empty {noun}s."] if empty else []
    notes += [] if layout.header else ["No header: the first row is a pair (--header)."]
    columns = distinct_names(layout.header or [""] * width)
    return Table(name, columns, rows, fingerprint, noun, layout.header is not None, notes)
