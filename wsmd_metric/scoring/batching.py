"""Scores any number of pairs in bounded memory, encoding a repeated text once."""

from collections.abc import Sequence

import numpy as np

from ..notices import progress_bar
from ..sentence.sentence import Sentence, SplitText
from ..sentence.statistics import Statistics
from ..settings import Head
from .grouping import in_groups
from .pairs import HeadScores, PairSolver
from .reader import Reader

_CHUNK_BYTES = 96 << 20
_KEPT_BYTES = 512 << 20  # past this, a text that comes again is encoded again

SplitPair = tuple[SplitText, SplitText]


def score_pairs(
    reader: Reader,
    solver: PairSolver,
    pairs: Sequence[SplitPair],
    heads: tuple[Head, ...],
    statistics: Statistics,
) -> HeadScores:
    """Without heads, the arrays have one column, for the words alone."""

    def size_of(row: int) -> int:
        return sum(reader.size_of(split, heads) for split in pairs[row])

    results = np.zeros((3, len(pairs), max(len(heads), 1)))
    first_row: dict[frozenset[str], int] = {}
    same_as = [
        first_row.setdefault(frozenset((first.text, second.text)), row)
        for row, (first, second) in enumerate(pairs)
    ]
    rows = [row for texts, row in first_row.items() if len(texts) == 2]
    rows.sort(key=lambda row: -max(len(split.ids) for split in pairs[row]))
    last_use = {split.text: row for row in rows for split in pairs[row]}
    kept: dict[str, Sentence] = {}
    with progress_bar(len(last_use), "Scoring", " texts", reader.settings.progress) as bar:
        for chunk in in_groups(rows, size_of, _CHUNK_BYTES):
            new = {one.text: one for row in chunk for one in pairs[row] if one.text not in kept}
            sentences = reader.read(list(new.values()), heads, statistics, bar.update)
            kept.update(zip(new, sentences, strict=True))
            del sentences
            results[:, chunk] = solver.terms(
                [(kept[pairs[row][0].text], kept[pairs[row][1].text]) for row in chunk], len(heads)
            )
            done = set(chunk)
            kept = _within_budget({t: one for t, one in kept.items() if last_use[t] not in done})
    return HeadScores(heads, *results[:, same_as])


def read_all(
    reader: Reader, splits: Sequence[SplitText], heads: Sequence[Head], statistics: Statistics
) -> list[Sentence]:
    """A sentence for every text, for callers that keep them all."""
    distinct = sorted({one.text: one for one in splits}.values(), key=lambda one: -len(one.ids))
    sentences: dict[str, Sentence] = {}
    with progress_bar(len(distinct), "Encoding", " texts", reader.settings.progress) as bar:
        for part in in_groups(distinct, lambda split: reader.size_of(split, heads), _CHUNK_BYTES):
            read = reader.read(part, heads, statistics, bar.update)
            sentences.update(zip((split.text for split in part), read, strict=True))
    return [sentences[split.text] for split in splits]


def _within_budget(sentences: dict[str, Sentence]) -> dict[str, Sentence]:
    sizes = np.cumsum([sentence.nbytes for sentence in sentences.values()])
    return dict(list(sentences.items())[: np.searchsorted(sizes, _KEPT_BYTES)])
