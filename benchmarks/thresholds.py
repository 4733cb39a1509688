"""Thresholds for a gate: chosen on tune files, with their error rates on the report files.

python -m benchmarks.thresholds
"""

import warnings
from collections.abc import Iterator

import numpy as np

from wsmd_metric import WSMDWarning

from . import suite
from .measuring import print_table
from .quality import measures, scorers
from .settings import unseen_paws
from .sharing import shared_models

_PRESETS = ("`default`", "`strict`")
_MEASURES = ("similarity", "precision", "recall")
_REPORT_ROWS = 1000
_CANDIDATES = np.arange(1, 100) / 100


def error_rates(scores: np.ndarray, labels: np.ndarray, threshold: float) -> tuple[float, float]:
    """The share of good rows that fail, and of bad rows that pass."""
    return np.mean(scores[labels == 1] < threshold), np.mean(scores[labels == 0] >= threshold)


def rows() -> Iterator[list[str]]:
    ours = [scorers("en")[name] for name in _PRESETS]
    for tune, at in (suite.load("nq301", "tune"), 2), (unseen_paws().take(slice(500)), 0):
        report = suite.load(tune.name).take(slice(_REPORT_ROWS))
        with shared_models(ours):
            found = [(measures(one, tune), measures(one, report)) for one in ours]
        for name, (known, new) in zip(_PRESETS, found, strict=True):
            best = min(_CANDIDATES, key=lambda one: sum(error_rates(known[at], tune.labels, one)))
            rates = (f"{rate:.0%}" for rate in error_rates(new[at], report.labels, best))
            yield [tune.name, name, _MEASURES[at], f"{best:.2f}", *rates]


if __name__ == "__main__":
    warnings.simplefilter("ignore", WSMDWarning)
    header = ["Set", "Preset", "Measure", "Threshold", "Good rows that fail", "Bad rows that pass"]
    print_table(header, rows())
