"""A table read as pairs of texts: the one reader behind every command."""

import ast
import json
import math
import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .. import inputs
from .columns import Roles, choose_columns, find_column
from .grid import is_blank
from .names import as_number
from .options import ReadOptions
from .sources import open_table
from .table import MAX_ROW_CHARACTERS, ErrorCell, ReadError, Table, row_too_long

_STRING = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_BYTES = re.compile(f"b(?:{_STRING})")
# As JSON, Python and NumPy write a list of texts.
_LIST = re.compile(rf"\[\s*(?:(?:{_STRING}|null|None)(?:,\s*|\s+|(?=\])))+\]")


class Pair(NamedTuple):
    number: int
    cells: list[Any]
    predictions: list[str]  # one, or one for each system
    references: list[str]


class Pairs:
    """Every row is checked when this is made, so a bad one stops a job before any scoring."""

    def __init__(self, table: Table, roles: Roles) -> None:
        self.table, self.roles = table, roles
        texts = (row[at] for row in table.sample() for at in roles.predictions + roles.references)
        filled = [str(text).strip() for text in texts if not is_blank(text)]
        self._has_literals = bool(filled) and all(map(_BYTES.fullmatch, filled))
        named = [", ".join(table.columns[at] for at in columns[:30]) for columns in roles[:2]]
        label = "" if roles.label is None else f"; labels: {table.columns[roles.label]}"
        decoded = ["The texts are Python bytes literals, and are decoded."] * self._has_literals
        chosen = f"Predictions: {named[0]}; references: {named[1]}{label}."
        self.notes = [*table.notes, *decoded, chosen]
        self.count = sum(1 for _ in self)

    def __iter__(self) -> Iterator[Pair]:
        for number, cells in self.table.rows():
            if sum(len(one) for one in cells if isinstance(one, str | bytes)) > MAX_ROW_CHARACTERS:
                raise row_too_long(self.table.name, f"{self.table.noun} {number}")
            predictions = [self._text(cells[at], number, at) for at in self.roles.predictions]
            # Beside a prediction that is a list written out, such a reference is one text too.
            unpack = self.table.lists_as_text and not _LIST.fullmatch(predictions[0])
            found = [(one, at) for at in self.roles.references for one in _items(cells[at], unpack)]
            if not found:
                where = self._place(number, self.roles.references[0])
                raise ReadError(f"{where} is an empty list; each row needs at least one reference.")
            found = [(cell, at) for cell, at in found if not is_blank(cell)] or found[:1]
            references = [self._text(one, number, at) for one, at in found]
            yield Pair(number, cells, predictions, references)

    def _text(self, cell: Any, number: int, column: int) -> str:
        where = self._place(number, column)
        if isinstance(cell, ErrorCell):
            raise ReadError(f"{where} holds the error {cell}, in cell {cell.place}.")
        try:
            if self._has_literals and _BYTES.fullmatch(str(cell).strip()):
                cell = ast.literal_eval(str(cell).strip())
            cell = cell.decode() if isinstance(cell, bytes) else cell
        except (SyntaxError, ValueError) as error:
            raise ReadError(f"{where} holds bytes that are not UTF-8 text: {error}") from None
        # Spreadsheets store the text 42 as a number.
        is_number = isinstance(cell, int | float) and math.isfinite(cell)
        return inputs.as_text(str(cell) if is_number else cell, where)

    def _place(self, number: int, column: int) -> str:
        return f"{self.table.name}, {self.table.noun} {number}, {self.table.columns[column]},"

    def labels(self) -> np.ndarray:
        column = self.roles.label
        if column is None:
            cause = f"Found no labels in {self.table.name}. {self.table.listed_columns()}"
            raise ReadError(cause, "--label-column")
        values = array("d")
        for number, cells in self.table.rows():
            if (value := as_number(cells[column])) is None:
                cause = f"{self._place(number, column)} is {str(cells[column])[:60]!r}, and a label"
                raise ReadError(f"{cause} must be a number, true or false, or yes or no.")
            values.append(value)
        return inputs.as_labels(values)

    def column(self, name: str, rows: Iterable[Pair] | None = None) -> list[Any]:
        at = find_column(self.table, name)
        return [row.cells[at] for row in rows or self]

    def texts(self) -> tuple[list[str], list[str]]:
        """The two sides as lists, for work that takes one reference a row."""
        pairs = list(self)
        for pair in pairs:
            if len(pair.references) > 1:
                where = f"{self.table.name}, {self.table.noun} {pair.number},"
                cause = f"{where} has several references; this takes one."
                raise ReadError(cause, "--reference-column")
        return [pair.predictions[0] for pair in pairs], [pair.references[0] for pair in pairs]


def _items(cell: Any, unpack: bool) -> list[Any]:
    if unpack and isinstance(cell, str) and _LIST.fullmatch(cell):
        with suppress(ValueError):
            return json.loads(cell)
        with suppress(SyntaxError, ValueError):
            return [ast.literal_eval(one) for one in re.findall(_STRING, cell)]
    return cell if isinstance(cell, list) else [cell]


@contextmanager
def open_pairs(
    path: Path | None,
    options: ReadOptions | None = None,
    *,
    systems: bool = False,
    beside: Sequence[str] = (),
) -> Iterator[Pairs]:
    """`path` is a file, `-` for standard input, or `None` where `options` name the source.

    The columns that `beside` names are never guessed to be texts.
    """
    options = options or ReadOptions()
    if not systems and len(options.predictions or options.prediction_column or []) > 1:
        raise ValueError("This takes one set of predictions. For several, use wsmd compare.")
    with ExitStack() as stack:
        table = open_table(path, options, stack, systems)
        yield Pairs(table, choose_columns(table, options, systems, beside))
