"""Seeded resampling: intervals for means, and paired tests between them."""

from collections.abc import Iterator

import numpy as np

from .agreement import Estimate

_NUMBERS_AT_ONCE = 4_000_000


def _batches(resamples: int, rows: int) -> Iterator[tuple[int, int]]:
    size = max(1, _NUMBERS_AT_ONCE // rows)
    for start in range(0, resamples, size):
        yield min(size, resamples - start), rows


def estimate_mean(values: np.ndarray, *, resamples: int, seed: int) -> Estimate:
    random = np.random.default_rng(seed)
    means = [
        values[random.integers(len(values), size=shape)].mean(axis=1)
        for shape in _batches(resamples, len(values))
    ]
    low, high = np.percentile(np.concatenate(means), [2.5, 97.5])
    return Estimate(float(values.mean()), float(low), float(high))


def paired_p_value(differences: np.ndarray, *, resamples: int, seed: int) -> float:
    """Two-sided randomisation test: if the systems are alike, each row's sign is a coin toss."""
    random = np.random.default_rng(seed)
    observed = abs(differences.sum()) * (1 - 1e-12)
    as_large = sum(
        int((abs(random.choice([-1.0, 1.0], size=shape) @ differences) >= observed).sum())
        for shape in _batches(resamples, len(differences))
    )
    return (as_large + 1) / (resamples + 1)


def holm(p_values: list[float]) -> list[float]:
    """Adjust p-values, so that the chance of any false finding stays at the nominal rate."""
    order = np.argsort(p_values, kind="stable")
    stepped = np.array(p_values)[order] * np.arange(len(order), 0, -1)
    return np.minimum(np.maximum.accumulate(stepped), 1)[np.argsort(order)].tolist()
