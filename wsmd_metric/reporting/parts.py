"""What a report holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np


class Group(NamedTuple):
    """The rows of one system, or with one value of `by`."""

    scores: np.ndarray
    errors: dict[str, int]  # for each kind, the rows that have it


class ShownRow(NamedTuple):
    name: str
    group: str
    score: float
    errors: list[str]
    html: str


@dataclass(frozen=True, repr=False)
class ReportParts:
    """The fields of a `Report`, which describes them."""

    measure: str
    groups: dict[str, Group]
    worst: Sequence[ShownRow]
    notes: Sequence[str]
    signature: str
