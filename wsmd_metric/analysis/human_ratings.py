"""Agreement with people's ratings as papers report it: with intervals, for rows and for systems."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import inputs
from .agreement import all_correlations, ranking_quality
from .significance import Estimate


@dataclass(frozen=True)
class HumanAgreement:
    rows: dict[str, Estimate]
    systems: dict[str, Estimate]  # between the systems' mean scores and mean ratings

    def to_dict(self) -> dict[str, Any]:
        levels = vars(self).items()
        return {level: {name: one.to_dict() for name, one in of.items()} for level, of in levels}

    def __str__(self) -> str:
        lines = []
        for level, figures in vars(self).items():
            lines += [f"Agreement over {level} [95% interval]"] * bool(figures)
            lines += [f"  {name:<17}  {one}" for name, one in figures.items()]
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
    """One entry for each row, where higher is better. A segment's rows are resampled together."""
    ours, theirs = np.array(inputs.as_numbers(scores, "scores")), inputs.as_labels(ratings)
    named = {"systems": systems, "segments": segments}
    given = {name: inputs.as_groups(one, name) for name, one in named.items() if one is not None}
    inputs.require_same_length(scores=ours, ratings=theirs, **given)
    numbered = {name: np.unique(one, return_inverse=True)[1] for name, one in given.items()}
    segment, system = numbered.get("segments", np.arange(len(ours))), numbered.get("systems")
    if not segment.any() or (system is not None and not system.any()):
        raise ValueError(f"There must be two {'systems' if segment.any() else 'segments'} or more.")

    def figures(draws: np.ndarray) -> list[dict[str, float]]:
        rows = np.repeat(np.arange(len(ours)), np.bincount(draws, minlength=len(draws))[segment])
        of_rows = all_correlations(ours[rows], theirs[rows])
        if inputs.is_binary(theirs):
            of_rows["roc_auc"] = float(ranking_quality(ours[rows], theirs[rows]))
        return [of_rows, {} if system is None else _of_systems(ours, theirs, system, rows)]

    random, count = np.random.default_rng(seed), int(segment.max()) + 1
    rounds = range(inputs.as_count(resamples, "resamples"))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # a resample may be constant, and give NaN
        drawn = [figures(random.integers(count, size=count)) for _ in rounds]
        levels = [
            {
                name: Estimate(value, *np.nanpercentile([d[at][name] for d in drawn], [2.5, 97.5]))
                for name, value in level.items()
            }
            for at, level in enumerate(figures(np.arange(count)))
        ]
    return HumanAgreement(*levels)


def _of_systems(
    scores: np.ndarray, ratings: np.ndarray, system: np.ndarray, rows: np.ndarray
) -> dict[str, float]:
    sizes = np.bincount(system[rows], minlength=system.max() + 1)
    means = [np.bincount(system[rows], one[rows], len(sizes)) / sizes for one in (scores, ratings)]
    first, second = np.triu_indices(len(sizes), 1)
    ours, theirs = (np.sign(one[first] - one[second]) for one in means)
    accuracy = {"pairwise_accuracy": float(np.mean(ours == theirs)) if sizes.all() else np.nan}
    return (all_correlations(*means) if len(sizes) > 2 else {}) | accuracy
