"""A sheet's merged cells, which a workbook stores in their first row and column only."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import Any, NamedTuple
from xml.etree.ElementTree import iterparse

from .grid import is_blank, without_blanks
from .table import NumberedCells


class _Range(NamedTuple):
    columns: range  # from 0
    last_row: int


class MergedCells:
    """Gives a cell that is merged downward its value in each of its rows, and drops merged titles.

    Attributes:
        titles: The numbers of the rows that were dropped as titles, once the rows have been read.
        spanning: For each column with a cell that is merged downward, a row that it reached.
    """

    def __init__(self, sheet: Any) -> None:
        from openpyxl.utils.cell import range_boundaries

        self.titles: set[int] = set()
        self.spanning: dict[int, int] = {}
        self._starting: dict[int, list[_Range]] = defaultdict(list)
        # openpyxl reads merged ranges only if it loads a whole workbook into memory.
        with sheet._get_source() as source:
            for _, element in iterparse(source):
                if element.tag.endswith("}mergeCell"):
                    left, top, right, bottom = range_boundaries(element.attrib["ref"])
                    self._starting[top].append(_Range(range(left - 1, right), bottom))
                element.clear()

    def unmerged(self, rows: Iterable[NumberedCells]) -> Iterator[NumberedCells]:
        """Yield the rows as they look."""
        carried: dict[int, tuple[Any, int]] = {}  # by column: a value, and its last row
        is_first = True
        for before, (number, cells), after in _with_neighbours(rows):
            starting, own = self._starting.get(number, []), without_blanks(cells)
            is_title = self._is_title(starting, cells, before, after)
            carried = {at: held for at, held in carried.items() if held[1] >= number}
            cells = [*cells, *[None] * (max(carried, default=0) + 1 - len(cells))]
            for at, (value, _) in carried.items():
                cells[at] = value
            for columns, last_row in starting:
                if columns.start < len(cells) and not (is_title and len(columns) > 1):
                    carried[columns.start] = cells[columns.start], last_row
            if is_title:
                self.titles.add(number)
            elif own or not carried:  # a row that only goes on from above is no new row
                if is_first and len(without_blanks(cells)) > 1:
                    cells, is_first = _spread(cells, starting), False
                elif not is_first:
                    begun = {merged.columns.start for merged in starting}
                    self.spanning |= dict.fromkeys(
                        carried.keys() - begun - self.spanning.keys(), number
                    )
                yield number, cells

    @staticmethod
    def _is_title(
        starting: list[_Range], cells: list[Any], before: list[Any], after: list[Any]
    ) -> bool:
        """All its cells are merged, and one spans cells that a row beside it fills one by one."""
        firsts = {merged.columns.start for merged in starting}
        filled = {at for at, cell in enumerate(cells) if not is_blank(cell)}
        beside = [after] if len(filled) > 1 else [before, after]
        return filled <= firsts and any(
            len(without_blanks(row[merged.columns.start : merged.columns.stop])) > 1
            for merged in starting
            for row in beside
            if merged.columns.start in filled
        )


def _spread(header: list[Any], starting: list[_Range]) -> list[Any]:
    """A name that is merged across columns, as "contexts" may be, names each of them."""
    cells = [
        *header,
        *[None] * (max((one.columns.stop for one in starting), default=0) - len(header)),
    ]
    for columns, _ in starting:
        cells[columns.start : columns.stop] = [cells[columns.start]] * len(columns)
    return cells


def _with_neighbours(
    rows: Iterable[NumberedCells],
) -> Iterator[tuple[list[Any], NumberedCells, list[Any]]]:
    """Yield each row between the cells of the rows before and after it."""
    before: list[Any] = []
    for row, following in pairwise(chain(rows, [(0, [])])):
        yield before, row, following[1]
        before = row[1]
