"""A job's scores on disk, so that memory does not grow and an interrupted run can go on.

`scores.bin` has four little-endian float64 for each row: distance, similarity, probability and
trouble flags. A row that is not scored yet holds NaN. `job.json` says what they are scores of.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
from filelock import FileLock, Timeout

from ..atomic import replacing
from ..storage import require_format

_FORMAT, _VERSION = "wsmd-job", 1
_ROW = np.dtype(("<f8", 4))
_ROWS_AT_ONCE = 8192
_CHANGED = {
    "input": "the input",
    "reading": "the way the input is read",
    "signature": "the signature",
}


class Ledger:
    def __init__(self, file: IO[bytes], rows: int) -> None:
        self._file, self.rows = file, rows

    def read(self, start: int, count: int) -> np.ndarray:
        self._file.seek(start * _ROW.itemsize)
        return np.frombuffer(self._file.read(count * _ROW.itemsize), _ROW)

    def has(self, start: int, count: int) -> bool:
        return not np.isnan(self.read(start, count)).any()

    def write(self, start: int, values: np.ndarray) -> None:
        self._file.seek(start * _ROW.itemsize)
        self._file.write(values.astype("<f8").tobytes())
        self._file.flush()
        os.fsync(self._file.fileno())

    def blocks(self) -> Iterator[np.ndarray]:
        return (self.read(start, _ROWS_AT_ONCE) for start in range(0, self.rows, _ROWS_AT_ONCE))

    def finished_rows(self) -> int:
        return sum(int((~np.isnan(block).any(axis=1)).sum()) for block in self.blocks())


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
def open_ledger(folder: Path, identity: dict[str, Any], rows: int) -> Iterator[Ledger]:
    """`identity` has the keys input, reading and signature."""
    index, scores = folder / "job.json", folder / "scores.bin"
    if index.exists():
        _require_same_job(folder, identity, rows)
    else:
        with scores.open("wb") as file:  # in full now, so that a small disk shows before scoring
            for start in range(0, rows, _ROWS_AT_ONCE):
                file.write(np.full((min(_ROWS_AT_ONCE, rows - start), 4), np.nan, "<f8").tobytes())
            file.flush()
            os.fsync(file.fileno())
        with replacing(index) as draft:
            draft.write_text(
                json.dumps({"format": _FORMAT, "format_version": _VERSION, **identity})
            )
    with scores.open("rb+") as file:
        ledger = Ledger(file, rows)
        try:
            yield ledger
        finally:
            if not ledger.finished_rows():
                discard(folder)


def _require_same_job(folder: Path, identity: dict[str, Any], rows: int) -> None:
    way_out = "Pass --restart to discard it and start again."
    damaged = ValueError(f"The interrupted run in {folder} is damaged. {way_out}")
    try:
        stored = json.loads((folder / "job.json").read_text())
        size = (folder / "scores.bin").stat().st_size
    except (ValueError, FileNotFoundError):
        raise damaged from None
    require_format(stored, _FORMAT, _VERSION, folder)
    for key, description in _CHANGED.items():
        if stored.get(key) != identity[key]:
            raise ValueError(f"Cannot resume the run in {folder}: {description} changed. {way_out}")
    if size != rows * _ROW.itemsize:
        raise damaged
