"""Rows as CSV, TSV, JSON Lines or Parquet."""

import csv
import io
import json
import math
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any

from .names import as_number

FORMATS = ("csv", "tsv", "jsonl", "parquet")
_ROWS_PER_GROUP = 4096

Rows = Callable[[], Iterator[list[Any]]]


def output_format(path: Path | None, given: str | None) -> str:
    kind = given or (path.suffix.lower().removeprefix(".") if path else "tsv")
    if kind not in FORMATS:
        raise ValueError(
            f"Cannot write {kind or 'that'!r}: the output must end in, or --output-format be, one "
            f"of {', '.join(FORMATS)}."
        )
    return kind


def write_rows(
    file: IO[bytes], kind: str, columns: list[str], rows: Rows, known_types: Any = None
) -> None:
    """`known_types` is a pyarrow schema for the first columns."""
    if kind == "parquet":
        _write_parquet(file, columns, rows, known_types)
        return
    text = io.TextIOWrapper(file, encoding="utf-8", errors="backslashreplace", newline="")
    try:
        if kind == "jsonl":
            for cells in rows():
                text.write(
                    _as_json(dict(zip(columns, map(_without_nan, cells), strict=True))) + "\n"
                )
        else:
            ending = "\r\n" if kind == "csv" else "\n"
            writer = csv.writer(
                text, delimiter="," if kind == "csv" else "\t", lineterminator=ending
            )
            writer.writerow(map(_inert, columns))
            writer.writerows(map(_inert, cells) for cells in rows())
    finally:
        text.detach()  # flushes, and leaves the file to its owner


def _as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def _without_nan(cell: Any) -> Any:
    return None if isinstance(cell, float) and not math.isfinite(cell) else cell


def _as_text(cell: Any) -> str | None:
    return _as_json(cell) if isinstance(cell, list | dict) else None if cell is None else str(cell)


def _inert(cell: Any) -> str:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    text = _as_text(cell) or ""
    is_formula = text.lstrip()[:1] in ("=", "+", "-", "@") and as_number(text) is None
    return "'" + text if is_formula else text


def _write_parquet(file: IO[bytes], columns: list[str], rows: Rows, known_types: Any) -> None:
    import pyarrow
    from pyarrow import parquet

    types = list(known_types.types) if known_types else []
    types += _find_types(rows, len(types), len(columns))
    schema = pyarrow.schema(zip(columns, (kind or pyarrow.string() for kind in types), strict=True))
    remaining = rows()
    with parquet.ParquetWriter(file, schema) as writer:
        while group := list(islice(remaining, _ROWS_PER_GROUP)):
            cells = zip(types, zip(*group, strict=True), strict=True)
            arrays = [list(column if kind else map(_as_text, column)) for kind, column in cells]
            writer.write_table(pyarrow.table(arrays, schema=schema))


def _find_types(rows: Rows, start: int, end: int) -> list[Any]:
    """Each column's type over all rows, or `None` where they mix and are written as text."""
    import pyarrow

    types = dict.fromkeys(range(start, end), pyarrow.null())
    remaining = rows()
    while group := list(islice(remaining, _ROWS_PER_GROUP)):
        for at in [at for at, kind in types.items() if kind is not None]:
            try:
                found = pyarrow.array([cells[at] for cells in group]).type
                both = [pyarrow.schema([("column", kind)]) for kind in (types[at], found)]
                types[at] = pyarrow.unify_schemas(both, promote_options="permissive").types[0]
            except (pyarrow.ArrowException, OverflowError):
                types[at] = None
    return [None if kind is None or "struct<>" in str(kind) else kind for kind in types.values()]
