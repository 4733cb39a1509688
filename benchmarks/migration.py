"""Carrying an earlier release's calibration over to today's terms.

python -m benchmarks.migration [fit] [decisions]

`fit` gives the maps in `wsmd_metric/storage/migrate.py`. `decisions` checks them on another model,
with other pairs, and with the calibrations that the releases themselves stored.
"""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from wsmd_metric import WSMD, HeadScores, WSMDWarning
from wsmd_metric.method.calibration import features
from wsmd_metric.storage.migrate import TERM_MAPS

from . import data
from .measuring import Table, print_tables, remembered
from .other_commit import code_of

_COMMITS = {
    1: "e8fed02",
    2: "c2eee32",
    3: "95e3924",
    4: "ad58a7f",
}  # by their versions of the default
_STORED = Path(__file__).parents[1] / "tests" / "stored"
_FITTED_ON = "sentence-transformers/all-MiniLM-L6-v2"
_PAIRS = 1000


def from_release(version: int, *request: Any) -> np.ndarray:
    """Return what a release's code gives. `request` is what `code_of` takes."""

    def compute() -> np.ndarray:
        with code_of(_COMMITS[version]) as ask:
            result = ask(*request)[1]
        return np.array(result[1:] if request[2] == "head_scores" else result)

    return remembered((_COMMITS[version], request), compute)


def fit_rows() -> Iterator[list[object]]:
    pairs, scorer = data.read(data.PAWS_DEV).take(slice(_PAIRS))[:2], WSMD(model=_FITTED_ON)
    present = features(scorer.head_scores(*pairs))
    options = {"model": _FITTED_ON, "heads": scorer.heads}
    for version in TERM_MAPS:
        terms = from_release(version, "default", options, "head_scores", *pairs)
        earlier = features(HeadScores(scorer.heads, *terms))
        maps = (
            np.polyfit(present[:, columns].ravel(), earlier[:, columns].ravel(), 1)
            for columns in (slice(1), slice(1, None))
        )
        yield [version, *(f"{slope:.3f}, {shift:.3f}" for slope, shift in maps)]


def decision_rows() -> Iterator[list[object]]:
    pairs = data.read(data.PAWS_DEV).take(slice(-_PAIRS, None))[:2]
    for version in TERM_MAPS:
        folder = _STORED / f"release-{version}" / "calibrated"
        scorer = WSMD(folder)
        earlier = from_release(version, str(folder), {}, "probabilities", *pairs)
        before, now = np.array([earlier, scorer.probabilities(*pairs)]) >= scorer.threshold
        yield [_COMMITS[version], f"{np.mean(before == now):.1%}"]


_TABLES: dict[str, Table] = {
    "fit": (["Version", "Word term: slope, shift", "Structure terms"], fit_rows),
    "decisions": (["Stored by", "Decisions that stay"], decision_rows),
}

if __name__ == "__main__":
    warnings.simplefilter("ignore", WSMDWarning)
    print_tables(_TABLES)
