"""A visitor's file: its limits, and a first look from which to pick the sheet and the columns."""

import zipfile
from contextlib import ExitStack, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ..explain.html import table_html
from ..explain.terminal import Table
from ..files.columns import Roles, choose_columns, with_question
from ..files.excel import sheets_of, unpacked_bytes
from ..files.names import PASSAGES_BY_NAME, names_two_texts, text_columns
from ..files.options import ReadOptions
from ..files.sources import open_table
from ..files.table import ReadError
from ..inputs.rows import Against

MAX_FILE_BYTES = 1 << 20
_MAX_UNPACKED_BYTES = 8 << 20
_SHOWN_ROWS, _SHOWN_COLUMNS, _SHOWN_CHARACTERS = 5, 12, 80


class Preview(NamedTuple):
    html: str
    has_header: bool | None  # None where the format names its columns
    columns: list[str]
    prediction: str | None
    references: list[str]
    question: str | None
    has_passages: bool  # whether the other texts are named like a source


def check_size(upload: Path) -> None:
    if upload.stat().st_size > MAX_FILE_BYTES:
        raise ValueError(f"The file is over the limit of {MAX_FILE_BYTES >> 20} MB.")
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
            has_pairs = preview(upload, ReadOptions(sheet=sheet)).prediction is not None
            return names_two_texts(table.columns), has_pairs, rows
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
        names, roles, against = table.columns, *_likely_roles(table, options)
        rows = [names, *(cells for _, cells in islice(table.rows(), _SHOWN_ROWS))]
    top, *shown = ([_shortened(str(cell)) for cell in row[:_SHOWN_COLUMNS]] for row in rows)
    html = table_html(Table("The first rows", top, shown))
    return Preview(
        html=html,
        has_header=table.has_header if table.lists_as_text else None,
        columns=names,
        prediction=names[roles.predictions[0]] if roles.predictions else None,
        references=[names[at] for at in roles.references],
        question=None if roles.question is None else names[roles.question],
        has_passages=against is Against.PASSAGES,
    )


def _likely_roles(table: Any, options: ReadOptions) -> tuple[Roles, Against]:
    """Offer answers and passages if the names say so, and else predictions and references."""
    has_passages = text_columns(table.columns, [PASSAGES_BY_NAME])
    against = Against.PASSAGES if has_passages else Against.REFERENCES
    with suppress(ReadError):
        roles = choose_columns(table, options, systems=False, beside=(), against=against)
        return with_question(roles, table, options), against
    return Roles([], [], None), Against.REFERENCES


def _shortened(text: str) -> str:
    return text if len(text) <= _SHOWN_CHARACTERS else text[: _SHOWN_CHARACTERS - 1] + "…"
