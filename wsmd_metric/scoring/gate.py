"""Whether a row passes: the one rule behind the assertions and the shell's gates."""

from collections.abc import Mapping
from typing import NamedTuple

from ..common.notices import Trouble
from .results import beside_threshold, falls_short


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
        least, most = self.at_least, self.max_contradiction
        if least is not None and falls_short(values[self.measure], least):
            found = beside_threshold(values[self.measure], least)
            return Fault(found, f"The {self.measure} is {found}, below {least}.")
        if most is not None and values["contradiction"] > most:
            found = beside_threshold(values["contradiction"], most)
            return Fault(f"contradiction {found}", f"The contradiction is {found}, above {most}.")
        return None
