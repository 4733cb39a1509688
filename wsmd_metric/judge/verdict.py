"""What a judge says of an answer."""

from dataclasses import dataclass, replace
from textwrap import shorten
from typing import Any, NamedTuple

from ..plumbing.notices import printable
from ..text.traced import Span
from .cases import Case

MISSING, CONTRADICTED, UNSUPPORTED = "missing", "contradicted", "unsupported"
MISCITED, REFUSED, EMPTY = "miscited", "refused", "empty"
KINDS = (CONTRADICTED, MISSING, UNSUPPORTED, MISCITED, REFUSED, EMPTY)
RETRIEVAL, ANSWER = "retrieval", "answer"

_REASONS_IN_SHORT, _WIDTH = 3, 300


class Reason(NamedTuple):
    """One thing that speaks against an answer.

    Attributes:
        kind: `missing`, `contradicted`, `unsupported`, `miscited`, `refused` or `empty`.
        text: The reference's fact that is missing, or else the answer's own words.
        span: Where `text` lies in that reference or answer. A chat's replies count as one text,
            with a blank line between each two.
        evidence: What the text was held against.
        note: The words that were not found, or what is wrong with a citation.
    """

    kind: str
    text: str
    span: Span
    evidence: str = ""
    note: str = ""

    @property
    def evidence_is(self) -> str:
        """What to call the evidence, in small letters."""
        return {MISSING: "the answer says", CONTRADICTED: "evidence"}.get(self.kind, "closest")

    def __str__(self) -> str:
        text, evidence = (
            shorten(printable(one), _WIDTH) or one[:_WIDTH] for one in (self.text, self.evidence)
        )
        first = f"{self.kind}: {text}".removesuffix(": ") + (
            self.note and f" ({printable(self.note)})"
        )
        return first + (evidence and f"\n  {self.evidence_is}: {evidence}")


@dataclass(frozen=True, repr=False)
class Verdict:
    """Whether an answer is right, how sure that is, and why. It prints in a few lines.

    Attributes:
        passed: Always `True` or `False`, also where the verdict is not sure.
        probability: That a person would pass the answer.
        sure: `False` if the answer is worth a second look.
        reasons: What speaks against it, worst first. A sure pass has none.
        blame: Of a failure with a reference and a source, `retrieval` or `answer`; else `None`.
        case: What was judged.
        signature: Names all that decided this.
        escalated: Whether `passed` comes from the caller's `escalate`.
    """

    passed: bool
    probability: float
    sure: bool
    reasons: tuple[Reason, ...]
    blame: str | None
    case: Case
    signature: str
    escalated: bool = False

    @property
    def outcome(self) -> str:
        """`passes`, `fails` or `unsure`."""
        return "unsure" if not self.sure else "passes" if self.passed else "fails"

    @property
    def headline(self) -> str:
        """The outcome in one sentence."""
        leaning = "" if self.sure else f", but probably {'passes' if self.passed else 'fails'}"
        blame = f" The {self.blame} is to blame." if self.blame else ""
        return f"{self.outcome.capitalize()}{leaning} (probability {self.probability:.2f}).{blame}"

    def to_dict(self) -> dict[str, Any]:
        """Return plain values, without the case."""
        fields = {name: value for name, value in vars(self).items() if name != "case"}
        return fields | {"reasons": [reason._asdict() for reason in self.reasons]}

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        more = len(self.reasons) - _REASONS_IN_SHORT
        rest = [f"and {more} more"] if more > 0 else []
        return "\n".join([*map(str, self.reasons[:_REASONS_IN_SHORT]), *rest, self.headline])


def verdict_from(record: dict[str, Any], case: Case) -> Verdict:
    """Return the verdict whose `to_dict` gave a record."""
    reasons = (Reason(**one | {"span": tuple(one["span"])}) for one in record["reasons"])
    return replace(Verdict(case=case, **record), reasons=tuple(reasons))
