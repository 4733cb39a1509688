"""Encodes rows a chunk at a time, and keeps a text for as long as later rows need it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..options.declaring import Head
from ..plumbing.grouping import in_groups
from ..plumbing.notices import progress_bar
from .reader import Reader
from .splitting import SplitText
from .statistics import Statistics

_CHUNK_BYTES = 96 << 20
_KEPT_BYTES = 512 << 20  # past this, a text that comes again is encoded again

Records = dict[str, Any]  # by their texts' normal forms


def encoded_chunks(
    reader: Reader,
    rows: Mapping[int, Sequence[SplitText]],
    heads: Sequence[Head],
    statistics: Statistics,
) -> Iterator[tuple[list[int], Records]]:
    """Yield the numbers of a few rows at a time, in their order, with the records of their texts.

    The records hold only until the next chunk is asked for, so memory does not grow with the rows.
    """
    distinct = {split.text: split for splits in rows.values() for split in splits}
    sizes = {text: reader.size_of(split, heads) for text, split in distinct.items()}
    last_use = {split.text: row for row, splits in rows.items() for split in splits}

    def size_of(row: int) -> int:
        return sum(sizes[split.text] for split in rows[row])

    records: Records = {}
    with progress_bar(len(distinct), "Scoring", " texts", reader.options.progress) as bar:
        for chunk in in_groups(rows, size_of, _CHUNK_BYTES):
            needed = (split for row in chunk for split in rows[row])
            new = {split.text: split for split in needed if split.text not in records}
            records |= zip(
                new, reader.read(list(new.values()), heads, statistics, bar.update), strict=True
            )
            yield chunk, records
            done = set(chunk)
            _keep_only(records, {text for text in records if last_use[text] not in done})
            records |= {text: records[text].apart() for text in records.keys() & new.keys()}


def encode_all(
    reader: Reader, splits: Sequence[SplitText], heads: Sequence[Head], statistics: Statistics
) -> list[Any]:
    """Return a record for every text, off the device, for callers that keep them all."""

    def size_of(split: SplitText) -> int:
        return reader.size_of(split, heads)

    distinct = sorted({split.text: split for split in splits}.values(), key=size_of, reverse=True)
    records: Records = {}
    with progress_bar(len(distinct), "Encoding", " texts", reader.options.progress) as bar:
        for part in in_groups(distinct, size_of, _CHUNK_BYTES):
            read = reader.read(part, heads, statistics, bar.update)
            for split, record in zip(part, read, strict=True):
                records[split.text] = record.apart("cpu")
    return [records[split.text] for split in splits]


def _keep_only(records: Records, needed: set[str]) -> None:
    """Drop the other records, and those that go beyond the budget."""
    size = 0
    for text in list(records):
        size += records[text].nbytes if text in needed else 0
        if text not in needed or size >= _KEPT_BYTES:
            del records[text]
