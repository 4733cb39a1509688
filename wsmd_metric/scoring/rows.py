"""Rows of a prediction and its references, from checked input to scores."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..methods import Method
from ..notices import Trouble
from ..reading import SplitText, Statistics
from .calibration import Calibration
from .fitting import fit_statistics, warn_if_small
from .pairs import score_pairs
from .results import HeadScores
from .review import find_troubles, require_whole, warn_of_troubles


class SplitRows(NamedTuple):
    """Rows whose texts are split, and ready for the encoder."""

    rows: Sequence[Sequence[str]]  # a prediction, then its references
    splits: dict[str, SplitText]
    statistics: Statistics
    troubles: list[int]  # each row's `Trouble` flags
    quiet: bool

    def add_troubles(self, method: Method, found: Sequence[int]) -> None:
        """Note flags that showed only in scoring, one number for each row."""
        new = [flags & ~known for flags, known in zip(found, self.troubles, strict=True)]
        self.troubles[:] = [flags | known for flags, known in zip(new, self.troubles, strict=True)]
        _tell(method, self.rows, new, self.quiet)


def split_rows(
    method: Method,
    statistics: Statistics | None,
    rows: Sequence[Sequence[str]],
    prompt: str | None = None,
    quiet: bool = False,
) -> SplitRows:
    """Split and review the rows. Without fitted statistics, any that are needed come from them."""
    texts = [text for row in rows for text in row]
    splits = method.reader.split(texts, prompt)
    troubles = find_troubles(method.settings, rows, splits)
    _tell(method, rows, troubles, quiet)
    if statistics is None and method.settings.needs_corpus:
        warn_if_small(len(splits))
        statistics = fit_statistics(method.reader, texts, lambda _: splits)
    return SplitRows(rows, splits, statistics or Statistics(), troubles, quiet)


def _tell(method: Method, rows: Sequence[Sequence[str]], troubles: list[int], quiet: bool) -> None:
    max_tokens = method.reader.split.max_tokens
    if method.settings.long_texts == "error":
        require_whole(troubles, max_tokens)
    if not quiet:
        warn_of_troubles(zip(range(len(rows)), troubles, rows, strict=True), max_tokens)


class Rows(NamedTuple):
    """A caller's rows. Blank references beside others are only padding, and are left out."""

    texts: list[list[str]]  # a prediction, then the references that count
    positions: list[list[int]]  # of those references among all that were given

    @classmethod
    def of(cls, predictions: Sequence[str], references: Sequence[Sequence[str]]) -> "Rows":
        positions = [
            [index for index, text in enumerate(given) if text.strip()] or [0]
            for given in references
        ]
        texts = [
            [prediction, *(given[index] for index in counted)]
            for prediction, given, counted in zip(predictions, references, positions, strict=True)
        ]
        return cls(texts, positions)

    def as_given(self, chosen: Sequence[int]) -> np.ndarray:
        """Turn a position among each row's references that count into the caller's own."""
        both = zip(self.positions, chosen, strict=True)
        return np.array([positions[index] for positions, index in both], int)


def score_rows(method: Method, calibration: Calibration | None, split: SplitRows) -> dict[str, Any]:
    """Return the fields of `Scores` but the signature. Each measure takes its best reference."""
    splits, rows = split.splits, split.rows
    pairs = [(splits[row[0]], splits[reference]) for row in rows for reference in row[1:]]
    counts = np.array([len(row) - 1 for row in rows], int)
    starts, owners = np.cumsum(counts) - counts, np.arange(len(rows)).repeat(counts)
    terms = score_pairs(method, pairs, method.scoring_heads, split.statistics, owners.tolist())
    means = {name: values.mean(axis=1) for name, values in terms.items()}
    if "cut_off" in means:
        is_cut_off = np.maximum.reduceat(means["cut_off"], starts) > 0
        split.add_troubles(method, (is_cut_off * Trouble.TRUNCATED.value).tolist())

    one_is_empty = np.array([bool(a.sentences) != bool(b.sentences) for a, b in pairs], bool)
    closest = np.lexsort((np.where(one_is_empty, np.inf, means["distance"]), owners))[starts]
    fields: dict[str, Any] = {
        "distances": means["distance"][closest],
        "similarities": method.similarities(means["distance"], one_is_empty)[closest],
        "probabilities": None,
        "troubles": np.array(split.troubles, int),
        "closest": closest - starts,
    }
    if calibration:
        probabilities = calibration.probabilities(HeadScores.of(method.scoring_heads, terms))
        fields["probabilities"] = np.where(one_is_empty, 0.0, probabilities)[closest]
    for name in means.keys() & {"precision", "recall"}:
        fields[f"{name}s"] = np.maximum.reduceat(means[name], starts).clip(0, 1)
    if "contradiction" in means:
        fields["contradictions"] = means["contradiction"][closest]
    return fields
