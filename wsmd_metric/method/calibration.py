"""A logistic model on the per-head terms."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from ..options.signatures import digest
from .results import HeadScores

_FLOOR = 1e-3  # terms below this are all "no change"


def features(scores: HeadScores) -> np.ndarray:
    """Return the logarithms of the mean word term and of each head's structure term."""
    return np.log(np.column_stack([scores.word.mean(axis=1), scores.structure]) + _FLOOR)


class Calibration(NamedTuple):
    """A logistic model that turns a pair's terms into the probability of label 1.

    Attributes:
        coefficients: The weights of the logarithms of the word term and of each head's structure.
        intercept: The model's constant.
        threshold: The probability from which a pair is called a match.
    """

    coefficients: tuple[float, ...]
    intercept: float
    threshold: float

    @property
    def digest(self) -> str:
        """What stands for it in a signature."""
        return digest(repr(tuple(self)))

    def probabilities(self, scores: HeadScores) -> np.ndarray:
        """Return a probability for each pair of `scores`."""
        fitted = expit(features(scores) @ np.array(self.coefficients) + self.intercept)
        # The fitted word weight can have either sign, so equal texts are settled here.
        return np.where(scores.mean_distances == 0, 1.0, fitted)
