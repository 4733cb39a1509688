"""The logistic formula behind a verdict. `python -m benchmarks.fit_judge` fits the built-in one."""

import json
import math
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from ..options.signatures import digest
from .finding import REFERENCE_MEASURES, SOURCE_MEASURES, Findings

VERSION = 1  # of the measures; a change to them raises it
MEASURES = REFERENCE_MEASURES, SOURCE_MEASURES


class Formula(NamedTuple):
    """Each check gives log-odds that a person would pass the answer, and the lower one counts."""

    reference: tuple[float, ...]  # a weight for each measure, and then the constant
    source: tuple[float, ...]
    band: float  # a verdict is sure if its log-odds are further than this from 0

    @classmethod
    def of(cls, record: dict[str, Any]) -> "Formula":
        weights = [tuple(map(float, record[check])) for check in Findings._fields]
        if [len(one) for one in weights] != [len(names) + 1 for names in MEASURES]:
            raise ValueError("Its weights do not fit the measures.")
        band = math.inf if record["band"] is None else float(record["band"])
        return cls(weights[0], weights[1], band)

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"band": None if math.isinf(self.band) else self.band}

    @property
    def digest(self) -> str:
        return digest(repr(tuple(self)))

    @property
    def weights(self) -> np.ndarray:
        """As (checks, measures + 1)."""
        return np.array([self.reference, self.source])

    def with_weights(self, weights: np.ndarray) -> "Formula":
        reference, source = map(tuple, weights.tolist())
        return self._replace(reference=reference, source=source)

    def of_part(self, check: int, measures: Sequence[float]) -> float:
        """Return the log-odds of one fact or claim, as if it were the worst."""
        return float(self.weights[check] @ [*measures, 1])


@cache
def built_in() -> Formula:
    return Formula.of(json.loads((files(__package__) / "weights.json").read_bytes()))


def measure_table(findings: Sequence[Findings]) -> np.ndarray:
    """Return (cases, checks, measures + 1), with NaN for a check that has no measures."""
    table = np.full((len(findings), len(MEASURES), len(REFERENCE_MEASURES) + 1), np.nan)
    for row, of_case in zip(table, findings, strict=True):
        for check, finding in enumerate(of_case):
            if finding and finding.measures is not None:
                row[check] = [*finding.measures, 1]
    return table


def log_odds_by_check(table: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return (cases, checks). A check without measures has infinite odds, and so never counts."""
    return np.nan_to_num((table * weights).sum(axis=2), nan=np.inf, posinf=np.inf)
