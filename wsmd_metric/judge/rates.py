"""Shares of rows, with intervals in which the rows of one question count as related."""

from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv


class Rate(NamedTuple):
    """A share of rows.

    Attributes:
        value: From 0 to 1.
        low: The lower end of its 95% interval.
        high: The upper end.
        rows: How many it is a share of.
    """

    value: float
    low: float
    high: float
    rows: int

    @classmethod
    def of(cls, flags: np.ndarray, groups: np.ndarray) -> "Rate":
        """Return the share of true `flags`. Rows with one number in `groups` are related."""
        if not len(flags):
            return cls(0.0, 0.0, 1.0, 0)
        low, high = 1 - upper_bound(~flags, groups, 0.975), upper_bound(flags, groups, 0.975)
        return cls(float(flags.mean()), low, high, len(flags))

    def __str__(self) -> str:
        return f"{self.value:.0%} [{self.low:.0%}, {self.high:.0%}]" if self.rows else "no rows"


def upper_bound(flags: np.ndarray, groups: np.ndarray, confidence: float) -> float:
    """Return Clopper and Pearson's bound on the share of true flags, for fewer, unrelated rows."""
    rows = len(flags) / _design_effect(flags, groups)
    found = rows * flags.mean()
    return 1.0 if flags.all() else float(betaincinv(found + 1, rows - found, confidence))


def _design_effect(flags: np.ndarray, groups: np.ndarray) -> float:
    """Return how much more a share varies than it would among unrelated rows."""
    share, numbers = flags.mean(), np.unique(groups, return_inverse=True)[1]
    if share in (0, 1):
        return 1.0
    deviations = np.bincount(numbers, flags - share)
    return max(1.0, float(deviations @ deviations / (len(flags) * share * (1 - share))))


def groups_of(keys: list[object]) -> np.ndarray:
    """Number some keys, such as questions, in the order in which they come."""
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], int)
