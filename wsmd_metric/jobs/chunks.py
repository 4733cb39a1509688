"""A job's rows in chunks. Their bounds depend on the input alone, so a resumed run repeats them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from ..files.pairs import FileRow
from ..inputs.rows import Row
from ..method.results import OPTIONAL_MEASURES, Scores
from ..plumbing.notices import LongTextError
from ..scorer import WSMD, engine_of
from .ledger import FIRST_COLUMNS

CHUNK_ROWS = 512
_CHARACTERS = 500_000


class Chunk(NamedTuple):
    start: int
    numbers: list[int]  # as the file counts its rows
    rows: list[Row]


# Gives each chunk's start and its rows for the ledger, in any order.
Runner = Callable[[WSMD, Iterator[Chunk], str], Iterator[tuple[int, np.ndarray]]]


def chunks_of(pairs: Iterable[FileRow], most_rows: int = CHUNK_ROWS) -> Iterator[Chunk]:
    chunk, size = Chunk(0, [], []), 0
    for pair in pairs:
        chunk.numbers.append(pair.number)
        chunk.rows.append(pair.row)
        size += len(pair.row.prediction) + sum(map(len, pair.row.others))
        if len(chunk.numbers) == most_rows or size >= _CHARACTERS:
            yield chunk
            chunk, size = Chunk(chunk.start + len(chunk.numbers), [], []), 0
    if chunk.numbers:
        yield chunk


def ledger_columns(scorer: WSMD) -> list[str]:
    optional = [name for name in scorer.measures if name in OPTIONAL_MEASURES]
    return [*FIRST_COLUMNS, *optional]


@contextmanager
def numbered_as_in_the_file(chunk: Chunk, noun: str) -> Iterator[None]:
    """Let an error name a chunk's rows as the user's editor does."""
    try:
        yield
    except LongTextError as error:
        raise error.renumbered(chunk.numbers, noun) from None


def score_chunk(scorer: WSMD, chunk: Chunk, noun: str) -> np.ndarray:
    with numbered_as_in_the_file(chunk, noun):
        return as_ledger_rows(engine_of(scorer).score(chunk.rows, quiet=True), scorer)


def as_ledger_rows(scores: Scores, scorer: WSMD) -> np.ndarray:
    columns = [
        scores.troubles if name == "troubles" else scores.measure(name)
        for name in ledger_columns(scorer)
    ]
    blank = np.zeros(len(scores.distances))
    return np.column_stack([blank if column is None else column for column in columns])


def run_here(scorer: WSMD, chunks: Iterator[Chunk], noun: str) -> Iterator[tuple[int, np.ndarray]]:
    return ((chunk.start, score_chunk(scorer, chunk, noun)) for chunk in chunks)
