"""A visitor's file: its limits, and a first look from which to pick the sheet and the columns."""

import zipfile
from contextlib import ExitStack, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ..explain.html import table_html
from ..explain.terminal import Table
from ..files.answers import AnswerColumns, answer_columns
from ..files.columns import Roles
from ..files.excel import sheets_of, unpacked_bytes
from ..files.names import names_two_texts
from ..files.options import ReadOptions
from ..files.sources import open_table
from ..files.table import ReadError

MAX_FILE_BYTES = 1 << 20
_MAX_UNPACKED_BYTES = 8 << 20
_SHOWN_ROWS, _SHOWN_COLUMNS, _SHOWN_CHARACTERS = 5, 12, 80


class Preview(NamedTuple):
    html: str
    has_header: bool | None  # None where the format names its columns
    columns: list[str]
    prediction: str | None
    references: list[str]
    sources: list[str]
    question: str | None


def check_size(upload: Path) -> None:
    if upload.stat().st_size > MAX_FILE_BYTES:
        raise ValueError(f"The file is over this page's limit of {MAX_FILE_BYTES >> 20} MB.")
    with upload.open("rb") as file:
        if file.read(4).startswith((b"\x1f\x8b", b"PAR1")):
            raise ValueError("This page takes CSV, TSV, JSON Lines and Excel, without compression.")
    if zipfile.is_zipfile(upload) and unpacked_bytes(upload) > _MAX_UNPACKED_BYTES:
        raise ValueError(f"The workbook unpacks to over {_MAX_UNPACKED_BYTES >> 20} MB.")


def sheets(upload: Path) -> tuple[list[str], str | None]:
    """Return the sheets' names, and the one most like a table of pairs."""
    check_size(upload)
    if not zipfile.is_zipfile(upload):
        return [], None

    def likeness(sheet: str) -> tuple[bool, bool, int]:
        """Notes are a table too, but without the usual names, and shorter."""
        with suppress(ReadError), ExitStack() as stack:
            table = open_table(upload, ReadOptions(sheet=sheet, header=True), stack, systems=False)
            rows = len(table.sample_to_score())
            found = preview(upload, ReadOptions(sheet=sheet))
            has_usual_names = names_two_texts(table.columns) or bool(found.sources)
            return has_usual_names, found.prediction is not None, rows
        return False, False, 0

    names = list(sheets_of(upload, upload.name))
    return names, max(names, key=likeness, default=None)


def preview(upload: Path, options: ReadOptions) -> Preview:
    """Show the first rows. One in doubt is the header, for the visitor to confirm."""
    check_size(upload)
    with ExitStack() as stack:
        try:
            table = open_table(upload, options, stack, systems=False)
        except ReadError as error:
            if "--header" not in error.flags:
                raise
            return preview(upload, replace(options, header=True))
        table.sample_to_score()
        names, found = table.columns, AnswerColumns(Roles([], [], None), [], [])
        with suppress(ReadError):
            found = answer_columns(table, options)
        roles = found.roles
        rows = [names, *(cells for _, cells in islice(table.rows(), _SHOWN_ROWS))]
    top, *shown = ([_shortened(str(cell)) for cell in row[:_SHOWN_COLUMNS]] for row in rows)
    html = table_html(Table("The first rows", top, shown))
    return Preview(
        html=html,
        has_header=table.has_header if table.lists_as_text else None,
        columns=names,
        prediction=names[roles.predictions[0]] if roles.predictions else None,
        references=[names[at] for at in found.references],
        sources=[names[at] for at in found.sources],
        question=None if roles.question is None else names[roles.question],
    )


def _shortened(text: str) -> str:
    return text if len(text) <= _SHOWN_CHARACTERS else text[: _SHOWN_CHARACTERS - 1] + "…"
