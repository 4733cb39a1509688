"""How a fitted judge does on labelled rows that its fit did not see."""

from typing import Any, NamedTuple

import numpy as np

from .rates import Rate


class Errors(NamedTuple):
    """One judge's rates."""

    wrong: Rate
    right_that_fail: Rate
    wrong_that_pass: Rate
    sure: Rate
    wrong_among_sure: Rate

    @classmethod
    def of(cls, odds: np.ndarray, band: float, labels: np.ndarray, groups: np.ndarray) -> "Errors":
        is_wrong, is_sure = (odds > 0) != labels, abs(odds) > band
        right, wrong, sure = (
            Rate.of(is_wrong[rows], groups[rows]) for rows in (labels, ~labels, is_sure)
        )
        return cls(Rate.of(is_wrong, groups), right, wrong, Rate.of(is_sure, groups), sure)


_TITLES = (
    "Wrong verdicts", "Right answers that fail", "Wrong answers that pass", "Sure verdicts",
    "Wrong among the sure",
)  # fmt: skip


class Validation(NamedTuple):
    """Rates on rows that the fit did not see, with 95% intervals. It prints as a table.

    Attributes:
        fitted: The new judge's `wrong`, `right_that_fail`, `wrong_that_pass`, `sure` and
            `wrong_among_sure`, each a `Rate`.
        built_in: The same for the built-in judge.
        max_error: The bound that was asked for.
        notes: What the labels could not show, or why nothing changed.
    """

    fitted: Errors
    built_in: Errors
    max_error: float
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        first = f"On {self.fitted.wrong.rows:,} unseen rows", "Fitted", "Built-in"
        rows = [first, *zip(_TITLES, self.fitted, self.built_in, strict=True)]
        lines = [f"{title:<25} {ours!s:<18} {theirs}" for title, ours, theirs in rows]
        return "\n".join([*lines, *self.notes])


def validation_from(stored: list[Any]) -> Validation:
    """Return the validation that JSON has as lists."""
    fitted, built_in = (Errors(*(Rate(*rate) for rate in errors)) for errors in stored[:2])
    return Validation(fitted, built_in, stored[2], tuple(stored[3]))
