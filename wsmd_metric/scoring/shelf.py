"""Keeps records for as long as later rows need them, so that a repeated text is encoded once."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from ..grouping import in_groups
from ..methods import Method
from ..notices import progress_bar
from ..reading import Record, SplitText, Statistics
from ..settings import Head

_CHUNK_BYTES = 96 << 20
_KEPT_BYTES = 512 << 20  # past this, a text that comes again is encoded again

Records = dict[str, Any]  # by their texts' normal forms


def read_in_chunks(
    method: Method,
    rows: dict[int, Sequence[SplitText]],
    heads: Sequence[Head],
    statistics: Statistics,
    work: Callable[[list[int], Records], None],
) -> None:
    """Call `work` with a few rows at a time, in their order, and with the records of their texts.

    It must keep none of the records, or memory would grow with the rows.
    """
    reader = method.reader
    distinct = {split.text: split for splits in rows.values() for split in splits}
    sizes = {text: reader.size_of(split, heads) for text, split in distinct.items()}
    last_use = {split.text: row for row, splits in rows.items() for split in splits}
    kept: Records = {}
    with progress_bar(len(distinct), "Scoring", " texts", method.settings.progress) as bar:
        for chunk in _chunks(rows, sizes):
            needed = (split for row in chunk for split in rows[row])
            new = {split.text: split for split in needed if split.text not in kept}
            kept.update(
                zip(
                    new, reader.read(list(new.values()), heads, statistics, bar.update), strict=True
                )
            )
            work(chunk, kept)
            done = set(chunk)
            kept = _within_budget({text: kept[text] for text in kept if last_use[text] not in done})
            kept |= {text: kept[text].apart() for text in kept.keys() & new.keys()}


def _chunks(rows: dict[int, Sequence[SplitText]], sizes: dict[str, int]) -> Iterator[list[int]]:
    return in_groups(rows, lambda row: sum(sizes[split.text] for split in rows[row]), _CHUNK_BYTES)


def read_all(method: Method, splits: Sequence[SplitText], statistics: Statistics) -> list[Record]:
    """Return a record for every text, off the device, for callers that keep them all."""
    reader, heads = method.reader, method.scoring_heads

    def size_of(split: SplitText) -> int:
        return reader.size_of(split, heads)

    distinct = sorted({split.text: split for split in splits}.values(), key=size_of, reverse=True)
    records: dict[str, Record] = {}
    with progress_bar(len(distinct), "Encoding", " texts", method.settings.progress) as bar:
        for part in in_groups(distinct, size_of, _CHUNK_BYTES):
            read = reader.read(part, heads, statistics, bar.update)
            for split, record in zip(part, read, strict=True):
                records[split.text] = record.apart("cpu")
    return [records[split.text] for split in splits]


def _within_budget(records: Records) -> Records:
    sizes = np.cumsum([record.nbytes for record in records.values()])
    return dict(list(records.items())[: np.searchsorted(sizes, _KEPT_BYTES)])
