"""Agreement with people's ratings as papers report it: with intervals, for rows and for systems."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..inputs import validation
from .agreement import all_correlations, ranking_quality
from .significance import Estimate


@dataclass(frozen=True)
class HumanAgreement:
    """What `human_agreement` returns: figures by name, with intervals. It prints as a table.

    Attributes:
        rows: Pearson, Spearman and Kendall over the rows, and ROC AUC for ratings of 0 and 1.
        systems: The same between the systems' means, and their pairwise accuracy.
    """

    rows: dict[str, Estimate]
    systems: dict[str, Estimate]

    def to_dict(self) -> dict[str, Any]:
        """Return the figures as plain values."""
        return {
            level: {name: figure.to_dict() for name, figure in figures.items()}
            for level, figures in vars(self).items()
        }

    def __str__(self) -> str:
        lines = []
        for level, figures in vars(self).items():
            lines += [f"Agreement over {level} [95% interval]"] * bool(figures)
            lines += [f"  {name:<17}  {figure}" for name, figure in figures.items()]
        return "\n".join(lines)


def human_agreement(
    scores: Iterable[float],
    ratings: Iterable[float],
    *,
    systems: Iterable[object] | None = None,
    segments: Iterable[object] | None = None,
    resamples: int = 1000,
    seed: int = 0,
) -> HumanAgreement:
    """Measure how well any metric's scores agree with people's ratings.

    Args:
        scores: One for each row; higher is better.
        ratings: One for each row: 0 or 1, or graded.
        systems: Each row's system, for agreement on the systems' order.
        segments: Each row's input. The rows of one are resampled together.
        resamples: How many the intervals draw.
        seed: Fixes those draws.

    Returns:
        Correlations with 95% bootstrap intervals.

    Raises:
        ValueError: The ratings are all alike, or there is only one system or segment.
    """
    ours, theirs = np.array(validation.as_numbers(scores, "scores")), validation.as_labels(ratings)
    named = {"systems": systems, "segments": segments}
    given = {
        name: validation.as_groups(column, name)
        for name, column in named.items()
        if column is not None
    }
    validation.require_same_length(scores=ours, ratings=theirs, **given)
    numbered = {name: np.unique(column, return_inverse=True)[1] for name, column in given.items()}
    segment, system = numbered.get("segments", np.arange(len(ours))), numbered.get("systems")
    if not segment.any() or (system is not None and not system.any()):
        raise ValueError(f"There must be two {'systems' if segment.any() else 'segments'} or more.")

    def figures(draws: np.ndarray) -> list[dict[str, float]]:
        rows = np.repeat(np.arange(len(ours)), np.bincount(draws, minlength=len(draws))[segment])
        of_rows = all_correlations(ours[rows], theirs[rows])
        if validation.is_binary(theirs):
            of_rows["roc_auc"] = float(ranking_quality(ours[rows], theirs[rows]))
        return [of_rows, {} if system is None else _of_systems(ours, theirs, system, rows)]

    random, count = np.random.default_rng(seed), int(segment.max()) + 1
    rounds = range(validation.as_count(resamples, "resamples"))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # a resample may be constant, and give NaN
        drawn = [figures(random.integers(count, size=count)) for _ in rounds]
        levels = [
            {
                name: Estimate(
                    value, *np.nanpercentile([draw[at][name] for draw in drawn], [2.5, 97.5])
                )
                for name, value in level.items()
            }
            for at, level in enumerate(figures(np.arange(count)))
        ]
    return HumanAgreement(*levels)


def _of_systems(
    scores: np.ndarray, ratings: np.ndarray, system: np.ndarray, rows: np.ndarray
) -> dict[str, float]:
    sizes = np.bincount(system[rows], minlength=system.max() + 1)
    means = [
        np.bincount(system[rows], values[rows], len(sizes)) / sizes for values in (scores, ratings)
    ]
    first, second = np.triu_indices(len(sizes), 1)
    ours, theirs = (np.sign(by_system[first] - by_system[second]) for by_system in means)
    accuracy = {"pairwise_accuracy": float(np.mean(ours == theirs)) if sizes.all() else np.nan}
    return (all_correlations(*means) if len(sizes) > 2 else {}) | accuracy
