"""Keeps the models' output between runs, where quality is measured and not time.

It lies in the folder that `WSMD_BENCHMARK_CACHE` names, or else in a temporary file. All sets
together take about 10 GB.
"""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import torch
import xxhash

from wsmd_metric.models.classifier import Classifier
from wsmd_metric.models.encoder import Batch, Encoder

_ROWS_OF_A_BATCH, _PAIRS_AT_ONCE = 32, 256


class _Store:
    """Arrays of float32, by any key that `repr` spells out."""

    def __init__(self) -> None:
        folder = os.environ.get("WSMD_BENCHMARK_CACHE")
        if folder:
            Path(folder).mkdir(parents=True, exist_ok=True)
        path = Path(folder, "models.sqlite") if folder else ""
        self._database = sqlite3.connect(path, timeout=600)
        self._database.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF;"
            "CREATE TABLE IF NOT EXISTS output (key BLOB PRIMARY KEY, value BLOB)"
        )

    def get(self, key: object) -> np.ndarray | None:
        query = "SELECT value FROM output WHERE key = ?"
        found = self._database.execute(query, [_hashed(key)]).fetchone()
        return found and np.frombuffer(found[0], np.float32)

    def put(self, arrays: dict[Any, np.ndarray]) -> None:
        rows = [(_hashed(key), one.astype(np.float32).tobytes()) for key, one in arrays.items()]
        with self._database:
            self._database.executemany("INSERT OR REPLACE INTO output VALUES (?, ?)", rows)

    def close(self) -> None:
        self._database.close()


def _hashed(key: object) -> bytes:
    return xxhash.xxh3_128_digest(repr(key).encode())


@contextmanager
def cached_models() -> Iterator[None]:
    """Within this block, each sentence is encoded once, and each entailment is checked once."""
    with (
        closing(_Store()) as store,
        mock.patch.object(Classifier, "logits", _cached_logits(store)),
        mock.patch.object(Encoder, "encode", _cached_encode(store)),
    ):
        yield


def _cached_logits(store: _Store) -> Any:
    logits = Classifier.logits

    def cached(classifier: Any, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        keys = {pair: (classifier.label, classifier._dtype, *pair) for pair in pairs}
        new = [pair for pair, key in keys.items() if store.get(key) is None]
        new.sort(key=lambda pair: len(pair[0] + pair[1]))
        for start in range(0, len(new), _PAIRS_AT_ONCE):
            part = new[start : start + _PAIRS_AT_ONCE]
            store.put(dict(zip(map(keys.get, part), logits(classifier, part), strict=True)))
        found = [store.get(keys[pair]) for pair in pairs]
        return np.array(found, float) if pairs else logits(classifier, [])

    return cached


def _cached_encode(store: _Store) -> Any:
    encode = Encoder.encode

    def cached(
        encoder: Encoder, rows: Sequence[Sequence[int]], layer: int, heads: Any, *_: Any, **__: Any
    ) -> Iterator[Batch]:
        keys = [(encoder.label, encoder.dtype, layer, tuple(heads), tuple(row)) for row in rows]
        found = {key: store.get(key) for key in keys}
        new = [key for key, array in found.items() if array is None]
        for batch in encode(encoder, [key[-1] for key in new], layer, heads):
            made = {}
            for at, vectors, attention in zip(*batch, strict=True):
                n = len(new[at][-1])
                parts = vectors[:n].flatten(), attention[:, :n, :n].flatten()
                made[new[at]] = torch.cat(parts).cpu().numpy()
            store.put(made)
            found |= made
        longest_first = sorted(range(len(rows)), key=lambda at: -len(rows[at]))
        for start in range(0, len(rows), _ROWS_OF_A_BATCH):
            part = longest_first[start : start + _ROWS_OF_A_BATCH]
            arrays = [(len(rows[at]), found[keys[at]]) for at in part]
            yield Batch(part, *_padded(arrays, encoder, len(heads)))

    return cached


def _padded(arrays: list[tuple[int, Any]], encoder: Encoder, heads: int) -> list[torch.Tensor]:
    """Return the vectors and the attention of rows that come with their lengths, longest first."""
    longest, width = arrays[0][0], encoder.shape.width
    vectors = np.zeros((len(arrays), longest, width), np.float32)
    attention = np.zeros((len(arrays), heads, longest, longest), np.float32)
    for row, (n, array) in enumerate(arrays):
        vectors[row, :n] = array[: n * width].reshape(n, width)
        attention[row, :, :n, :n] = array[n * width :].reshape(heads, n, n)
    return [torch.from_numpy(one).to(encoder.device) for one in (vectors, attention)]
