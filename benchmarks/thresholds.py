"""A gate's error rates at some thresholds. Under `strict`, a likely contradiction fails a row too.

python -m benchmarks.thresholds [tune] [report]
"""

import warnings
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from wsmd_metric import WSMD, WSMDWarning
from wsmd_metric.claims.verdicts import LIKELY

from . import data, suite
from .measuring import Table, print_tables

_THRESHOLDS = {"strict": (0.3, 0.4, 0.5, 0.6), "default": (0.4, 0.5, 0.6, 0.8)}
_ROWS = 1000
_ALIKE, _UNLIKE = 4, 2  # of STS-B's ratings; the pairs between them are left out


def error_rates(scores: np.ndarray, labels: np.ndarray, threshold: float) -> tuple[float, float]:
    """The share of good rows that fail, and of bad rows that pass."""
    return np.mean(scores[labels == 1] < threshold), np.mean(scores[labels == 0] >= threshold)


def gated(scorer: WSMD, name: str, use: str) -> tuple[np.ndarray, np.ndarray]:
    """Return a set's scores, with 0 for a likely contradiction, and its labels as 0 and 1."""
    task, questions = suite.load(name, use).take(slice(_ROWS)), None
    if name == "nq301":
        questions = [
            row["question"] for row in data.json_lines(data.FOLDER / f"suite/nq301.{use}.jsonl")
        ]
    scores: Any = scorer.score(task.predictions, task.references, questions=questions)
    found = scores.similarities
    if scores.contradictions is not None:
        found = np.where(scores.contradictions > LIKELY, 0, found)
    if name != "stsb":
        return found, task.labels
    is_clear = (task.labels >= _ALIKE) | (task.labels <= _UNLIKE)
    return found[is_clear], task.labels[is_clear] >= _ALIKE


def rows(use: str) -> Iterator[list[str]]:
    for preset, thresholds in _THRESHOLDS.items():
        scorer = WSMD(preset)
        sets = [gated(scorer, name, use) for name in _SETS]
        for threshold in thresholds:
            rates = (error_rates(*one, threshold) for one in sets)
            yield [
                f"`{preset}`",
                str(threshold),
                *(f"{good:.0%}; {bad:.0%}" for good, bad in rates),
            ]


_SETS = ("nq301", "stsb", "sugarcrepe", "menli", "paws")
_HEADER = ["Preset", "Threshold", *_SETS]
_TABLES: dict[str, Table] = {use: (_HEADER, partial(rows, use)) for use in ("tune", "report")}

if __name__ == "__main__":
    warnings.simplefilter("ignore", WSMDWarning)
    print_tables(_TABLES)
