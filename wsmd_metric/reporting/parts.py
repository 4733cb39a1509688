"""What a report holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..method.results import in_means
from ..scoring.review import beside_the_mean


class Group(NamedTuple):
    """The rows of one system, or with one value of `by`."""

    scores: np.ndarray
    errors: dict[str, int]  # for each kind, the rows that have it
    troubles: np.ndarray  # each row's `Trouble` flags
    figures: dict[str, float]  # the means against any expected answers

    @property
    def counted_scores(self) -> np.ndarray:
        """The scores without refusals, bare greetings and empty rows; 0 if those are all."""
        counted = self.scores[in_means(self.troubles)]
        return counted if len(counted) else np.zeros(1)

    @property
    def remarks(self) -> list[str]:
        """What stands beside the mean."""
        means = [f"Mean {name} {value:.3f}." for name, value in self.figures.items()]
        return [*means, *beside_the_mean(self.troubles)]


class ShownRow(NamedTuple):
    name: str
    group: str
    score: float
    errors: list[str]
    html: str
    remark: str = ""  # its figures against an expected answer
    question: str | None = None
    expected: str | None = None


@dataclass(frozen=True, repr=False)
class ReportParts:
    """The fields of a `Report`, which describes them."""

    measure: str
    groups: dict[str, Group]
    worst: Sequence[ShownRow]
    notes: Sequence[str]
    signature: str
