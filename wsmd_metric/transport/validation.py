"""Checks on a problem's numbers, compiled because NumPy would take longer than the solver."""

import numpy as np

from .compilation import entry_point, plain_too

_NOT_FINITE, _BAD_MASS, _NEGATIVE_WEIGHT, ZERO_MASS = 1, 2, 3, 4
FAULTS = {
    _NOT_FINITE: "A cost or a structure matrix holds NaN or infinity.",
    _BAD_MASS: "Masses must not be negative, and must sum to 1 on each side.",
    _NEGATIVE_WEIGHT: "The weights of the two terms must be finite and not negative.",
}


@plain_too
def _all_within(values: np.ndarray, lowest: float, highest: float) -> bool:
    within = True
    for value in values.flat:
        within &= (value >= lowest) & (value <= highest)
    return within


@plain_too
def _is_distribution(mass: np.ndarray) -> bool:
    total = 0.0
    for value in mass:
        total += value
    return abs(total - 1) < 1e-9 and _all_within(mass, 0.0, 2.0)


@entry_point
def find_fault(
    cost: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    first_mass: np.ndarray,
    second_mass: np.ndarray,
    word_weight: float,
    structure_weights: np.ndarray,
) -> int:
    """A key of `FAULTS`, `ZERO_MASS`, or 0 if the solver can take the problem as it is."""
    huge = 2.0**100  # squares and sums of these stay finite, and float32 holds it exactly
    finite = _all_within(first, -huge, huge) and _all_within(second, -huge, huge)
    if not (finite and _all_within(cost, -huge, huge)):
        return _NOT_FINITE
    if not (_is_distribution(first_mass) and _is_distribution(second_mass)):
        return _BAD_MASS
    if not (0 <= word_weight <= huge and _all_within(structure_weights, 0.0, huge)):
        return _NEGATIVE_WEIGHT
    positive = _all_within(first_mass, 5e-324, 2.0) and _all_within(second_mass, 5e-324, 2.0)
    return 0 if positive else ZERO_MASS
