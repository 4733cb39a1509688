"""The scores that callers receive."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..settings import Head

# By their singular names, as files and `measure` have them; the last three need a method with them.
MEASURES = {
    "distance": "distances",
    "similarity": "similarities",
    "probability": "probabilities",
    "precision": "precisions",
    "recall": "recalls",
    "contradiction": "contradictions",
}
OPTIONAL_MEASURES = tuple(MEASURES)[3:]


class _Unpacked(NamedTuple):
    distances: np.ndarray
    similarities: np.ndarray
    probabilities: np.ndarray | None  # if the scorer is calibrated
    troubles: np.ndarray  # `Trouble` flags
    signature: str


class Scores(_Unpacked):
    """One value per row, each against the row's best reference. It unpacks into five fields."""

    precisions: np.ndarray | None = None
    recalls: np.ndarray | None = None
    contradictions: np.ndarray | None = None
    closest: np.ndarray | None = None  # which of the row's references gave its similarity

    def __new__(cls, *fields: Any, **named: Any) -> "Scores":
        more = {name: named.pop(name) for name in named.keys() & cls.__annotations__.keys()}
        scores = super().__new__(cls, *fields, **named)
        vars(scores).update(more)
        return scores

    def _replace(self, **changes: Any) -> "Scores":
        return Scores(**self._asdict() | vars(self) | changes)

    def measure(self, name: str) -> np.ndarray | None:
        """The rows' values of a key of `MEASURES`."""
        return getattr(self, MEASURES[name])

    def optional_measures(self) -> dict[str, np.ndarray]:
        found = {name: self.measure(name) for name in OPTIONAL_MEASURES}
        return {name: values for name, values in found.items() if values is not None}


class HeadScores(NamedTuple):
    """Arrays of shape (pairs, heads). A pair's distance is the mean of its row of `distances`."""

    heads: tuple[Head, ...]
    distances: np.ndarray
    word: np.ndarray
    structure: np.ndarray

    @classmethod
    def of(cls, heads: tuple[Head, ...], terms: dict[str, np.ndarray]) -> "HeadScores":
        return cls(heads, terms["distance"], terms["word"], terms["structure"])

    @property
    def mean_distances(self) -> np.ndarray:
        return self.distances.mean(axis=1)

    def take(self, rows: np.ndarray) -> "HeadScores":
        return HeadScores(self.heads, *(terms[rows] for terms in self[1:]))

    def select(self, heads: Sequence[Head]) -> "HeadScores":
        columns = [self.heads.index(head) for head in heads]
        return HeadScores(tuple(heads), *(terms[:, columns] for terms in self[1:]))


class Hit(NamedTuple):
    row: int
    distance: float
    similarity: float
