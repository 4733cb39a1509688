"""Sources whose columns have names of their own: JSON Lines, Parquet, `datasets`, line files."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from .options import ReadOptions
from .table import MAX_ROW_CHARACTERS, Row, Table, distinct_names, fingerprint_of, row_too_long
from .text_file import TextFile

_BATCH = 256


def read_json_lines(file: TextFile) -> Table:
    def records() -> Iterator[tuple[int, dict[str, Any]]]:
        for number, line in enumerate(file.lines(), start=1):
            if not line.strip():
                continue
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):
                record = None
            if not isinstance(record, dict):
                raise ValueError(
                    f"{file.name}, line {number}: not a whole JSON object. JSON Lines has one "
                    "object on each line; for another format, set --format."
                )
            yield number, record

    columns = list(dict.fromkeys(key for _, record in records() for key in record))

    def rows() -> Iterator[Row]:
        return ((number, [record.get(key) for key in columns]) for number, record in records())

    return Table(file.name, columns, rows, fingerprint_of(file.path), notes=list(file.notes))


def read_parquet(path: Path, name: str) -> Table:
    import pyarrow
    from pyarrow import parquet

    try:
        about = parquet.read_metadata(path)
    except (pyarrow.ArrowException, OSError) as error:
        raise ValueError(f"{name} is damaged, or is not a Parquet file: {error}") from None
    for group in map(about.row_group, range(about.num_row_groups)):
        if group.total_byte_size > 4 * MAX_ROW_CHARACTERS * max(group.num_rows, 1):
            raise row_too_long(name, "a row")

    def rows() -> Iterator[Row]:
        with parquet.ParquetFile(path, buffer_size=1 << 20) as file:
            yield from _arrow_rows(file.iter_batches(_BATCH, use_threads=False))

    schema = about.schema.to_arrow_schema()
    return Table(
        name, distinct_names(schema.names), rows, fingerprint_of(path), "row", types=schema
    )


def read_dataset(options: ReadOptions) -> Table:
    import datasets

    name = str(options.dataset)
    try:
        if any(Path(name, marker).is_file() for marker in ("state.json", "dataset_dict.json")):
            options.refuse("a saved data set", "config")
            loaded = datasets.load_from_disk(name)
            if options.split and isinstance(loaded, dict):
                loaded = loaded[options.split]
        else:
            loaded = datasets.load_dataset(name, options.config, split=options.split)
    except Exception as error:  # datasets and the Hub raise many kinds
        raise OSError(f"Cannot load the data set {name!r}: {error!r}") from error
    if isinstance(loaded, dict):
        if len(loaded) > 1:
            raise ValueError(f"{name} has the splits {', '.join(loaded)}. Choose one with --split.")
        [loaded] = loaded.values()
    data = loaded.with_format("arrow")
    return Table(
        name,
        data.column_names,
        lambda: _arrow_rows(data.iter(_BATCH)),
        lambda: str(loaded._fingerprint),
        "row",
        types=data.data.schema.remove_metadata(),
    )


def _arrow_rows(batches: Iterable[Any]) -> Iterator[Row]:
    number = 0
    for batch in batches:
        for cells in zip(*(column.to_pylist() for column in batch.columns), strict=True):
            number += 1
            yield number, list(cells)


def read_line_files(files: Sequence[TextFile], columns: list[str]) -> Table:
    """Blank lines keep their place."""
    counts = [sum(1 for _ in file.lines()) for file in files]
    if len(set(counts)) > 1:
        listed = ", ".join(f"{file.name} has {n}" for file, n in zip(files, counts, strict=True))
        raise ValueError(f"The numbers of lines differ: {listed}.")

    def rows() -> Iterator[Row]:
        for number, lines in enumerate(
            zip(*(file.lines() for file in files), strict=True), start=1
        ):
            yield number, [line.rstrip("\r\n") for line in lines]

    fingerprint = fingerprint_of(*(file.path for file in files))
    notes = [note for file in files for note in file.notes]
    return Table(files[0].name, distinct_names(columns), rows, fingerprint, notes=notes)
