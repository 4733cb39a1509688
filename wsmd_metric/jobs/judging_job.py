"""A job that judges a file's answers, can resume, and writes each row with its verdict.

Beside its ledger, the job's folder has each chunk's verdicts in `claims-START.jsonl`. That file is
written before the chunk's rows of the ledger, and so is whole whenever they are there.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any

import numpy as np

from ..files.answers import Answers
from ..files.table import distinct_names
from ..files.writers import write_rows
from ..judge.cases import Case, case_of
from ..judge.judge import Judge, JudgeInParts
from ..judge.summary import Verdicts
from ..judge.verdict import Verdict, verdict_from
from ..options.signatures import digest
from ..plumbing.atomic import replacing
from ..plumbing.notices import progress_bar
from ..scoring.review import warn_of_troubles
from .ledger import damaged, input_fingerprint, open_ledger, set_aside_if_outdated

CHUNK_ROWS = 16  # an answer with a source takes about half a second
_ADDED = ("verdict", "passed", "sure", "probability", "reasons", "blame", "signature")


def cases_in(answers: Answers) -> list[Case]:
    return [case_of(one.row, one.references, one.has_source) for one in answers]


def names_in(answers: Answers) -> list[str]:
    """Return such names as "line 12"."""
    return [f"{answers.table.noun} {one.of_file.number}" for one in answers]


def judge_file(
    answers: Answers,
    judge: Judge,
    folder: Path,
    say: Callable[[str], None],
    allows_refusals: bool = False,
) -> Verdicts:
    """Judge the rows that the job in `folder` lacks, and return all verdicts."""
    cases, verdicts = cases_in(answers), Verdicts()
    in_parts = JudgeInParts(judge, cases, allows_refusals)
    identity = {
        "input": input_fingerprint(answers.table.origin),
        "reading": digest(repr(allows_refusals), *map(repr, cases)),
        "signature": in_parts.signature,
    }
    if moved_to := set_aside_if_outdated(folder, in_parts.signature):
        say(f"The interrupted run has an earlier method's verdicts, and is kept as {moved_to}.")
    with open_ledger(folder, identity, len(cases), ["troubles"]) as ledger:
        if finished := ledger.finished_rows():
            say(f"Resuming: {finished:,} of {len(cases):,} rows are judged already.")
        with progress_bar(len(cases) - finished, "Judging", " rows", in_parts.progress) as bar:
            for start in range(0, len(cases), CHUNK_ROWS):
                chunk, path = cases[start : start + CHUNK_ROWS], folder / f"claims-{start}.jsonl"
                if not ledger.has(start, len(chunk)):
                    found, troubles = in_parts.judged(chunk)
                    with replacing(path) as draft:
                        draft.write_text("\n".join(json.dumps(one.to_dict()) for one in found))
                    ledger.write(start, np.array(troubles, float)[:, None])
                    bar.update(len(chunk))
                verdicts += _read(path, chunk)
        flags = ledger.read(0, len(cases))[:, 0].astype(int).tolist()
    numbers = (one.of_file.number for one in answers)
    flagged = zip(numbers, flags, ([case.answer, *case.references] for case in cases), strict=True)
    warn_of_troubles(flagged, in_parts.max_tokens, noun=answers.table.noun)
    return verdicts


def _read(path: Path, cases: Sequence[Case]) -> list[Verdict]:
    try:
        records = map(json.loads, path.read_text().splitlines())
        return [verdict_from(*both) for both in zip(records, cases, strict=True)]
    except (FileNotFoundError, ValueError, TypeError, KeyError):
        raise damaged(path.parent) from None


def write_verdicts(
    file: IO[bytes],
    kind: str,
    answers: Answers,
    verdicts: Verdicts,
    order: Iterable[int] | None = None,
    to_label: bool = False,
) -> None:
    """Write the file's rows, or those at the positions in `order`, each with its verdict.

    With `to_label`, they get a blank column `label` too.
    """
    cells = [one.of_file.cells for one in answers]
    positions = list(range(len(cells)) if order is None else order)

    def rows() -> Iterator[list[Any]]:
        for at in positions:
            one = verdicts[at]
            reasons = "\n".join(map(str, one.reasons))
            found = one.outcome, one.passed, one.sure, round(one.probability, 4), reasons
            yield [*cells[at], *found, one.blame or "", one.signature, *[""] * to_label]

    added = [*(f"wsmd_{name}" for name in _ADDED), *["label"] * to_label]
    write_rows(file, kind, distinct_names(answers.table.columns + added), rows, answers.table)
