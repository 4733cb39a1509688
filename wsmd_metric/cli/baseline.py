"""Fails a build when the scores fall against those of an earlier run."""

import heapq
import re
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple

from ..files import names
from ..files.cell_values import as_number
from ..files.columns import Roles
from ..files.options import ReadOptions
from ..files.pairs import FileRow, Pairs
from ..files.sources import open_table
from ..files.table import ReadError
from ..files.writers import unguarded
from ..inputs.rows import Row
from ..method.results import falls_short
from ..options.signatures import differences, parts_of
from ..plumbing.notices import counted
from .messages import say

if TYPE_CHECKING:
    from ..jobs.job import ScoredFile
    from ..scorer import WSMD

_ROWS_LISTED = 10


class _Change(NamedTuple):
    drop: float
    number: int  # of the row in the new file
    before: float
    prediction: str


def preset_of(path: Path) -> str:
    """Return the preset that a baseline's signature points to; `default` if it has none."""
    with ExitStack() as stack:
        table = open_table(path, ReadOptions(), stack, systems=False)
        signed = _added_as("wsmd_signature", table.columns)
        parts = parts_of(str(table.sample_to_score()[0][signed[-1]]) if signed else "")
    if parts.get("fusion") == "grounding":
        return "grounding"
    return "strict" if "entailment_model" in parts else "default"


def _added_as(name: str, columns: list[str]) -> list[int]:
    """A file that is scored again gains columns such as `wsmd_similarity_2`."""
    return [at for at, column in enumerate(columns) if re.fullmatch(rf"{name}(_\d+)?", column)]


def _newest(name: str, columns: list[str], path: Path) -> int:
    """Return the column that the last run added. Each run's columns open with its distance."""
    found, runs = _added_as(name, columns), _added_as("wsmd_distance", columns)
    if not found or found[-1] < max(runs[1:], default=0):
        raise ReadError(f"The baseline {path} has no {name}: write it with wsmd score.")
    return found[-1]


class Baseline:
    """The scores in a file that `wsmd score` wrote, by the inputs that they belong to."""

    def __init__(self, path: Path, pairs: Pairs, measure: str) -> None:
        self._path, self._measure = path, measure
        self._inputs: list[Hashable] = []
        self._rows: list[Row] = []
        self._scores: list[float] = []
        self._signatures: set[str] = set()
        with ExitStack() as stack:
            table = open_table(path, ReadOptions(), stack, systems=False)
            score_at, signature_at = (
                _newest(f"wsmd_{name}", table.columns, path) for name in (measure, "signature")
            )
            earlier = Pairs(table, _same_roles(pairs, table.columns), pairs.against)
            ids = [names.matching("id", side.table.columns) for side in (pairs, earlier)]
            self._id_columns, earlier_ids = ids if all(ids) else ([], [])
            is_for_spreadsheets = table.lists_as_text and table.types is None
            for pair in earlier:
                if (score := as_number(pair.cells[score_at])) is None:
                    raise ReadError(
                        f"The baseline {path} has no score in {table.noun} {pair.number}."
                    )
                self._inputs.append(_input_of(pair, earlier_ids))
                self._rows.append(_as_first_written(pair.row) if is_for_spreadsheets else pair.row)
                self._scores.append(score)
                self._signatures.add(str(pair.cells[signature_at]))
        self._require_the_same_rows(pairs)

    def _require_the_same_rows(self, pairs: Pairs) -> None:
        """A few shared rows say nothing about the others."""
        ours = Counter(_input_of(pair, self._id_columns) for pair in pairs)
        shared = (ours & Counter(self._inputs)).total()
        if not shared:
            raise ValueError(f"No row has the references of a row in the baseline {self._path}.")
        if 2 * shared < max(pairs.count, len(self._inputs)):
            raise ValueError(
                f"The baseline {self._path} has {counted(len(self._inputs), 'row')}, this file has "
                f"{pairs.count:,}, and they share only {shared:,}. They must share half of each: "
                "write a new baseline."
            )

    def require_signature(self, signature: str) -> None:
        """Refuse a baseline that has other options. One of an earlier method is scored again."""
        from ..storage.migrate import is_of_earlier_method

        for other in self._signatures - {signature}:
            if not is_of_earlier_method(other):
                theirs, ours = differences(other, signature)
                raise ValueError(
                    f"The baseline {self._path} has another signature, so its scores are not "
                    f"comparable. It has {theirs} where this run has {ours}. Score it again."
                )

    def _comparable_scores(self, scorer: "WSMD") -> Iterable[float]:
        from ..scorer import engine_of

        self.require_signature(scorer.signature)
        if self._signatures == {scorer.signature}:
            return self._scores
        say(
            f"The baseline {self._path} has an earlier method's scores, so its texts are scored "
            "again. Write a new baseline to save that time."
        )
        rescored: Any = engine_of(scorer).score(self._rows, quiet=True).measure(self._measure)
        return rescored.tolist()

    def holds(self, scored: "ScoredFile", max_drop: float) -> bool:
        """List the rows that fell most, and tell whether the mean fell by at most `max_drop`."""
        scores_of: dict[Hashable, deque[float]] = defaultdict(deque)
        for key, score in zip(self._inputs, self._comparable_scores(scored.scorer), strict=True):
            scores_of[key].append(score)
        changes = []
        for pair, values in scored.rows():
            if earlier := scores_of.get(_input_of(pair, self._id_columns)):
                before = earlier.popleft()
                drop = before - values[self._measure]
                changes.append(_Change(drop, pair.number, before, pair.row.prediction[:80]))

        new, gone = scored.pairs.count - len(changes), sum(map(len, scores_of.values()))
        if new or gone:
            say(f"Warning: not compared: {counted(new, 'new row')}, and {gone:,} of the baseline.")
        for change in heapq.nlargest(_ROWS_LISTED, changes):
            if falls_short(0, change.drop):
                scores = f"{change.before:.3f} to {change.before - change.drop:.3f}"
                say(f"  {scored.pairs.table.noun} {change.number}: {scores} {change.prediction!r}")
        before, drop = fmean(row.before for row in changes), fmean(row.drop for row in changes)
        is_held = not falls_short(max_drop, drop)
        say(
            f"Over {counted(len(changes), 'paired row')}, the mean {self._measure} went from "
            f"{before:.4f} to {before - drop:.4f}: {'within' if is_held else 'past'} "
            f"--max-drop {max_drop}."
        )
        return is_held


def _same_roles(pairs: Pairs, columns: list[str]) -> Roles:
    """Find the new file's columns in the baseline: by name or, failing that, by position."""

    def position(column: int) -> int:
        name = pairs.table.columns[column]
        return columns.index(name) if name in columns else min(column, len(columns) - 1)

    roles = pairs.roles
    asks = roles.question is not None and pairs.table.columns[roles.question] in columns
    return Roles(
        predictions=list(map(position, roles.predictions)),
        references=list(map(position, roles.references)),
        label=None,
        question=position(roles.question or 0) if asks else None,
    )


def _input_of(pair: FileRow, id_columns: list[int]) -> Hashable:
    """A spreadsheet's copy of a text may have gained an apostrophe, or other line breaks."""
    cells = [*(str(pair.cells[column]) for column in id_columns), *pair.row.others]
    return tuple(" ".join(cell.lstrip("'").split()) for cell in cells if cell.strip())


def _as_first_written(row: Row) -> Row:
    """Take off the apostrophes that keep a spreadsheet from running a text."""
    return row._replace(
        prediction=unguarded(row.prediction),
        references=[unguarded(text) for text in row.references],
        passages=[unguarded(text) for text in row.passages],
    )
