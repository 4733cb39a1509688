"""Seeded resampling: intervals, and paired tests between means."""

import warnings
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import stats

_NUMBERS_AT_ONCE = 1_000_000


class Estimate(NamedTuple):
    """A figure with its 95% bootstrap interval.

    Attributes:
        value: The figure.
        low: The interval's lower end.
        high: Its upper end.
    """

    value: float
    low: float
    high: float

    def __format__(self, digits: str) -> str:
        digits = digits or ".3f"
        return f"{self.value:{digits}} [{self.low:{digits}}, {self.high:{digits}}]"

    def __str__(self) -> str:
        return format(self)

    def to_dict(self) -> dict[str, float | None]:
        """Return plain values. `None` stands where too few rows leave a figure open."""
        return {
            name: None if np.isnan(number) else float(number)
            for name, number in self._asdict().items()
        }

    def percent(self) -> "Estimate":
        """Return the same, times 100."""
        return Estimate(*(100 * number for number in self))


def bootstrap(
    statistic: Callable[..., np.ndarray], *columns: np.ndarray, resamples: int, seed: int
) -> Estimate:
    """Estimate a statistic that works along the last axis. Draws that give NaN are left out."""
    if len(columns[0]) < 2:
        return Estimate(float(statistic(*columns)), np.nan, np.nan)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # about SciPy's interval, which is unused
        resampled = stats.bootstrap(
            columns,
            lambda *drawn, axis: statistic(*drawn),
            n_resamples=resamples,
            batch=_resamples_at_once(columns[0]),
            vectorized=True,
            paired=True,
            method="percentile",
            rng=np.random.default_rng(seed),
        ).bootstrap_distribution
    low, high = np.nanpercentile(resampled, [2.5, 97.5])
    return Estimate(float(statistic(*columns)), float(low), float(high))


def estimate_mean(values: np.ndarray, *, resamples: int, seed: int) -> Estimate:
    return bootstrap(lambda drawn: drawn.mean(axis=-1), values, resamples=resamples, seed=seed)


def paired_p_value(differences: np.ndarray, *, resamples: int, seed: int) -> float:
    """Run a two-sided randomisation test: between like systems, a row's sign is a coin toss.

    SciPy's `permutation_test` takes over ten times as long.
    """
    random, batch = np.random.default_rng(seed), _resamples_at_once(differences)
    observed, as_large = abs(differences.sum()) * (1 - 1e-12), 0
    for done in range(0, resamples, batch):
        signs = random.choice([-1.0, 1.0], size=(min(batch, resamples - done), len(differences)))
        as_large += int((abs(signs @ differences) >= observed).sum())
    return (as_large + 1) / (resamples + 1)


def _resamples_at_once(rows: np.ndarray) -> int:
    return max(1, _NUMBERS_AT_ONCE // len(rows))


def holm(p_values: list[float]) -> list[float]:
    """Adjust p-values, so that the chance of any false finding stays at the nominal rate."""
    order = np.argsort(p_values, kind="stable")
    stepped = np.array(p_values)[order] * np.arange(len(order), 0, -1)
    return np.minimum(np.maximum.accumulate(stepped), 1)[np.argsort(order)].tolist()
