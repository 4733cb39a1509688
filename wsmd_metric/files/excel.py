"""Excel workbooks."""

import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from .grid import SAMPLE_ROWS, filled, find_layout, table_from_grid
from .options import ReadOptions
from .table import Row, Table, fingerprint_of

_MAX_UNPACKED_BYTES = 256 << 20  # a workbook's texts are held in memory together


def read_excel(path: Path, name: str, options: ReadOptions) -> Table:
    try:
        if unpacked_bytes(path) > _MAX_UNPACKED_BYTES:
            raise ValueError(
                f"{name} unpacks to over the limit of {_MAX_UNPACKED_BYTES >> 20} MB for a "
                "workbook. Save it as CSV."
            )
        sheet = _choose_sheet(path, name, options.sheet)
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError) as error:
        raise ValueError(f"{name} is damaged, or is not an Excel workbook: {error}") from None
    layout = find_layout(name, _rows(path, sheet, _widest(path, sheet)), options)
    grid = partial(_rows, path, sheet, layout.width)
    table = table_from_grid(name, grid, layout, fingerprint_of(path), "row")
    table.notes.insert(0, f"Sheet {sheet!r} (--sheet).")
    return table


def unpacked_bytes(path: Path) -> int:
    with zipfile.ZipFile(path) as archive:
        return sum(part.file_size for part in archive.infolist())


@contextmanager
def _workbook(path: Path, computed: bool) -> Iterator[Any]:
    from openpyxl import load_workbook

    with path.open("rb") as file, closing(load_workbook(file, True, data_only=computed)) as book:
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs state too few rows
        yield book


def _choose_sheet(path: Path, name: str, wanted: str | None) -> str:
    with _workbook(path, computed=False) as book:
        titles = [sheet.title for sheet in book.worksheets]
        tables = [
            sheet.title
            for sheet in book.worksheets
            if any(filled(cells) > 1 for cells in islice(sheet.values, SAMPLE_ROWS))
        ]
    if wanted is None and len(tables) > 1:
        raise ValueError(f"{name} has several sheets: {', '.join(tables)}. Choose with --sheet.")
    if wanted is not None and wanted not in titles:
        raise ValueError(f"--sheet {wanted!r} is not in {name}, which has: {', '.join(titles)}.")
    return wanted or (tables or titles)[0]


def _widest(path: Path, sheet: str) -> int:
    return max(
        (filled(cells) for _, cells in islice(_rows(path, sheet, 0), SAMPLE_ROWS)), default=0
    )


def _rows(path: Path, sheet: str, width: int) -> Iterator[Row]:
    """A formula gives its stored result or, where none is stored, its own text."""
    with ExitStack() as stack:
        results, written = (stack.enter_context(_workbook(path, flag)) for flag in (True, False))
        both = zip(results[sheet].values, written[sheet].values, strict=True)
        for number, (values, sources) in enumerate(both, start=1):
            cells = [b if a is None else a for a, b in zip(values, sources, strict=True)]
            yield number, cells + [None] * (width - len(cells))
