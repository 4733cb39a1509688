"""Rows of a prediction and its references, from checked input to scores."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..methods import Method, Record, SplitText, Statistics
from .batching import score_pairs
from .calibration import Calibration
from .fitting import fit_statistics, warn_if_small
from .results import HeadScores, Scores
from .review import find_troubles, warn_of_troubles


class SplitRows(NamedTuple):
    splits: dict[str, SplitText]
    statistics: Statistics
    troubles: list[int]


def split_rows(
    method: Method,
    statistics: Statistics | None,
    rows: Sequence[Sequence[str]],
    prompt: str | None = None,
    quiet: bool = False,
) -> SplitRows:
    """Without fitted statistics, any that are needed come from the rows."""
    texts = [text for row in rows for text in row]
    splits = method.split(texts, prompt)
    troubles = find_troubles(method, rows, splits)
    if not quiet:
        warn_of_troubles(
            zip(range(len(rows)), troubles, rows, strict=True), method.split.max_tokens
        )
    if statistics is None and method.settings.needs_corpus:
        warn_if_small(len(splits))
        statistics = fit_statistics(method, texts, lambda _: splits)
    return SplitRows(splits, statistics or Statistics(), troubles)


def unpadded(references: Sequence[str]) -> list[int]:
    """The positions of the references that count: blank ones beside others are only padding."""
    return [at for at, text in enumerate(references) if text.strip()] or [0]


def score_rows(
    method: Method, calibration: Calibration | None, rows: Sequence[Sequence[str]], split: SplitRows
) -> dict[str, Any]:
    """The fields of `Scores` but the signature. Each measure takes its own best reference."""
    pairs = [(split.splits[row[0]], split.splits[other]) for row in rows for other in row[1:]]
    counts = np.array([len(row) - 1 for row in rows], int)
    starts, owners = np.cumsum(counts) - counts, np.arange(len(rows)).repeat(counts)
    terms = score_pairs(method, pairs, method.scoring_heads, split.statistics, owners.tolist())
    means = {name: values.mean(axis=1) for name, values in terms.items()}
    empty = np.array([bool(a.sentences) != bool(b.sentences) for a, b in pairs], bool)
    ranked = np.where(empty, np.inf, means["distance"])
    closest = np.lexsort((ranked, owners))[starts]
    fields: dict[str, Any] = dict.fromkeys(Scores._fields[:-1])
    fields |= {
        "distances": means["distance"][closest],
        "similarities": np.where(empty, 0.0, method.similarity(means["distance"]))[closest],
        "troubles": np.array(split.troubles, int),
        "closest": closest - starts,
    }
    if calibration:
        probabilities = calibration.probabilities(HeadScores.of(method.scoring_heads, terms))
        fields["probabilities"] = np.where(empty, 0.0, probabilities)[closest]
    for name in means.keys() & {"precision", "recall"}:
        fields[f"{name}s"] = np.maximum.reduceat(means[name], starts).clip(0, 1)
    if "contradiction" in means:
        fields["contradictions"] = means["contradiction"][closest]
    return fields


def distances_of(method: Method, pairs: Sequence[tuple[Record, Record]]) -> np.ndarray:
    return method.terms(pairs, len(method.scoring_heads), repeatable=True)["distance"].mean(axis=1)


def similarities_of(
    method: Method, pairs: Sequence[tuple[Record, Record]], distances: np.ndarray | None = None
) -> np.ndarray:
    distances = distances_of(method, pairs) if distances is None else distances
    empty = [bool(first.key) != bool(second.key) for first, second in pairs]
    return np.where(np.array(empty, bool), 0.0, method.similarity(distances))
