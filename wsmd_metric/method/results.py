"""The scores that callers receive."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..options.declaring import Head
from ..plumbing.notices import Trouble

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
_ROUNDING = 2e-6  # of sums in float32


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Scores:
    """One value for each row. A measure that the scorer's method lacks is `None`.

    Attributes:
        distances: Lower is closer, and equal texts have 0.
        similarities: From 0 to 1. Against a source, the support of the weakest claim.
        troubles: `Trouble` flags, which are 0 for a row that needs no look.
        signature: Names all that decided these scores.
        precisions: How much of the prediction the reference has. Against a source, the mean
            support.
        recalls: How much of the reference the prediction has.
        contradictions: The probability of a contradiction, if the method asks a classifier.
        probabilities: Those of label 1, if the scorer is calibrated.
        closest: Which of the row's references gave its similarity.
        refused: Against a source, whether each answer only declines.
    """

    distances: np.ndarray
    similarities: np.ndarray
    troubles: np.ndarray
    signature: str
    precisions: np.ndarray | None = None
    recalls: np.ndarray | None = None
    contradictions: np.ndarray | None = None
    probabilities: np.ndarray | None = None
    closest: np.ndarray | None = None
    refused: np.ndarray | None = None

    def __repr__(self) -> str:
        measures = {field: getattr(self, field) for field in MEASURES.values()}
        shown = measures | {"troubles": self.troubles, "signature": self.signature}
        listed = (f"{name}={value!r}" for name, value in shown.items() if value is not None)
        return f"Scores({', '.join(listed)})"

    def measure(self, name: str) -> np.ndarray | None:
        """Return the values of a measure by its singular `name`, such as `recall`, or `None`."""
        return getattr(self, MEASURES[name])

    def mean(self, name: str = "similarity") -> float:
        """Return the mean of a measure without refusals, bare greetings and rows without any text.

        Args:
            name: The measure, in the singular, such as `recall`.

        Returns:
            The mean, or the worst value if no row is left.

        Raises:
            ValueError: The scores have no such measure.
        """
        values = self.measure(name)
        if values is None:
            raise ValueError(f"These scores have no {name}.")
        counted = values[in_means(self.troubles)]
        return float(counted.mean()) if len(counted) else float(name == "distance")

    def optional_measures(self) -> dict[str, np.ndarray]:
        """Return precision, recall and contradiction by name, as far as the method has them."""
        found = {name: self.measure(name) for name in OPTIONAL_MEASURES}
        return {name: values for name, values in found.items() if values is not None}


def in_means(troubles: np.ndarray) -> np.ndarray:
    """Tell from their `Trouble` flags which rows count in a mean."""
    return troubles & (Trouble.ALL_EMPTY | Trouble.NO_CLAIMS | Trouble.REFUSED).value == 0


def falls_short(value: float, threshold: float) -> bool:
    """Tell whether a score is below a threshold by more than rounding, so that 1.0 can be met."""
    return value < threshold - _ROUNDING


def beside_threshold(value: float, threshold: float) -> str:
    """Write a score with enough digits to tell it from the threshold."""
    return f"{value:.{3 if abs(value - threshold) > 1e-3 else 6}f}"


class HeadScores(NamedTuple):
    """Each pair's terms at each head, as arrays of shape (pairs, heads).

    Attributes:
        heads: The (layer, head) of each column.
        distances: A pair's distance is the mean of its row.
        word: The word term.
        structure: The structure term.
    """

    heads: tuple[Head, ...]
    distances: np.ndarray
    word: np.ndarray
    structure: np.ndarray

    @classmethod
    def of(cls, heads: tuple[Head, ...], terms: dict[str, np.ndarray]) -> "HeadScores":
        """Pick the three from a method's `terms` at these `heads`."""
        return cls(heads, terms["distance"], terms["word"], terms["structure"])

    @property
    def mean_distances(self) -> np.ndarray:
        """Each pair's distance."""
        return self.distances.mean(axis=1)

    def take(self, rows: np.ndarray) -> "HeadScores":
        """Return the scores of the pairs at `rows`."""
        return HeadScores(self.heads, self.distances[rows], self.word[rows], self.structure[rows])

    def select(self, heads: Sequence[Head]) -> "HeadScores":
        """Return the scores at some of the `heads`."""
        columns = [self.heads.index(head) for head in heads]
        every_term = self.distances, self.word, self.structure
        return HeadScores(tuple(heads), *(terms[:, columns] for terms in every_term))


class Hit(NamedTuple):
    """A text that `search` found.

    Attributes:
        row: Its position in the corpus.
        distance: Its distance from the query.
        similarity: Its similarity to the query.
    """

    row: int
    distance: float
    similarity: float
