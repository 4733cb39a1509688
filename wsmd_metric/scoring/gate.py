"""Whether a row passes, and which of a preset's measures a gate may test."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from ..claims.verdicts import LIKELY
from ..method.results import beside_threshold, falls_short
from ..options.values import checked, one_of
from ..plumbing.notices import Trouble


class Fault(NamedTuple):
    """Why a row fails."""

    in_short: str  # for a list of rows
    in_full: str


class Gate(NamedTuple):
    """Limits on one row. `None` stands for no limit."""

    measure: str
    at_least: float | None
    max_contradiction: float | None
    allows_refusals: bool = False

    def fault(self, values: Mapping[str, float], troubles: Trouble) -> Fault | None:
        """Say why a row with these measures fails, or return `None` if it passes."""
        if Trouble.REFUSED in troubles:
            return None if self.allows_refusals else Fault("refused", "The answer is a refusal.")
        if Trouble.ALL_EMPTY in troubles:
            return Fault("all empty", "All texts are empty.")
        if Trouble.EMPTY in troubles and self.at_least is None:  # nothing contradicts nothing
            return Fault("empty", "A text is empty.")
        least, most = self.at_least, self.max_contradiction
        if least is not None and falls_short(values[self.measure], least):
            found = beside_threshold(values[self.measure], least)
            return Fault(found, f"The {self.measure} is {found}, below {least}.")
        if most is not None and values["contradiction"] > most:
            found = beside_threshold(values["contradiction"], most)
            return Fault(f"contradiction {found}", f"The contradiction is {found}, above {most}.")
        return None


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
