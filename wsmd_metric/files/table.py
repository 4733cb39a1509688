"""What every source of rows becomes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

MAX_ROW_CHARACTERS = 1_000_000
SAMPLE_ROWS = 60
FORMATS_IN_WORDS = "Give the texts as CSV, TSV, JSON Lines or an Excel workbook (.xlsx)."

NumberedCells = tuple[int, list[Any]]  # its number as the user's editor shows it, and its cells


class ReadError(ValueError):
    """`cause` suits any front end. `flags` are what settles it on the command line."""

    def __init__(self, cause: str, flags: str = "") -> None:
        super().__init__(f"{cause} Pass {flags}." if flags else cause)
        self.cause, self.flags = cause, flags


@dataclass
class ErrorCell:
    value: str  # such as #N/A
    place: str

    def __str__(self) -> str:
        return self.value


@dataclass
class Table:
    name: str
    columns: list[str]
    rows: Callable[[], Iterator[NumberedCells]]  # from the start at each call, in constant memory
    origin: list[Path] | str  # its files, or a data set's own fingerprint
    noun: str = "line"
    has_header: bool = True
    notes: list[str] = field(default_factory=list)  # each guess that was made in reading
    types: Any = None  # a pyarrow schema, where the source has one
    for_excel: bool = False  # a workbook, or text with a byte order mark
    lists_as_text: bool = True  # whether a list can only be written out in a cell
    # Once the rows are read: for each column with a cell that is merged downward, one such row.
    merged_down: dict[int, int] = field(default_factory=dict)

    def sample(self) -> list[list[Any]]:
        return [cells for _, cells in islice(self.rows(), SAMPLE_ROWS)]

    def sample_to_score(self) -> list[list[Any]]:
        """Return the first rows, and refuse a table that has none."""
        if not (sample := self.sample()):
            lacking = "a header, but no rows" if self.columns else "no rows"
            raise ReadError(f"{self.name} has {lacking} to score.")
        return sample

    def listed_columns(self) -> str:
        return f"It has: {', '.join(self.columns[:30])}{', ...' * (len(self.columns) > 30)}."


def distinct_names(names: Iterable[str]) -> list[str]:
    """Turn a blank name into `column_3`, and a repeated one into `name_2`."""
    taken: dict[str, int] = {}  # with the last number that a repeat got
    for number, name in enumerate(names, start=1):
        name = base = name or f"column_{number}"
        while name in taken:
            taken[base] += 1
            name = f"{base}_{taken[base]}"
        taken[name] = 1
    return list(taken)


def row_too_long(name: str, where: str) -> ReadError:
    return ReadError(f"{name}, {where}: over the limit of {MAX_ROW_CHARACTERS:,} characters a row.")
