"""What can be asked of the measures that a preset gives."""

from collections.abc import Collection, Sequence

from ..common.values import checked, one_of
from ..scoring.results import LIKELY


def require_measure(measure: str, available: Sequence[str]) -> None:
    """Refuse a measure that the scorer lacks, or for which higher is not better."""
    checked("measure", measure, one_of("similarity", "precision", "recall"))
    if measure not in available:
        raise ValueError(f"This preset has no {measure}; the default has.")


def require_contradiction(available: Sequence[str]) -> None:
    if "contradiction" not in available:
        raise ValueError("This preset has no contradiction; strict and grounding have.")


def require_calibratable(measures: Collection[str]) -> None:
    if "contradiction" in measures:
        raise ValueError(
            "The grounding or strict preset cannot be calibrated: a calibration reads only the "
            "word and structure terms, and would ignore the entailment check."
        )


def contradiction_limit(given: float | None, available: Sequence[str]) -> float | None:
    """Return the contradiction above which a gate fails a row.

    Against a source there is no such limit unless one is given, since the support weighs it.
    """
    if given is not None:
        require_contradiction(available)
        return given
    return LIKELY if {"contradiction", "recall"} <= set(available) else None
