"""Fits a calibration."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_curve
from sklearn.preprocessing import StandardScaler

from ..method.calibration import Calibration, features
from ..method.results import HeadScores

_INVERSE_PENALTY = 0.3  # heads agree closely, so a hundred pairs cannot weigh them freely


def fit_calibration(scores: HeadScores, labels: np.ndarray) -> Calibration:
    """Fit the model, and the threshold that best separates the two classes (Youden's J)."""
    inputs = features(scores)
    scaler = StandardScaler().fit(inputs)
    model = LogisticRegression(C=_INVERSE_PENALTY, max_iter=1000)
    model.fit(scaler.transform(inputs), labels)
    coefficients = model.coef_[0] / scaler.scale_
    intercept = float(model.intercept_[0] - coefficients @ scaler.mean_)
    calibration = Calibration(tuple(coefficients.tolist()), intercept, threshold=0.5)
    probabilities = calibration.probabilities(scores)
    false_alarms, hits, cuts = roc_curve(labels, probabilities, drop_intermediate=False)
    best = int((hits - false_alarms).argmax())
    if 0 < best < len(cuts) - 1:
        return calibration._replace(threshold=float(cuts[best : best + 2].mean()))
    return calibration
