"""Sources whose columns have names of their own: JSON, Parquet, `datasets`, line files."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

from .options import ReadOptions
from .table import MAX_ROW_CHARACTERS, NumberedCells, ReadError, Table, distinct_names, row_too_long
from .text_file import TextFile

_BATCH = 256
_MAX_ARRAY_CHARACTERS = 64 << 20  # an array is held in memory whole
_OF_PANDAS = re.compile(r'\{\s*(?:"[^"]*"\s*:\s*\{|"columns"\s*:)')


def read_json(file: TextFile) -> Table:
    """Read one object on each line, or one array of objects, or a table as pandas writes it."""
    array = None
    with suppress(ValueError, RecursionError), file.path.open(encoding=file.encoding) as opened:
        start = opened.read(1000).lstrip("\ufeff \t\n")
        if start.startswith("["):
            array = json.loads(start + opened.read(_MAX_ARRAY_CHARACTERS))
        elif _OF_PANDAS.match(start):
            array = _records_of_pandas(json.loads(start + opened.read(_MAX_ARRAY_CHARACTERS)))

    def records() -> Iterator[tuple[int, dict[str, Any]]]:
        for number, record in enumerate(file.lines() if array is None else array, start=1):
            if array is None and not record.strip():
                continue
            with suppress(ValueError, RecursionError):
                record = json.loads(record) if array is None else record
            if not isinstance(record, dict):
                raise ReadError(
                    f"{file.name}, {noun} {number}: not a whole JSON object. It must have one on "
                    f"each line, or be one array of at most {_MAX_ARRAY_CHARACTERS >> 20} MB."
                )
            yield number, record

    def rows() -> Iterator[NumberedCells]:
        return ((number, [record.get(key) for key in columns]) for number, record in records())

    noun = "line" if array is None else "row"
    columns = list(dict.fromkeys(key for _, record in records() for key in record))
    return Table(file.name, columns, rows, [file.path], noun, notes=file.notes, lists_as_text=False)


def _records_of_pandas(table: dict[str, Any]) -> list[Any] | None:
    """Return the rows of what `DataFrame.to_json` wrote, or `None` if this is one row itself."""
    if "data" in table and "schema" in table:
        return table["data"]
    if "data" in table and "columns" in table:
        return [dict(zip(map(str, table["columns"]), row, strict=True)) for row in table["data"]]
    if not all(isinstance(inner, dict) for inner in table.values()):
        return None
    if all(map(str.isdigit, table)) and not all(map(str.isdigit, next(iter(table.values())))):
        return list(table.values())
    index = dict.fromkeys(key for column in table.values() for key in column)
    return [{name: column.get(key) for name, column in table.items()} for key in index]


def read_parquet(path: Path, name: str) -> Table:
    with _parquet_file(path, name) as file:
        about, schema = file.metadata, file.schema_arrow
    for group in map(about.row_group, range(about.num_row_groups)):
        if group.total_byte_size > 4 * MAX_ROW_CHARACTERS * max(group.num_rows, 1):
            raise row_too_long(name, "a row")

    def rows() -> Iterator[NumberedCells]:
        with _parquet_file(path, name) as file:
            yield from _arrow_rows(file.iter_batches(_BATCH, use_threads=False))

    return Table(name, distinct_names(schema.names), rows, [path], "row", types=schema)


@contextmanager
def _parquet_file(path: Path, name: str) -> Iterator[Any]:
    from pyarrow import ArrowException, parquet

    try:
        with parquet.ParquetFile(
            path, buffer_size=1 << 20, page_checksum_verification=True
        ) as file:
            yield file
    except (ArrowException, OSError, UnicodeError) as error:
        raise ReadError(f"{name} is damaged, or is not a Parquet file: {error}") from None


def read_dataset(options: ReadOptions) -> Table:
    import datasets

    name = str(options.dataset)
    try:
        if any(Path(name, marker).is_file() for marker in ("state.json", "dataset_dict.json")):
            options.check_for("a saved data set")
            loaded = datasets.load_from_disk(name)
            if options.split and isinstance(loaded, dict):
                loaded = loaded[options.split]
        else:
            loaded = datasets.load_dataset(name, options.config, split=options.split)
    except Exception as error:  # datasets and the Hub raise many kinds
        raise OSError(f"Cannot load the data set {name!r}: {error!r}") from error
    if isinstance(loaded, dict):
        if len(loaded) > 1:
            cause = f"{name} has the splits {', '.join(loaded)}."
            raise ReadError(cause, "--split with one of them")
        [loaded] = loaded.values()
    data = loaded.with_format("arrow")
    rows, types = lambda: _arrow_rows(data.iter(_BATCH)), data.data.schema
    return Table(name, data.column_names, rows, loaded._fingerprint, "row", types=types)


def _arrow_rows(batches: Iterable[Any]) -> Iterator[NumberedCells]:
    columns = ([column.to_pylist() for column in batch.columns] for batch in batches)
    return enumerate((list(row) for batch in columns for row in zip(*batch, strict=True)), start=1)


def read_line_files(files: Sequence[TextFile], columns: list[str]) -> Table:
    """Blank lines keep their place, but those at the end need not agree."""
    counts = [sum(1 for _ in file.lines()) for file in files]
    filled = (n for file in files for n, line in enumerate(file.lines(), start=1) if line.strip())
    last = max(filled, default=0)
    if last > min(counts):
        listed = ", ".join(f"{file.name} has {n}" for file, n in zip(files, counts, strict=True))
        raise ReadError(f"The numbers of lines differ: {listed}.")

    def rows() -> Iterator[NumberedCells]:
        end = last if len(set(counts)) > 1 else None
        both = islice(zip(*(file.lines() for file in files), strict=False), end)
        return enumerate(([line.rstrip("\r\n") for line in lines] for lines in both), start=1)

    notes = [note for file in files for note in file.notes]
    names, paths = distinct_names(columns), [file.path for file in files]
    return Table(files[0].name, names, rows, paths, notes=notes, lists_as_text=False)
