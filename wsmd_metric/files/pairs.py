"""A table read as pairs of texts: the one reader behind every command."""

import ast
import math
import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..inputs import chats, validation
from ..inputs.rows import IN_PASSAGES, Against, Row, spoken, with_chat
from ..inputs.sources import QUOTED, passages_of, written_out
from ..plumbing.notices import ROWS_NAMED, name_rows
from .cell_values import as_number
from .columns import Roles, choose_columns, find_column, with_expected, with_question
from .grid import is_blank
from .names import DEEPEVAL_ANSWER, matching
from .options import ReadOptions
from .sources import open_table
from .table import MAX_ROW_CHARACTERS, ErrorCell, ReadError, Table, row_too_long

_BYTES = re.compile(f"b(?:{QUOTED})")
# As JSON, Python and NumPy write a list of texts.
_LIST = re.compile(rf"\[\s*(?:(?:{QUOTED}|null|None)(?:,\s*|\s+|(?=\])))+\]")


class FileRow(NamedTuple):
    """A row of a file, with what it holds to score."""

    number: int  # as the user's editor shows it
    cells: list[Any]
    rows: list[Row]  # one, or one for each system

    @property
    def row(self) -> Row:
        """The only one, where the file has no systems."""
        return self.rows[0]


class Pairs:
    """Every row is checked when this is made, so a bad one stops a job before any scoring."""

    def __init__(
        self,
        table: Table,
        roles: Roles,
        against: Against = Against.REFERENCES,
        takes_chats: bool = False,
    ) -> None:
        self.table, self.roles, self.against = table, roles, against
        self._has_sources = against is Against.PASSAGES
        self._takes_chats = takes_chats or self._has_sources
        self._is_deepevals = table.lists_as_text and matching(DEEPEVAL_ANSWER, table.columns)
        texts = (row[at] for row in table.sample() for at in roles.predictions + roles.references)
        filled = [str(text).strip() for text in texts if not is_blank(text)]
        self._has_literals = bool(filled) and all(map(_BYTES.fullmatch, filled))
        self.count, blank_count, blank_rows = 0, 0, []
        for pair in self:
            self.count += 1
            if all(map(is_blank, [*(row.prediction for row in pair.rows), *pair.row.others])):
                blank_count += 1
                if blank_count <= ROWS_NAMED:
                    blank_rows.append(pair.number)
        self._refuse_a_merged_answer()
        self.notes = list(table.notes)
        if self._has_literals:
            self.notes.append("The texts are Python bytes literals, and are decoded.")
        if blank_count:
            self.notes.append(
                f"{name_rows(blank_rows, blank_count, table.noun)} without any text to compare, "
                "as a row of totals is. Such a row fails a gate: remove it."
            )
        if set(roles.predictions) & set(roles.references):
            self.notes.append("One column is both prediction and reference, so it matches itself.")
        self.notes.append(self._note_on_columns())

    def __iter__(self) -> Iterator[FileRow]:
        for number, cells in self.table.rows():
            size = sum(len(cell) for cell in cells if isinstance(cell, str | bytes))
            if size > MAX_ROW_CHARACTERS:
                raise row_too_long(self.table.name, f"{self.table.noun} {number}")
            predictions = [self._prediction(cells[at], number, at) for at in self.roles.predictions]
            if self._has_sources:
                others = self._passages(cells, number)
            else:
                others = self._references(cells, number, predictions[0])
            question = self._optional(cells, number, self.roles.question, "user")
            expected = self._optional(cells, number, self.roles.expected, "assistant")
            rows = [Row.of(one, others, self.against, question) for one in predictions]
            rows = [row._replace(expected=expected) for row in rows]
            if self._takes_chats:
                placed = zip(rows, self.roles.predictions, strict=True)
                rows = [with_chat(row, cells[at], self._place(number, at)) for row, at in placed]
            yield FileRow(number, cells, rows)

    def references_in(self, row: FileRow) -> list[str]:
        """Return the references in a row, which another reading of the table may have given."""
        return self._references(row.cells, row.number, row.row.prediction)

    def _refuse_a_merged_answer(self) -> None:
        """Read row by row, such an answer would be held against one passage at a time."""
        for column in self.roles.predictions if self._has_sources else ():
            if number := self.table.merged_down.get(column):
                raise ReadError(
                    f"{self._place(number, column)} is merged with the cell above it. Give each "
                    "answer one row, with its passages in one cell or in columns side by side."
                )

    def _prediction(self, cell: Any, number: int, column: int) -> str:
        return self._text(spoken(cell, "assistant") if self._takes_chats else cell, number, column)

    def _references(self, cells: list[Any], number: int, prediction: str) -> list[str]:
        # Beside a prediction that is a list written out, such a reference is one text too.
        unpack = self.table.lists_as_text and not _LIST.fullmatch(prediction.strip())
        found = [(item, at) for at in self.roles.references for item in _items(cells[at], unpack)]
        if not found and not self._takes_chats:
            where = self._place(number, self.roles.references[0])
            raise ReadError(f"{where} is an empty list; each row needs at least one reference.")
        filled = [(item, column) for item, column in found if not is_blank(item)]
        return [self._text(item, number, column) for item, column in filled or found[:1]]

    def _passages(self, cells: list[Any], number: int) -> list[str]:
        """A blank passage keeps its place, since evidence names a passage by its index."""
        return [
            self._text(passage, number, column)
            for column in self.roles.references
            for passage in passages_of(self._unjoined(cells[column]))
        ]

    def _unjoined(self, cell: Any) -> Any:
        """DeepEval's CSV files have bars between the passages."""
        is_joined = self._is_deepevals and isinstance(cell, str) and written_out(cell) is cell
        return re.split(r"(?<=\S)\|(?=\S)(?<!-\|)", cell) if is_joined else cell

    def _optional(self, cells: list[Any], number: int, column: int | None, role: str) -> str | None:
        """Of several texts in the cell, the first counts."""
        if column is None:
            return None
        cell, *_ = _items(spoken(cells[column], role), unpack=True) or [""]
        return self._text(chats.text_of(cell), number, column).strip() or None

    def _note_on_columns(self) -> str:
        columns, roles = self.table.columns, self.roles
        predictions = ", ".join(columns[at] for at in roles.predictions[:30])
        references = ", ".join(columns[at] for at in roles.references[:30])
        note = f"Predictions: {predictions}; {self.against.value}: {references}"
        further = {"questions": roles.question, "expected": roles.expected, "labels": roles.label}
        note += "".join(
            f"; {name}: {columns[at]}" for name, at in further.items() if at is not None
        )
        if roles.by_order:
            note += ". Column order decided which is which (--prediction-column)"
        return f"{note}."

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
        if cell is None:
            raise ReadError(f"{where} is null, not a text.")
        # Spreadsheets store the text 42 as a number.
        is_number = isinstance(cell, int | float) and math.isfinite(cell)
        is_source = self._has_sources and column in self.roles.references
        advice = IN_PASSAGES if is_source else ""
        return validation.as_text(str(cell) if is_number else cell, where, advice)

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
        return validation.as_labels(values)

    def column(self, name: str, rows: Iterable[FileRow] | None = None) -> list[Any]:
        at = find_column(self.table, name)
        return [row.cells[at] for row in rows or self]

    def texts(self) -> tuple[list[str], list[str]]:
        """Return the two sides as lists, for work that takes one reference a row."""
        pairs = list(self)
        for pair in pairs:
            if len(pair.row.others) > 1:
                where = f"{self.table.name}, {self.table.noun} {pair.number},"
                cause = f"{where} has several references; this takes one."
                raise ReadError(cause, "--reference-column")
        return [pair.row.prediction for pair in pairs], [pair.row.others[0] for pair in pairs]


def _items(cell: Any, unpack: bool) -> list[Any]:
    """Return the texts in a cell. With `unpack`, a list may be written out as text."""
    if unpack and isinstance(cell, str) and _LIST.fullmatch(cell.strip(" ")):
        cell = written_out(cell)
    return cell if isinstance(cell, list) else [cell]


@contextmanager
def open_pairs(
    path: Path | None,
    options: ReadOptions | None = None,
    *,
    systems: bool = False,
    beside: Sequence[str] = (),
    against: Against = Against.REFERENCES,
    questions: bool = False,
    expected: bool = False,
) -> Iterator[Pairs]:
    """Open and check a file of pairs.

    Args:
        path: A file, `-` for standard input, or `None` where `options` name the input.
        options: The flags that the user gave.
        systems: Whether there may be a column of predictions for each of several systems.
        beside: Names of columns that are never taken for texts.
        against: Whether the other texts are references, or the passages of a source.
        questions: Whether to look for a column of questions.
        expected: Whether to look for one of expected answers, beside the passages.

    Yields:
        The pairs, which can be read again and again until the block ends.
    """
    options = options or ReadOptions()
    if not systems and len(options.predictions or options.prediction_column or []) > 1:
        raise ValueError("This takes one set of predictions. For several, use wsmd compare.")
    if options.expected_column and not expected:
        raise ValueError(
            "--expected-column has no effect unless answers are checked against sources."
        )
    with ExitStack() as stack:
        table = open_table(path, options, stack, systems)
        roles = choose_columns(table, options, systems, beside, against)
        if questions or options.question_column:
            roles = with_question(roles, table, options)
        yield Pairs(table, with_expected(roles, table, options) if expected else roles, against)
