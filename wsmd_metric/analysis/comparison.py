"""Several systems against the same references."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from .. import inputs
from ..notices import LongTextError
from ..scorer import WSMD
from ..scoring.review import warn_of_troubles
from ..settings import short_signature
from .significance import Estimate, estimate_mean, holm, paired_p_value
from .tables import LEVEL, Cell, as_table

_MOST_GROUPS = 200


class Difference(NamedTuple):
    first: str
    second: str
    mean: Estimate  # first's less second's
    p_value: float
    adjusted_p_value: float  # Holm's, over all pairs of systems
    rows: list[int]  # where they differ most


@dataclass(frozen=True)
class Comparison:
    similarities: dict[str, np.ndarray]
    means: dict[str, Estimate]
    differences: list[Difference]
    signature: str
    measure: str = "similarity"  # what `means` and `differences` are of
    precisions: dict[str, np.ndarray] = field(default_factory=dict)
    recalls: dict[str, np.ndarray] = field(default_factory=dict)
    groups: dict[str, "Comparison"] = field(default_factory=dict)  # each counts its own rows

    @property
    def short_signature(self) -> str:
        return short_signature(self.signature)

    @property
    def measures(self) -> dict[str, dict[str, np.ndarray]]:
        """Each system's rows, for each measure that the scorer has."""
        every = {
            "similarity": self.similarities,
            "precision": self.precisions,
            "recall": self.recalls,
        }
        return {name: systems for name, systems in every.items() if systems}

    def _other_means(self) -> dict[str, dict[str, float]]:
        return {
            measure: {name: float(rows.mean()) for name, rows in systems.items()}
            for measure, systems in self.measures.items()
            if measure != self.measure
        }

    def to_dict(self) -> dict[str, Any]:
        return {
            "means": {name: mean.to_dict() for name, mean in self.means.items()},
            "differences": [d._asdict() | {"mean": d.mean.to_dict()} for d in self.differences],
            "signature": self.signature,
            "measure": self.measure,
            "other_means": self._other_means(),
            "groups": {name: group.to_dict() for name, group in self.groups.items()},
        }

    def to_table(self, style: str = "markdown") -> str:
        """Or `latex`. A row for each system, and a column for each group."""
        whole = "All" if self.groups else self.measure.capitalize()
        columns = [(title, one._cells()) for title, one in [*self.groups.items(), (whole, self)]]
        return as_table(style, columns, self.measure, self.short_signature)

    def _cells(self) -> dict[str, Cell]:
        best = max(self.means, key=lambda name: self.means[name].value)
        apart = [d[:2] for d in self.differences if best in d[:2] and d.adjusted_p_value < LEVEL]
        return {
            name: Cell(mean, mean.value == self.means[best].value, any(name in d for d in apart))
            for name, mean in self.means.items()
        }

    def __str__(self) -> str:
        width = max(map(len, self.means))
        lines, others = [f"Mean {self.measure} [95% interval]"], self._other_means()
        for name, mean in self.means.items():
            beside = "".join(f"  {measure} {means[name]:.4f}" for measure, means in others.items())
            lines.append(f"  {name:<{width}}  {mean:.4f}{beside}")
        lines += ["", "Paired differences (p adjusted for the number of pairs)"]
        lines += [
            f"  {d.first} - {d.second}  {d.mean:+.4f}  p = {d.adjusted_p_value:.4f}"
            for d in self.differences
        ]
        for name, group in self.groups.items():
            rows = len(next(iter(group.similarities.values())))
            lines += ["", f"== {name} ({rows:,} row{'s' * (rows > 1)})", str(group)]
        return "\n".join(lines)


def compare(
    systems: Mapping[str, Iterable[str]],
    references: Iterable[str | Iterable[str]],
    *,
    scorer: WSMD | None = None,
    resamples: int = 10_000,
    seed: int = 0,
    rows_shown: int = 5,
    measure: str = "similarity",
    by: Iterable[object] | None = None,
) -> Comparison:
    """Each system's mean similarity, precision or recall, and a paired test for each two.

    `by` gives each row a group, such as its domain. Each group is then compared on its own too.
    """
    if not isinstance(systems, Mapping) or len(systems) < 2:
        raise ValueError("systems must map at least two names to their outputs.")
    resamples = inputs.as_count(resamples, "resamples")
    choices = inputs.as_references(references)
    outputs = {str(name): inputs.as_texts(texts, str(name)) for name, texts in systems.items()}
    inputs.require_same_length(**{f"system {k}": v for k, v in outputs.items()}, references=choices)
    if len(choices) < 2:
        raise ValueError(f"A comparison needs at least 2 rows, and there are {len(choices)}.")
    groups = {} if by is None else _rows_of_groups(by, choices)
    scorer = scorer or WSMD()
    inputs.require_measure(measure, scorer.measures)
    # One call, so that references are encoded once and corpus statistics are shared.
    every_output = [text for texts in outputs.values() for text in texts]
    try:
        scores = scorer.score(every_output, choices * len(outputs), quiet=True)
    except LongTextError as error:
        rows = sorted({row % len(choices) for row in error.rows})
        raise LongTextError(error.max_tokens, rows) from None

    def by_system(values: np.ndarray | None, rows: Any = slice(None)) -> dict[str, np.ndarray]:
        if values is None:
            return {}
        return dict(zip(outputs, values.reshape(len(outputs), -1)[:, rows], strict=True))

    for name, troubles in by_system(scores.troubles).items():
        found = (
            (at, flags, [outputs[name][at], *choices[at]])
            for at, flags in enumerate(troubles.tolist())
        )
        warn_of_troubles(found, scorer.max_tokens, prefix=f"{name}: ")

    def compared(rows: Any) -> Comparison:
        tested = by_system(scores.measure(measure), rows)
        return replace(
            compare_scores(
                tested, scores.signature, resamples=resamples, seed=seed, rows_shown=rows_shown
            ),
            measure=measure,
            similarities=by_system(scores.similarities, rows),
            precisions=by_system(scores.precisions, rows),
            recalls=by_system(scores.recalls, rows),
        )

    return replace(
        compared(slice(None)), groups={name: compared(rows) for name, rows in groups.items()}
    )


def _rows_of_groups(by: Iterable[object], references: list[Any]) -> dict[str, list[int]]:
    names, groups = inputs.as_groups(by, "by"), defaultdict(list)
    inputs.require_same_length(by=names, references=references)
    for row, name in enumerate(names):
        groups[name].append(row)
    if len(groups) > _MOST_GROUPS:
        raise ValueError(f"The rows fall into {len(groups):,} groups; the limit is {_MOST_GROUPS}.")
    return groups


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
