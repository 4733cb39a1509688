"""Several systems against the same references."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from .. import inputs
from ..notices import LongTextError, warn_of_troubles
from ..scorer import WSMD
from .significance import Estimate, estimate_mean, holm, paired_p_value


class Difference(NamedTuple):
    first: str
    second: str
    mean: Estimate  # first's similarity less second's
    p_value: float
    adjusted_p_value: float  # Holm's, over all pairs of systems
    rows: list[int]  # where they differ most


@dataclass(frozen=True)
class Comparison:
    similarities: dict[str, np.ndarray]
    means: dict[str, Estimate]
    differences: list[Difference]
    signature: str

    def to_dict(self) -> dict[str, Any]:
        return {
            "means": {name: mean._asdict() for name, mean in self.means.items()},
            "differences": [d._asdict() | {"mean": d.mean._asdict()} for d in self.differences],
            "signature": self.signature,
        }

    def __str__(self) -> str:
        width = max(map(len, self.means))
        lines = ["Mean similarity [95% interval]"]
        lines += [f"  {name:<{width}}  {mean:.4f}" for name, mean in self.means.items()]
        lines += ["", "Paired differences (p adjusted for the number of pairs)"]
        lines += [
            f"  {d.first} - {d.second}  {d.mean:+.4f}  p = {d.adjusted_p_value:.4f}"
            for d in self.differences
        ]
        return "\n".join(lines)


def compare(
    systems: Mapping[str, Iterable[str]],
    references: Iterable[str | Iterable[str]],
    *,
    scorer: WSMD | None = None,
    resamples: int = 10_000,
    seed: int = 0,
    rows_shown: int = 5,
) -> Comparison:
    """Mean similarity of each system's outputs, and a paired test for each two systems."""
    if not isinstance(systems, Mapping) or len(systems) < 2:
        raise ValueError("systems must map at least two names to their outputs.")
    resamples = inputs.as_count(resamples, "resamples")
    choices = inputs.as_references(references)
    outputs = {str(name): inputs.as_texts(texts, str(name)) for name, texts in systems.items()}
    inputs.require_same_length(**{f"system {k}": v for k, v in outputs.items()}, references=choices)
    if len(choices) < 2:
        raise ValueError(f"A comparison needs at least 2 rows, and there are {len(choices)}.")
    scorer = scorer or WSMD()
    # One call, so that references are encoded once and corpus statistics are shared.
    every_output = [text for texts in outputs.values() for text in texts]
    try:
        scores = scorer.score(every_output, choices * len(outputs), quiet=True)
    except LongTextError as error:
        rows = sorted({row % len(choices) for row in error.rows})
        raise LongTextError(error.max_tokens, rows) from None
    for name, troubles in zip(outputs, np.split(scores.troubles, len(outputs)), strict=True):
        warn_of_troubles(enumerate(troubles.tolist()), scorer.max_tokens, prefix=f"{name}: ")
    similarities = dict(zip(outputs, np.split(scores.similarities, len(outputs)), strict=True))
    return compare_scores(
        similarities, scores.signature, resamples=resamples, seed=seed, rows_shown=rows_shown
    )


def compare_scores(
    similarities: dict[str, np.ndarray],
    signature: str,
    *,
    resamples: int,
    seed: int,
    rows_shown: int,
) -> Comparison:
    pairs = list(combinations(similarities, 2))
    gaps = [similarities[first] - similarities[second] for first, second in pairs]
    p_values = [paired_p_value(gap, resamples=resamples, seed=seed) for gap in gaps]
    differences = [
        Difference(
            *names,
            estimate_mean(gap, resamples=resamples, seed=seed),
            p_value,
            adjusted,
            [int(row) for row in np.argsort(-abs(gap), kind="stable")[:rows_shown] if gap[row]],
        )
        for names, gap, p_value, adjusted in zip(pairs, gaps, p_values, holm(p_values), strict=True)
    ]
    means = {
        name: estimate_mean(values, resamples=resamples, seed=seed)
        for name, values in similarities.items()
    }
    return Comparison(similarities, means, differences, signature)
