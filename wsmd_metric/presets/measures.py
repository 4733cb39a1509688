"""Refuses a measure that a preset does not give."""

from collections.abc import Collection, Sequence

from ..common.values import checked, one_of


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
