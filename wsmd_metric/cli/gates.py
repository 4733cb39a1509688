"""Fails a build when too many rows miss a limit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import typer

from ..presets.measures import require_contradiction, require_measure
from ..scoring.results import beside_threshold, falls_short
from .messages import say

if TYPE_CHECKING:
    from ..jobs.job import ScoredFile

FAILED = 3  # the exit status; 1 is an error, and 2 a wrong flag
_ROWS_LISTED = 50


def gate_option(help: str) -> object:
    return typer.Option(min=0, max=1, help=help, rich_help_panel="Gates")


FailUnder = Annotated[float | None, gate_option("A row fails below this. The exit status is 3.")]
MaxContradiction = Annotated[float | None, gate_option("A row fails above this contradiction.")]
MinPassRate = Annotated[float | None, gate_option("The share of rows that must pass; else all.")]


@dataclass(frozen=True)
class RowGate:
    measure: str
    fail_under: float | None
    max_contradiction: float | None
    min_pass_rate: float | None

    def __post_init__(self) -> None:
        if self.min_pass_rate is not None and not self._limits():
            raise ValueError(
                "--min-pass-rate has no effect without --fail-under or --max-contradiction."
            )

    def require_measures(self, available: Sequence[str]) -> None:
        require_measure(self.measure, available)
        if self.max_contradiction is not None:
            require_contradiction(available)

    def passes(self, scored: "ScoredFile") -> bool:
        """List the failing rows, and tell whether enough of the others are left."""
        if not self._limits():
            return True
        failed, total, noun = 0, scored.pairs.count, scored.pairs.table.noun
        for pair, values in scored.rows():
            if fault := self._fault(values):
                failed += 1
                if failed <= _ROWS_LISTED:
                    say(f"  {noun} {pair.number}: {fault} {pair.row.prediction[:80]!r}")
        say(f"{failed:,} of {total:,} rows have {' or '.join(self._limits())}.")
        if self.min_pass_rate is None:
            return not failed
        pass_rate = (total - failed) / total
        is_enough = pass_rate >= self.min_pass_rate
        verdict = "meets" if is_enough else "is below"
        say(f"The pass rate of {pass_rate:.2%} {verdict} --min-pass-rate {self.min_pass_rate}.")
        return is_enough

    def _limits(self) -> list[str]:
        limits = {
            f"a {self.measure} below": self.fail_under,
            "a contradiction above": self.max_contradiction,
        }
        return [f"{name} {limit}" for name, limit in limits.items() if limit is not None]

    def _fault(self, values: dict[str, float]) -> str | None:
        if self.fail_under is not None and falls_short(values[self.measure], self.fail_under):
            return beside_threshold(values[self.measure], self.fail_under)
        if self.max_contradiction is not None and values["contradiction"] > self.max_contradiction:
            return f"contradiction {values['contradiction']:.3f}"
        return None
