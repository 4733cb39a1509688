"""A table read as pairs of texts: the one reader behind every command."""

import ast
import math
import re
from array import array
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .. import inputs
from .columns import Roles, choose_columns
from .grid import SAMPLE_ROWS, is_blank
from .names import as_number
from .options import ReadOptions
from .sources import open_table
from .table import MAX_ROW_CHARACTERS, Table, row_too_long

_BYTES_LITERAL = re.compile(r"""b('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")""")


class Pair(NamedTuple):
    number: int
    cells: list[Any]
    predictions: list[str]  # one, or one for each system
    references: list[str]


class Pairs:
    """Every row is checked when this is made, so a bad one stops a job before any scoring."""

    def __init__(self, table: Table, roles: Roles) -> None:
        self.table, self.roles = table, roles
        self.notes = list(table.notes)
        sample = [cells for _, cells in islice(table.rows(), SAMPLE_ROWS)]
        texts = [cells[at] for cells in sample for at in roles.predictions + roles.references]
        filled = [str(text).strip() for text in texts if not is_blank(text)]
        self._has_literals = bool(filled) and all(map(_BYTES_LITERAL.fullmatch, filled))
        self.notes += ["The texts are Python bytes literals, and are decoded."] * self._has_literals
        self.notes += [self._describe_roles()]
        self.count = sum(1 for _ in self)

    def _describe_roles(self) -> str:
        def named(columns: list[int]) -> str:
            return ", ".join(self.table.columns[at] for at in columns)

        label = "" if self.roles.label is None else f"; labels: {named([self.roles.label])}"
        return (
            f"Predictions: {named(self.roles.predictions)}; "
            f"references: {named(self.roles.references)}{label}."
        )

    def __iter__(self) -> Iterator[Pair]:
        for number, cells in self.table.rows():
            if (
                sum(len(cell) for cell in cells if isinstance(cell, str | bytes))
                > MAX_ROW_CHARACTERS
            ):
                raise row_too_long(self.table.name, f"{self.table.noun} {number}")
            predictions = [self._text(cells[at], number, at) for at in self.roles.predictions]
            yield Pair(number, cells, predictions, self._references(cells, number))

    def _references(self, cells: list[Any], number: int) -> list[str]:
        """Of several references, blank ones are gaps and not texts."""
        found = [
            (cell, at)
            for at in self.roles.references
            for cell in (cells[at] if isinstance(cells[at], list) else [cells[at]])
        ]
        if not found:
            where = self._place(number, self.roles.references[0])
            raise ValueError(f"{where} is an empty list; each row needs at least one reference.")
        found = [(cell, at) for cell, at in found if not is_blank(cell)] or found[:1]
        return [self._text(cell, number, at) for cell, at in found]

    def _text(self, cell: Any, number: int, column: int) -> str:
        where = self._place(number, column)
        if isinstance(cell, bytes) or (
            self._has_literals and _BYTES_LITERAL.fullmatch(str(cell).strip())
        ):
            try:
                cell = (
                    cell if isinstance(cell, bytes) else ast.literal_eval(cell.strip())
                ).decode()
            except (SyntaxError, ValueError) as error:
                raise ValueError(f"{where} holds bytes that are not UTF-8 text: {error}") from None
        elif isinstance(cell, int | float) and math.isfinite(cell):
            cell = str(cell)  # a spreadsheet stores the text 42 as a number
        return inputs.as_text(cell, where)

    def _place(self, number: int, column: int) -> str:
        return f"{self.table.name}, {self.table.noun} {number}, {self.table.columns[column]},"

    def labels(self) -> np.ndarray:
        column = self.roles.label
        if column is None:
            raise ValueError(
                f"Found no labels in {self.table.name}. Name their column with --label-column. It "
                f"has: {', '.join(self.table.columns)}."
            )
        values = array("d")
        for number, cells in self.table.rows():
            value = as_number(cells[column])
            if value is None:
                raise ValueError(
                    f"{self._place(number, column)} is {repr(cells[column])[:60]}, and a label "
                    "must be a number, true or false, or yes or no."
                )
            values.append(value)
        return inputs.as_labels(values)

    def texts(self) -> tuple[list[str], list[str]]:
        """The two sides as lists, for work that takes one reference a row."""
        pairs = list(self)
        for pair in pairs:
            if len(pair.references) > 1:
                raise ValueError(
                    f"{self.table.name}, {self.table.noun} {pair.number}, has several references, "
                    "and this takes one. Choose it with --reference-column."
                )
        return [pair.predictions[0] for pair in pairs], [pair.references[0] for pair in pairs]


@contextmanager
def open_pairs(
    path: Path | None, options: ReadOptions | None = None, *, systems: bool = False
) -> Iterator[Pairs]:
    """`path` is a file, `-` for standard input, or `None` where `options` name the source."""
    options = options or ReadOptions()
    if (
        not systems
        and max(len(options.predictions or []), len(options.prediction_column or [])) > 1
    ):
        raise ValueError("This takes one set of predictions. For several, use wsmd compare.")
    with ExitStack() as stack:
        table = open_table(path, options, stack, systems)
        yield Pairs(table, choose_columns(table, options, systems))
