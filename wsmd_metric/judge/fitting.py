"""Fits the formula to labels, and chooses the unsure band on rows that the fit did not see."""

import math
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from .formula import Formula, log_odds_by_check
from .rates import upper_bound
from .validation import Errors, Validation

_FOLDS = 10
_SPREAD = 1.0  # how far a user's weight is expected to lie from the built-in one
_CONFIDENCE = 0.9
_SHARES = np.linspace(0.6, 1, 9)  # of sure verdicts, in the order in which they are tested
_FEW_WERE_SURE = 0.1


class Labelled(NamedTuple):
    """Rows whose verdict is the formula's to give."""

    table: np.ndarray  # as `measure_table` gives it
    labels: np.ndarray  # (rows,), true for a right answer
    groups: np.ndarray  # (rows,), a number for each question

    def take(self, rows: np.ndarray) -> "Labelled":
        return Labelled(*(column[rows] for column in self))

    def log_odds(self, weights: np.ndarray) -> np.ndarray:
        return log_odds_by_check(self.table, weights).min(axis=1)


def fitted_weights(
    rows: Labelled, start: np.ndarray, spread: float = _SPREAD, counts: np.ndarray | float = 1.0
) -> np.ndarray:
    """Return the likeliest weights, given a normal prior around `start`.

    `counts` says how much each row weighs. A row tells only of the check that gives its verdict.
    """
    signs, measures = np.where(rows.labels, 1, -1), np.nan_to_num(rows.table)

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(start.shape)
        by_check = log_odds_by_check(rows.table, weights)
        margins, shift = signs * by_check.min(axis=1), (weights - start) / spread
        is_deciding = np.eye(len(start))[by_check.argmin(axis=1)]
        slopes = -counts * signs * expit(-margins)
        gradient = np.einsum("r,rc,rcm->cm", slopes, is_deciding, measures) + shift / spread
        return float((shift**2).sum() / 2 - (counts * log_expit(margins)).sum()), gradient.ravel()

    return minimize(loss, start.ravel(), jac=True, method="L-BFGS-B").x.reshape(start.shape)


def fit_formula(rows: Labelled, start: Formula, max_error: float) -> tuple[Formula, Validation]:
    """Return the formula for these labels, and how it does on rows that its fit did not see."""
    before, unseen, notes = rows.log_odds(start.weights), _unseen_odds(rows, start.weights), []
    formula = start.with_weights(fitted_weights(rows, start.weights))
    if np.sum((unseen > 0) != rows.labels) >= np.sum((before > 0) != rows.labels):
        formula, unseen = start, before
        notes.append("The built-in weights are as good on these labels, so they are kept.")

    band = _narrowest_band(unseen, rows, max_error)
    if np.mean(abs(before) > start.band) < _FEW_WERE_SURE:
        band = min(band, max(start.band, float(abs(unseen).max())))
        notes.append(
            "Nearly all of these rows were unsure ones, so the errors among clearer rows are "
            "unmeasured. Label a random sample too."
        )
    elif math.isinf(band):
        notes.append(_why_nothing_is_sure(unseen, rows, max_error))
    errors = Errors.of(unseen, band, *rows[1:]), Errors.of(before, start.band, *rows[1:])
    return formula._replace(band=band), Validation(*errors, max_error, tuple(notes))


def _unseen_odds(rows: Labelled, start: np.ndarray) -> np.ndarray:
    """Give each row the odds of a fit that saw no row of its question."""
    odds, folds = np.zeros(len(rows.labels)), rows.groups % _FOLDS
    for fold in np.unique(folds):
        weights = fitted_weights(rows.take(folds != fold), start)
        odds[folds == fold] = rows.take(folds == fold).log_odds(weights)
    return odds


def _narrowest_band(odds: np.ndarray, rows: Labelled, max_error: float) -> float:
    """Narrow the band for as long as the bound holds. In a fixed order, each test is a fair one."""
    is_wrong, band = (odds > 0) != rows.labels, math.inf
    for share in _SHARES:
        narrower = float(np.quantile(abs(odds), 1 - share)) - 1e-6 if share < 1 else 0.0
        is_sure = abs(odds) > narrower
        if is_sure.sum() < _rows_needed(max_error):  # even a flawless result would prove nothing
            continue
        if upper_bound(is_wrong[is_sure], rows.groups[is_sure], _CONFIDENCE) > max_error:
            break
        band = narrower
    return band


def _rows_needed(max_error: float) -> int:
    return math.ceil(math.log(1 - _CONFIDENCE) / math.log(1 - max_error))


def _why_nothing_is_sure(odds: np.ndarray, rows: Labelled, max_error: float) -> str:
    is_clear = abs(odds) >= np.quantile(abs(odds), 1 - _SHARES[0])
    wrong = np.mean(((odds > 0) != rows.labels)[is_clear])
    if wrong < max_error:
        return (
            f"The labels are too few to show that under {max_error:.0%} of sure verdicts are "
            "wrong, so no verdict is sure. Label more rows, or raise max_error."
        )
    return (
        f"Even among the clearest {_SHARES[0]:.0%} of the rows, {wrong:.0%} of the verdicts are "
        f"wrong, so none is sure at a max_error of {max_error:.0%}. Read those rows, or raise it."
    )
