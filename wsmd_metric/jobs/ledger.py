"""A job's scores on disk, so that memory does not grow and an interrupted run can go on.

`job.json` says what they are scores of, and names the columns. `scores.bin` has a little-endian
float64 for each column of each row and, from version 2, a checksum of the row in one more. A row
that is not scored yet holds NaN.
"""

import hashlib
import json
import os
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
from filelock import FileLock, Timeout

from ..atomic import replacing
from ..settings.releases import flags_for_release
from ..storage import require_format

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
    def __init__(self, file: IO[bytes], rows: int, columns: Sequence[str], checked: bool) -> None:
        self._file, self.rows, self.columns, self._checked = file, rows, list(columns), checked
        self.row_type = np.dtype(("<f8", len(columns) + checked))

    def read(self, start: int, count: int) -> np.ndarray:
        """Return some rows. A damaged one reads as one that is not scored yet."""
        self._file.seek(start * self.row_type.itemsize)
        stored = np.frombuffer(self._file.read(count * self.row_type.itemsize), self.row_type)
        values = stored[:, : len(self.columns)]
        # Without a checksum zeros still show: no row has both distance 0 and similarity 0.
        sound = (
            stored[:, -1] == _checksums(start, values)
            if self._checked
            else values[:, :2].any(axis=1)
        )
        return np.where(np.reshape(sound, (-1, 1)), values, np.nan)

    def has(self, start: int, count: int) -> bool:
        return not np.isnan(self.read(start, count)).any()

    def write(self, start: int, values: np.ndarray) -> None:
        stored = np.column_stack([values, _checksums(start, values)]) if self._checked else values
        self._file.seek(start * self.row_type.itemsize)
        self._file.write(stored.astype("<f8").tobytes())
        self._file.flush()
        os.fsync(self._file.fileno())

    def blocks(self) -> Iterator[np.ndarray]:
        return (self.read(start, _ROWS_AT_ONCE) for start in range(0, self.rows, _ROWS_AT_ONCE))

    def finished_rows(self) -> int:
        return sum(int((~np.isnan(block).any(axis=1)).sum()) for block in self.blocks())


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
            for name in ("scores.bin", "lock"):
                (folder / name).unlink(missing_ok=True)
            if not any(folder.iterdir()):
                folder.rmdir()


def discard(folder: Path) -> None:
    (folder / "job.json").unlink(missing_ok=True)


@contextmanager
def open_ledger(
    folder: Path, identities: list[dict[str, Any]], rows: int, columns: Sequence[str]
) -> Iterator[Ledger]:
    """An identity has the keys input, reading and signature. The first is the present form."""
    index, scores = folder / "job.json", folder / "scores.bin"
    if not index.exists():
        with scores.open("wb") as file:  # in full now, so that a small disk shows before scoring
            for start in range(0, rows, _ROWS_AT_ONCE):
                shape = min(_ROWS_AT_ONCE, rows - start), len(columns) + 1
                file.write(np.full(shape, np.nan, "<f8").tobytes())
            file.flush()
            os.fsync(file.fileno())
        header = {"format": _FORMAT, "format_version": _VERSION, "columns": columns}
        with replacing(index) as draft:
            draft.write_text(json.dumps(header | identities[0]))
    checked = _version_of_same_job(folder, identities) > 1
    with scores.open("rb+") as file:
        ledger = Ledger(file, rows, columns, checked)
        if scores.stat().st_size != rows * ledger.row_type.itemsize:
            raise _damaged(folder)
        try:
            yield ledger
        finally:
            if not ledger.finished_rows():
                discard(folder)


def _version_of_same_job(folder: Path, identities: list[dict[str, Any]]) -> int:
    try:
        stored = json.loads((folder / "job.json").read_text())
        (folder / "scores.bin").stat()
    except (ValueError, FileNotFoundError):
        raise _damaged(folder) from None
    version = require_format(stored, _FORMAT, _VERSION, folder)
    for key, description in _CHANGED.items():
        if all(stored.get(key) != identity[key] for identity in identities):
            flags = key == "signature" and flags_for_release(
                str(stored.get(key)), identities[0][key]
            )
            way_on = f"It began with an earlier version's numbers: add {flags} to go on. "
            raise ValueError(
                f"Cannot resume the run in {folder}: {description} changed. "
                f"{way_on if flags else ''}{_WAY_OUT}"
            )
    return version


def _damaged(folder: Path) -> ValueError:
    return ValueError(f"The interrupted run in {folder} is damaged. {_WAY_OUT}")
