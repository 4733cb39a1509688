"""Scores any number of pairs in bounded memory, encoding a repeated text once."""

from collections.abc import Sequence

import numpy as np

from ..grouping import in_groups
from ..methods import Method, Record, SplitText, Statistics, Terms
from ..notices import progress_bar
from ..settings import Head

_CHUNK_BYTES = 96 << 20
_KEPT_BYTES = 512 << 20  # past this, a text that comes again is encoded again


def score_pairs(
    method: Method,
    pairs: Sequence[tuple[SplitText, SplitText]],
    heads: tuple[Head, ...],
    statistics: Statistics,
    owners: Sequence[int] | None = None,
) -> Terms:
    """Of the pairs that have one number in `owners`, only the best need exact terms."""
    first_row: dict[tuple[str, str], int] = {}
    same_as = [
        first_row.setdefault((first.text, second.text), row)
        for row, (first, second) in enumerate(pairs)
    ]
    rivals = list(range(len(pairs)) if owners is None else owners)
    for row, first in enumerate(same_as):
        if rivals[row] != rivals[first]:  # wanted by two rows, so it has no rival
            rivals[first] = -1 - first
    distinct = {split.text: split for pair in pairs for split in pair}
    sizes = {text: method.size_of(split, heads) for text, split in distinct.items()}
    size_of = {row: sizes[first] + sizes[second] for (first, second), row in first_row.items()}
    rows = sorted(size_of, key=lambda row: -max(sizes[split.text] for split in pairs[row]))
    last_use = {split.text: row for row in rows for split in pairs[row]}
    results = {name: np.zeros((len(pairs), max(len(heads), 1))) for name in method.term_names}
    kept: dict[str, Record] = {}
    with progress_bar(len(distinct), "Scoring", " texts", method.settings.progress) as bar:
        for chunk in in_groups(rows, size_of.__getitem__, _CHUNK_BYTES):
            new = {one.text: one for row in chunk for one in pairs[row] if one.text not in kept}
            records = method.prepare(list(new.values()), heads, statistics, bar.update)
            kept.update(zip(new, records, strict=True))
            del records
            asked = [(kept[pairs[row][0].text], kept[pairs[row][1].text]) for row in chunk]
            terms = method.best_terms(asked, len(heads), [rivals[row] for row in chunk])
            del asked
            for name, values in terms.items():
                results[name][chunk] = values
            done = set(chunk)
            kept = _within_budget({t: one for t, one in kept.items() if last_use[t] not in done})
            kept |= {text: kept[text].apart() for text in kept.keys() & new.keys()}
    return {name: values[same_as] for name, values in results.items()}


def read_all(method: Method, splits: Sequence[SplitText], statistics: Statistics) -> list[Record]:
    """A record for every text, off the device, for callers that keep them all."""
    heads = method.scoring_heads

    def size_of(split: SplitText) -> int:
        return method.size_of(split, heads)

    distinct = sorted({one.text: one for one in splits}.values(), key=size_of, reverse=True)
    records: dict[str, Record] = {}
    with progress_bar(len(distinct), "Encoding", " texts", method.settings.progress) as bar:
        for part in in_groups(distinct, size_of, _CHUNK_BYTES):
            read = method.prepare(part, heads, statistics, bar.update)
            records |= {split.text: one.apart("cpu") for split, one in zip(part, read, strict=True)}
    return [records[split.text] for split in splits]


def _within_budget(records: dict[str, Record]) -> dict[str, Record]:
    sizes = np.cumsum([record.nbytes for record in records.values()])
    return dict(list(records.items())[: np.searchsorted(sizes, _KEPT_BYTES)])
