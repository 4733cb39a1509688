"""Rows as CSV, TSV, JSON Lines or Parquet."""

import codecs
import json
import re
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO, Any

from ..plumbing.grouping import in_groups
from ..plumbing.notices import printable
from .cell_values import as_number
from .table import Table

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


def write_rows(file: IO[bytes], kind: str, columns: list[str], rows: Rows, source: Table) -> None:
    if kind == "parquet":
        _write_parquet(file, columns, rows, source.types)
        return
    if kind == "jsonl":
        lines = (_as_json(dict(zip(columns, cells, strict=True))) + "\n" for cells in rows())
    else:
        delimiter, ending = (",", "\r\n") if kind == "csv" else ("\t", "\n")
        texts = ([_inert(cell, file.isatty()) for cell in row] for row in chain([columns], rows()))
        lines = (delimiter.join(_quoted(cell, delimiter) for cell in row) + ending for row in texts)
    file.write(codecs.BOM_UTF8 * (kind == "csv" and source.for_excel))
    file.writelines(line.encode(errors="backslashreplace") for line in lines)


def _as_json(value: Any) -> str:
    """NaN and infinity are not JSON, and become null."""
    finite = json.loads(json.dumps(value, default=str), parse_constant=lambda _: None)
    return json.dumps(finite, ensure_ascii=False)


def _as_text(cell: Any) -> str | None:
    return _as_json(cell) if isinstance(cell, list | dict) else None if cell is None else str(cell)


def _inert(cell: Any, on_terminal: bool) -> str:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    text = _as_text(cell) or ""
    return "'" * _is_formula(text) + (printable(text) if on_terminal else text)


def unguarded(text: str) -> str:
    """Return the text of a CSV or TSV cell as it was before it got that apostrophe."""
    return text[1:] if text.startswith("'") and _is_formula(text[1:]) else text


def _is_formula(text: str) -> bool:
    return text.lstrip()[:1] in ("=", "+", "-", "@") and as_number(text) is None


def _quoted(text: str, delimiter: str) -> str:
    """Python's own writer leaves a lone carriage return and a leading space unquoted."""
    needed = re.search(f'[{delimiter}"\r\n]', text) or (delimiter == "," and text[:1] == " ")
    return '"' + text.replace('"', '""') + '"' if needed else text


def _write_parquet(file: IO[bytes], columns: list[str], rows: Rows, known_types: Any) -> None:
    import pyarrow
    from pyarrow import parquet

    types = list(known_types.types) if known_types else []
    types += _find_types(rows, len(types), len(columns))
    schema = pyarrow.schema(zip(columns, (kind or pyarrow.string() for kind in types), strict=True))
    with parquet.ParquetWriter(file, schema) as writer:
        for group in in_groups(rows(), lambda _: 1, _ROWS_PER_GROUP):
            cells = zip(types, zip(*group, strict=True), strict=True)
            arrays = [list(column if kind else map(_as_text, column)) for kind, column in cells]
            writer.write_table(pyarrow.table(arrays, schema=schema))


def _find_types(rows: Rows, start: int, end: int) -> list[Any]:
    """Each column's type over all rows, or `None` where they mix and are written as text."""
    import pyarrow

    types = dict.fromkeys(range(start, end), pyarrow.null())
    for group in in_groups(rows(), lambda _: 1, _ROWS_PER_GROUP):
        for at in [at for at, kind in types.items() if kind is not None]:
            try:
                found = pyarrow.array([cells[at] for cells in group]).type
                both = [pyarrow.schema([("column", kind)]) for kind in (types[at], found)]
                types[at] = pyarrow.unify_schemas(both, promote_options="permissive").types[0]
            except (pyarrow.ArrowException, OverflowError):
                types[at] = None
    return [None if kind is None or "struct<>" in str(kind) else kind for kind in types.values()]
