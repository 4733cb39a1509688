"""Fails a build when too many rows miss a limit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import typer

from ..inputs.rows import Against
from ..plumbing.notices import Trouble
from ..scoring.gate import Gate, contradiction_limit, require_measure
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
AllowRefusals = Annotated[
    bool,
    typer.Option(
        "--allow-refusals", help="Pass an answer that only declines.", rich_help_panel="Gates"
    ),
]


@dataclass(frozen=True)
class RowGate:
    """The flags of a gate, as they were given."""

    measure: str = "similarity"
    fail_under: float | None = None
    max_contradiction: float | None = None
    min_pass_rate: float | None = None
    allow_refusals: bool = False

    def __post_init__(self) -> None:
        if not self.is_set and (self.min_pass_rate is not None or self.allow_refusals):
            flag = "--allow-refusals" if self.allow_refusals else "--min-pass-rate"
            raise ValueError(f"{flag} has no effect without --fail-under or --max-contradiction.")

    @property
    def is_set(self) -> bool:
        return self.fail_under is not None or self.max_contradiction is not None

    def for_measures(self, available: Sequence[str]) -> Gate:
        """Return the limits on a row, and refuse any that the scorer cannot test."""
        require_measure(self.measure, available)
        most = contradiction_limit(self.max_contradiction, available)
        return Gate(self.measure, self.fail_under, most, self.allow_refusals)

    def passes(self, scored: "ScoredFile") -> bool:
        """List the failing rows, and tell whether enough of the others are left."""
        if not self.is_set:
            return True
        gate = self.for_measures(scored.scorer.measures)
        failed, total, noun = 0, scored.pairs.count, scored.pairs.table.noun
        for pair, values in scored.rows():
            if fault := gate.fault(values, Trouble(int(values["troubles"]))):
                failed += 1
                if failed <= _ROWS_LISTED:
                    say(f"  {noun} {pair.number}: {fault.in_short} {pair.row.prediction[:80]!r}")
        say(f"{failed:,} of {total:,} rows have {_in_words(gate, scored)}.")
        if self.min_pass_rate is None:
            return not failed
        pass_rate = (total - failed) / total
        is_enough = pass_rate >= self.min_pass_rate
        verdict = "meets" if is_enough else "is below"
        say(f"The pass rate of {pass_rate:.2%} {verdict} --min-pass-rate {self.min_pass_rate}.")
        return is_enough


def _in_words(gate: Gate, scored: "ScoredFile") -> str:
    limits = {
        f"a {gate.measure} below": gate.at_least,
        "a contradiction above": gate.max_contradiction,
    }
    faults = [f"{name} {limit}" for name, limit in limits.items() if limit is not None]
    if scored.pairs.against is Against.PASSAGES and not gate.allows_refusals:
        faults.append("a refusal (see --allow-refusals)")
    return " or ".join(faults)
