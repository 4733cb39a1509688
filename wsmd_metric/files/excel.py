"""Excel workbooks."""

import datetime
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from ..plumbing.notices import counted
from .grid import filled
from .layout import read_grid
from .merged_cells import MergedCells
from .options import ReadOptions
from .table import FORMATS_IN_WORDS, SAMPLE_ROWS, ErrorCell, NumberedCells, ReadError, Table

_MAX_UNPACKED_MB = 256  # a workbook's texts are held in memory together
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, OSError, SyntaxError)


def read_excel(path: Path, name: str, options: ReadOptions) -> Table:
    sheets = sheets_of(path, name)
    tables = [title for title, has_table in sheets.items() if has_table]
    sheet = options.sheet or next(iter(tables or sheets), "")
    if sheet not in sheets or (len(tables) > 1 and not options.sheet):
        raise ReadError(f"{name} has the sheets {', '.join(sheets)}.", "--sheet with one of them")
    with _workbook(path, name, computed=False) as book:
        merged = MergedCells(book[sheet])
    table = read_grid(name, path, lambda: merged.unmerged(_rows(path, name, sheet)), options, "row")
    if merged.titles:
        table.notes.append(f"Skipped {counted(len(merged.titles), 'row')} with a merged title.")
    if len(sheets) > 1:
        table.notes.insert(0, f"Sheet {sheet!r} (--sheet).")
    table.for_excel, table.merged_down = True, merged.spanning
    return table


def unpacked_bytes(path: Path) -> int:
    with zipfile.ZipFile(path) as archive:
        return sum(part.file_size for part in archive.infolist())


def sheets_of(path: Path, name: str) -> dict[str, bool]:
    """Tell for each sheet whether it has a row of several cells."""
    with _workbook(path, name, computed=False) as book:
        return {
            sheet.title: any(filled(cells) > 1 for cells in islice(sheet.values, SAMPLE_ROWS))
            for sheet in book.worksheets
        }


@contextmanager
def _workbook(path: Path, name: str, computed: bool) -> Iterator[Any]:
    from openpyxl import load_workbook

    try:
        if unpacked_bytes(path) > _MAX_UNPACKED_MB << 20:
            raise ReadError(f"{name} unpacks to over {_MAX_UNPACKED_MB} MB. Save it as CSV.")
        with (
            path.open("rb") as file,
            closing(load_workbook(file, True, data_only=computed)) as book,
        ):
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # some programs state too few rows
            yield book
    except _DAMAGE as error:
        raise ReadError(
            f"{name} is damaged, or is not an Excel workbook: {error}. {FORMATS_IN_WORDS}"
        ) from None


def _rows(path: Path, name: str, sheet: str) -> Iterator[NumberedCells]:
    with _workbook(path, name, True) as results, _workbook(path, name, False) as written:
        both = zip(results[sheet].rows, written[sheet].values, strict=True)
        for number, (cells, sources) in enumerate(both, start=1):
            yield number, [*map(_value, cells, sources), *[None] * (2 - len(cells))]


def _value(cell: Any, source: Any) -> Any:
    """Return what a cell shows. `source` is what was typed into it, such as a formula."""
    from openpyxl.utils.escape import unescape

    value = cell.value
    if cell.data_type == "e":
        return ErrorCell(value, cell.coordinate)
    if value is None:  # libraries save a text that starts with "=" as a formula without a result
        return source if cell.data_type == "n" else ""
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, datetime.timedelta):
        return _as_duration(value)
    if cell.data_type == "n" and _is_percentage(cell.number_format):
        return f"{100 * value:.12g}%"
    return unescape(value) if isinstance(value, str) else value


def _is_percentage(number_format: str) -> bool:
    """A percent sign in quotes, or after a backslash, is mere decoration."""
    return "%" in re.sub(r'"[^"]*"|\\.', "", number_format)


def _as_duration(duration: datetime.timedelta) -> str:
    """Write it as a spreadsheet shows it, where hours go beyond 24."""
    minutes, seconds = divmod(round(abs(duration.total_seconds())), 60)
    sign = "-" if duration.total_seconds() < 0 else ""
    return f"{sign}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
