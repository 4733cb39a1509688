"""Scores a file of pairs into a ledger, and writes its rows out with their scores."""

import errno
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from ..encoding.fitting import warn_if_small
from ..files.pairs import FileRow, Pairs
from ..files.table import distinct_names
from ..files.writers import write_rows
from ..inputs.rows import Against
from ..method.results import MEASURES, OPTIONAL_MEASURES, Scores
from ..options.signatures import digest
from ..plumbing.atomic import remove_drafts
from ..plumbing.notices import Trouble, progress_bar
from ..scorer import WSMD, engine_of, for_parts
from ..scoring.review import warn_of_troubles
from .chunks import CHUNK_ROWS, Runner, chunks_of, ledger_columns, run_here
from .ledger import Ledger, claim, discard, input_fingerprint, open_ledger, set_aside_if_outdated


class ScoredFile:
    """A file's rows together with the ledger that has their scores."""

    def __init__(self, pairs: Pairs, scorer: WSMD, ledger: Ledger) -> None:
        self.pairs, self.scorer, self._ledger = pairs, scorer, ledger
        self.signature, self._measures = scorer.signature, ("distance", *scorer.measures)

    def rows(self) -> Iterator[tuple[FileRow, dict[str, float]]]:
        """Yield each pair, with its values by the ledger's names."""
        names, blocks = self._ledger.columns, self._ledger.blocks()
        values = (dict(zip(names, row, strict=True)) for block in blocks for row in block.tolist())
        return zip(self.pairs, values, strict=True)

    def scores(self) -> Scores:
        """Bring all rows' numbers into memory, at 8 bytes each."""
        read = dict(
            zip(self._ledger.columns, self._ledger.read(0, self.pairs.count).T, strict=True)
        )
        fields = {MEASURES[name]: read[name] for name in self._measures}
        troubles = read["troubles"].astype(int)
        if self.pairs.against is Against.PASSAGES:
            fields["refused"] = troubles & Trouble.REFUSED.value > 0
        return Scores(**fields, troubles=troubles, signature=self.signature)

    def warn_of_troubles(self) -> None:
        column = self._ledger.columns.index("troubles")
        if any(block[:, column].any() for block in self._ledger.blocks()):
            rows = (
                (pair.number, int(values["troubles"]), pair.row.texts)
                for pair, values in self.rows()
            )
            warn_of_troubles(rows, self.scorer.max_tokens, noun=self.pairs.table.noun)

    def write(self, file: IO[bytes], kind: str, *, with_signature: bool = True) -> None:
        # Measures that only some presets have come last, so the other columns keep their places.
        later = [name for name in self._measures if name in OPTIONAL_MEASURES]
        names = [name for name in self._measures if name not in later]
        names += ["note", *["signature"] * with_signature, *later]

        def rows() -> Iterator[list[Any]]:
            for pair, values in self.rows():
                notes = {"note": Trouble(int(values["troubles"])).note, "signature": self.signature}
                yield [*pair.cells, *map({**values, **notes}.get, names)]

        table, added = self.pairs.table, [f"wsmd_{name}" for name in names]
        write_rows(file, kind, distinct_names(table.columns + added), rows, table)


@contextmanager
def work_folder(output: Path | None, restart: bool) -> Iterator[Path]:
    """Yield the folder where scores wait for the output. An unwritable output fails at once."""
    with ExitStack() as stack:
        if output is None:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="wsmd-"))) / "job"
        else:
            folder = output.with_name(output.name + ".partial")
            if output.exists() and not (output.is_file() and os.access(output, os.W_OK)):
                raise OSError(f"Cannot write {output}: it is read-only, or is not a plain file.")
        try:
            stack.enter_context(claim(folder))
        except OSError as error:
            raise OSError(f"Cannot write {output or folder}: {error.strerror or error}") from None
        if output:
            remove_drafts(output)
        if restart:
            discard(folder)
        try:
            yield folder
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            again = "Make room and run the same command again: finished rows are kept."
            raise OSError(
                f"Cannot write {output or 'the results'}: the disk is full ({error.strerror}). "
                + (again if output else "")
            ) from None
        discard(folder)


@contextmanager
def run_job(
    pairs: Pairs,
    scorer: WSMD,
    folder: Path,
    say: Callable[[str], None],
    runner: Runner = run_here,
    chunk_rows: int = CHUNK_ROWS,
) -> Iterator[ScoredFile]:
    """Score the rows that the ledger in `folder` lacks."""
    fingerprint = input_fingerprint(pairs.table.origin)
    engine_of(scorer).require_language(pair.row for pair in pairs)
    if scorer.needs_fit:
        warn_if_small(2 * pairs.count)
        scorer.fit(text for pair in pairs for text in pair.row.texts)
    reading = _digest_of_reading(pairs, chunk_rows)
    identity = {"input": fingerprint, "reading": reading, "signature": scorer.signature}
    if moved_to := set_aside_if_outdated(folder, scorer.signature):
        say(
            "The interrupted run has an earlier method's scores, so this one starts again. "
            f"Its folder is kept as {moved_to}."
        )
    with open_ledger(folder, identity, pairs.count, ledger_columns(scorer)) as ledger:
        if finished := ledger.finished_rows():
            say(f"Resuming: {finished:,} of {pairs.count:,} rows are scored already.")
        missing = (
            chunk
            for chunk in chunks_of(pairs, chunk_rows)
            if not ledger.has(chunk.start, len(chunk.numbers))
        )
        with progress_bar(
            pairs.count - finished, "Scoring", " rows", scorer.settings.progress
        ) as bar:
            for start, values in runner(for_parts(scorer), missing, pairs.table.noun):
                ledger.write(start, values)
                bar.update(len(values))
        is_changed = input_fingerprint(pairs.table.origin) != fingerprint
        if is_changed or ledger.finished_rows() != pairs.count:
            discard(folder)
            raise ValueError(f"{pairs.table.name} changed while it was being scored. Run again.")
        scored = ScoredFile(pairs, scorer, ledger)
        scored.warn_of_troubles()
        yield scored


def _digest_of_reading(pairs: Iterable[FileRow], chunk_rows: int) -> str:
    reading = "" if chunk_rows == CHUNK_ROWS else str(chunk_rows)
    for chunk in chunks_of(pairs, chunk_rows):
        predictions = [row.prediction for row in chunk.rows]
        others = [list(row.others) for row in chunk.rows]
        # This spelling is part of the format `wsmd-job`.
        spelled = f"start={chunk.start}, numbers={chunk.numbers}, predictions={predictions}"
        reading = digest(reading, f"Chunk({spelled}, references={others})")
        more = [(row.question, row.expected) for row in chunk.rows]
        reading = digest(reading, repr(more)) if any(map(any, more)) else reading
    return reading
