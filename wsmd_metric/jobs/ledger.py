"""A job's scores on disk, so that memory does not grow and an interrupted run can go on.

`job.json` says what they are scores of, and names the columns. `scores.bin` has a little-endian
float64 for each column of each row, and a checksum of the row in one more. A row that is not scored
yet holds NaN.
"""

import hashlib
import itertools
import json
import os
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
from filelock import FileLock, Timeout

from ..plumbing.atomic import replacing
from ..storage import migrate, require_format

_FORMAT, _VERSION = "wsmd-job", 2
FIRST_COLUMNS = ("distance", "similarity", "probability", "troubles")
_WAY_OUT = "Pass --restart to discard it and start again."
_ROWS_AT_ONCE = 8192
_CHANGED = {
    "input": "the input",
    "reading": "the way the input is read",
    "signature": "the signature",
}


def input_fingerprint(origin: list[Path] | str) -> str:
    if isinstance(origin, str):
        return origin
    hashed = hashlib.sha256()
    for path in origin:
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                hashed.update(block)
            hashed.update(str(file.tell()).encode())
    return hashed.hexdigest()


class Ledger:
    def __init__(self, file: IO[bytes], rows: int, columns: Sequence[str]) -> None:
        self._file, self.rows, self.columns = file, rows, list(columns)
        self.row_type = np.dtype(("<f8", len(columns) + 1))

    def read(self, start: int, count: int) -> np.ndarray:
        """Return some rows. A damaged one reads as one that is not scored yet."""
        self._file.seek(start * self.row_type.itemsize)
        stored = np.frombuffer(self._file.read(count * self.row_type.itemsize), self.row_type)
        values = stored[:, : len(self.columns)]
        sound = stored[:, -1] == _checksums(start, values)
        return np.where(np.reshape(sound, (-1, 1)), values, np.nan)

    def has(self, start: int, count: int) -> bool:
        return not np.isnan(self.read(start, count)).any()

    def write(self, start: int, values: np.ndarray) -> None:
        self._file.seek(start * self.row_type.itemsize)
        self._file.write(_as_stored(start, values))
        self._file.flush()
        os.fsync(self._file.fileno())

    def blocks(self) -> Iterator[np.ndarray]:
        return (self.read(start, _ROWS_AT_ONCE) for start in range(0, self.rows, _ROWS_AT_ONCE))

    def finished_rows(self) -> int:
        return sum(int((~np.isnan(block).any(axis=1)).sum()) for block in self.blocks())


def _as_stored(start: int, values: np.ndarray) -> bytes:
    return np.column_stack([values, _checksums(start, values)]).astype("<f8").tobytes()


def _checksums(start: int, values: np.ndarray) -> np.ndarray:
    rows = enumerate(values.astype("<f8"), start)
    return np.array([1.0 + zlib.crc32(row.tobytes(), number) for number, row in rows])


@contextmanager
def claim(folder: Path) -> Iterator[None]:
    """Make the job's folder and keep other runs out of it. It stays only if it holds scores."""
    folder.mkdir(exist_ok=True)
    try:
        lock = FileLock(folder / "lock", timeout=0).acquire()
    except Timeout:
        raise OSError(f"Another run is writing to {folder}.") from None
    try:
        with lock:
            yield
    finally:
        if not (folder / "job.json").exists():
            for path in (folder / "scores.bin", *folder.glob("*claims-*.jsonl*"), folder / "lock"):
                path.unlink(missing_ok=True)
            if not any(folder.iterdir()):
                folder.rmdir()


def discard(folder: Path) -> None:
    (folder / "job.json").unlink(missing_ok=True)


@contextmanager
def open_ledger(
    folder: Path, identity: dict[str, Any], rows: int, columns: Sequence[str]
) -> Iterator[Ledger]:
    """Open the job's ledger, or begin one. `identity` has the keys input, reading and signature."""
    index, scores = folder / "job.json", folder / "scores.bin"
    if not index.exists():
        with scores.open("wb") as file:  # in full now, so that a small disk shows before scoring
            for start in range(0, rows, _ROWS_AT_ONCE):
                shape = min(_ROWS_AT_ONCE, rows - start), len(columns) + 1
                file.write(np.full(shape, np.nan, "<f8").tobytes())
            file.flush()
            os.fsync(file.fileno())
        _write_header(index, columns, identity)
    stored = _header_of_same_job(folder, identity)
    if (migrated := migrate.job_scores(stored, scores)) is not None:
        with replacing(scores) as draft:
            draft.write_bytes(_as_stored(0, migrated))
        _write_header(index, columns, identity)
    with scores.open("rb+") as file:
        ledger = Ledger(file, rows, columns)
        if scores.stat().st_size != rows * ledger.row_type.itemsize:
            raise damaged(folder)
        try:
            yield ledger
        finally:
            if not ledger.finished_rows():
                discard(folder)


def set_aside_if_outdated(folder: Path, signature: str) -> Path | None:
    """Move away a run that today's scorer cannot go on with, and return where it went."""
    if not (folder / "job.json").exists() or not migrate.is_outdated(_header(folder), signature):
        return None
    names = (folder.with_name(f"{folder.name}.old-{number}") for number in itertools.count(1))
    aside = next(name for name in names if not name.exists())
    aside.mkdir()
    for path in (folder / "job.json", folder / "scores.bin", *folder.glob("claims-*.jsonl")):
        path.rename(aside / path.name)
    return aside


def _write_header(path: Path, columns: Sequence[str], identity: dict[str, Any]) -> None:
    header = {"format": _FORMAT, "format_version": _VERSION, "columns": columns}
    with replacing(path) as draft:
        draft.write_text(json.dumps(header | identity))


def _header(folder: Path) -> dict[str, Any]:
    try:
        stored = json.loads((folder / "job.json").read_text())
        (folder / "scores.bin").stat()
    except (ValueError, FileNotFoundError):
        raise damaged(folder) from None
    require_format(stored, _FORMAT, _VERSION, folder)
    if not all(isinstance(stored.get(key), str) for key in _CHANGED):
        raise damaged(folder)
    return stored


def _header_of_same_job(folder: Path, identity: dict[str, Any]) -> dict[str, Any]:
    stored = _header(folder)
    for key, description in _CHANGED.items():
        if stored[key] != identity[key]:
            raise ValueError(
                f"Cannot resume the run in {folder}: {description} changed. {_WAY_OUT}"
            )
    return stored


def damaged(folder: Path) -> ValueError:
    return ValueError(f"The interrupted run in {folder} is damaged. {_WAY_OUT}")
