"""A job that keeps each answer's claims beside its scores, so that `wsmd ground` can resume.

The job's folder has one more file for each chunk, `claims-START.jsonl`. It is written before the
chunk's scores, and so is whole whenever they are there.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..analysis.retrieval import against_expected
from ..files.pairs import Pairs
from ..grounding.method import scores_of
from ..plumbing.atomic import replacing
from ..scorer import WSMD, engine_of
from .chunks import Chunk, as_ledger_rows, chunks_of, numbered_as_in_the_file
from .ledger import damaged

GROUNDING_CHUNK_ROWS = 16  # an answer takes about a second


class CheckedRow(NamedTuple):
    record: dict[str, Any]  # in the format `wsmd-grounding`, with the row's number
    text: str  # for the terminal


class ClaimFiles:
    """The claims in a job's folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def run(
        self, checker: WSMD, chunks: Iterator[Chunk], noun: str
    ) -> Iterator[tuple[int, np.ndarray]]:
        """Be the job's `Runner`."""
        for chunk in chunks:
            with numbered_as_in_the_file(chunk, noun):
                groundings = engine_of(checker).ground(chunk.rows, quiet=True)
                compared = against_expected(chunk.rows, checker)
            lines = []
            for number, grounding, found in zip(chunk.numbers, groundings, compared, strict=True):
                record = {
                    "row": number,
                    **grounding.to_dict(),
                    **(found._asdict() if found else {}),
                }
                text = f"{noun} {number}: {grounding}" + (f"\n  {found}" if found else "")
                lines.append(json.dumps(CheckedRow(record, text)))
            with replacing(self._path(chunk)) as draft:
                draft.write_text("\n".join(lines))
            yield chunk.start, as_ledger_rows(scores_of(groundings, checker.signature), checker)

    def rows(self, pairs: Pairs) -> Iterator[CheckedRow]:
        """Yield the rows of a finished job in their order."""
        for chunk in chunks_of(pairs, GROUNDING_CHUNK_ROWS):
            try:
                lines = self._path(chunk).read_text().splitlines()
                rows = [CheckedRow(*json.loads(line)) for line in lines]
            except (FileNotFoundError, ValueError, TypeError):
                rows = []
            if len(rows) != len(chunk.rows):
                raise damaged(self._folder)
            yield from rows

    def _path(self, chunk: Chunk) -> Path:
        return self._folder / f"claims-{chunk.start}.jsonl"
