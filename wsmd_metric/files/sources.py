"""Opens whatever the user named as a table."""

import gzip
import json
import shutil
import sys
import tempfile
import zlib
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path
from typing import IO

from .delimited import read_delimited
from .excel import read_excel
from .options import FORMATS, ReadOptions
from .records import read_dataset, read_json, read_line_files, read_parquet
from .table import FORMATS_IN_WORDS, ReadError, Table
from .text_file import TextFile

_NO_TABLES = (b"%PDF-", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"{\\rtf")


def open_table(path: Path | None, options: ReadOptions, stack: ExitStack, systems: bool) -> Table:
    """Temporary copies of pipes and archives last as long as `stack`."""
    has_lines = bool(options.predictions or options.references)
    if (path is not None) + has_lines + (options.dataset is not None) != 1:
        raise ValueError("Give one input: a file of pairs, or -p and -r, or --dataset.")
    if options.dataset is not None:
        options.check_for("a data set")
        return read_dataset(options)
    if path is None:
        return _open_line_files(options, stack, systems)
    if options.format not in (None, *FORMATS):
        raise ValueError(f"--format must be one of {', '.join(FORMATS)}, not {options.format!r}.")
    local, name = _on_disk(path, stack)
    kind = options.format or _binary_format(local, name)
    if kind == "parquet":
        options.check_for("Parquet")
        return read_parquet(local, name)
    if kind == "xlsx":
        options.check_for("a workbook")
        return read_excel(local, name, options)
    options.check_for("a text file")
    file = TextFile(local, name, options)
    if kind == "jsonl" or (kind is None and _looks_like_json(file)):
        options.check_for("JSON Lines")
        return read_json(file)
    return read_delimited(file, options)


def _open_line_files(options: ReadOptions, stack: ExitStack, systems: bool) -> Table:
    options.check_for("line files")
    predictions, references = options.predictions, options.references
    if not (predictions and references):
        raise ValueError("Line files need both -p (predictions) and -r (references).")
    paths = [*predictions, *references]
    if sum(str(path) == "-" for path in paths) > 1:
        raise ValueError("Standard input can stand for only one of the files.")
    files = [TextFile(*_on_disk(path, stack), options) for path in paths]
    for file in files:
        if _binary_format(file.path, file.name):
            raise ValueError(f"{file.name} is a table, not lines: pass it without -p or -r.")
    names = [str(path) if systems else "prediction" for path in predictions]
    return read_line_files(files, names + ["reference"] * len(references))


def _on_disk(path: Path, stack: ExitStack) -> tuple[Path, str]:
    """A plain file that can be read more than once, and its name in messages."""
    name = "standard input" if str(path) == "-" else str(path)
    if str(path) == "-":
        path = _copy(sys.stdin.buffer, stack)
    elif not path.exists():
        raise FileNotFoundError(f"There is no file {name!r}.")
    elif path.is_dir():
        raise IsADirectoryError(f"{name} is a folder. For a data set, use --dataset.")
    elif not path.is_file():
        path = _copy(stack.enter_context(path.open("rb")), stack)
    if _first_bytes(path).startswith(b"\x1f\x8b"):
        try:
            with gzip.open(path) as unpacked:
                path = _copy(unpacked, stack)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise ReadError(f"{name} is a damaged gzip file: {error}") from None
    return path, name


def _copy(stream: IO[bytes] | gzip.GzipFile, stack: ExitStack) -> Path:
    copy = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="wsmd-"))) / "input"
    with copy.open("wb") as file:
        shutil.copyfileobj(stream, file)
    return copy


def _first_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(8)


def _binary_format(path: Path, name: str) -> str | None:
    start = _first_bytes(path)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise ReadError(f"{name} is an old or encrypted Excel file. Save it as .xlsx or CSV.")
    if start.startswith(_NO_TABLES):
        raise ReadError(f"{name} is a document or a picture. {FORMATS_IN_WORDS}")
    return {b"PAR1": "parquet", b"PK\x03\x04": "xlsx"}.get(start[:4])


def _looks_like_json(file: TextFile) -> bool:
    if file.name.lower().removesuffix(".gz").endswith((".jsonl", ".ndjson", ".json")):
        return True
    with suppress(json.JSONDecodeError, RecursionError):
        for line in islice(filter(str.strip, file.lines()), 1):
            return isinstance(json.loads(line), dict | list)
    return False
