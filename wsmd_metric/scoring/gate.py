"""Whether a row passes: the one rule behind the assertions and the shell's gates."""

from collections.abc import Mapping
from typing import NamedTuple

from ..common.notices import Trouble
from .results import beside_threshold, falls_short


class Gate(NamedTuple):
    """Limits on one row. `None` stands for no limit."""

    measure: str
    at_least: float | None
    max_contradiction: float | None
    allows_refusals: bool = False

    def fault(self, values: Mapping[str, float], troubles: Trouble) -> str | None:
        """Say why a row with these measures fails, or return `None` if it passes."""
        if Trouble.REFUSED in troubles:
            return None if self.allows_refusals else "The answer is a refusal."
        if Trouble.ALL_EMPTY in troubles:
            return "All texts are empty."
        least, most = self.at_least, self.max_contradiction
        if least is not None and falls_short(value := values[self.measure], least):
            return f"The {self.measure} is {beside_threshold(value, least)}, below {least}."
        if most is not None and (value := values["contradiction"]) > most:
            return f"The contradiction is {beside_threshold(value, most)}, above {most}."
        return None
