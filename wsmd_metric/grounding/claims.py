"""An answer's claims, and their evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..claims.verdicts import LIKELY
from ..inputs.sources import is_by_the_user
from ..method.results import falls_short
from ..plumbing.notices import Trouble
from ..text.traced import Span

SUPPORTED, UNSUPPORTED, CONTRADICTED = "supported", "unsupported", "contradicted"
LEAST_SUPPORT = 0.3  # of a claim that is called supported


class LeftOut(NamedTuple):
    """A part of an answer that was not checked.

    Attributes:
        text: The part, as the answer has it.
        span: Where it lies, so that `answer[slice(*span)] == text`.
        reason: `pleasantry`, `refusal`, `lead-in`, `citation` or `reasoning`.
    """

    text: str
    span: Span
    reason: str


class Evidence(NamedTuple):
    """A sentence of the source that a claim was checked against.

    Attributes:
        passage: The index of its passage; 0 if the source is one text.
        span: Where it lies, so that `passage_text[slice(*span)] == text`.
        text: The sentence, as the source has it.
    """

    passage: int
    span: Span
    text: str


class Claim(NamedTuple):
    """A sentence of an answer, without any polite opening, and how far the source supports it.

    Attributes:
        text: The sentence, as the answer has it.
        span: Where it lies, so that `answer[slice(*span)] == text`.
        support: From 0 to 1, which a sentence that the source has word for word gets.
        verdict: `supported`, `unsupported` or `contradicted`.
        evidence: The sentences that come closest to it, whether or not they support it.
        contradiction: The probability that they contradict it.
        mass: Its share of the mass of all the answer's claims.
        unsupported_words: If it is doubtful, where its words lie that the source lacks.
        cited: The indices of the passages that it names, so that "[1]" is 0.
        cited_support: Its support by those alone; `None` if it cites nothing.
        miscited: Whether those fail to support it, or one of them does not exist.
        supported_by: The passages that do support it, the best first.
        turn: In a chat, the index of its message.
    """

    text: str
    span: Span
    support: float
    verdict: str
    evidence: tuple[Evidence, ...]
    contradiction: float
    mass: float
    unsupported_words: tuple[Span, ...]
    cited: tuple[int, ...] = ()
    cited_support: float | None = None
    miscited: bool = False
    supported_by: tuple[int, ...] = ()
    turn: int | None = None


def verdict_of(support: float, contradiction: float) -> str:
    """The support alone decides whether a claim passes. The contradiction only names the cause."""
    if not falls_short(support, LEAST_SUPPORT):
        return SUPPORTED
    return CONTRADICTED if contradiction > LIKELY else UNSUPPORTED


@dataclass(frozen=True, repr=False)
class CheckedAnswer:
    """The fields of a `Grounding`, which describes them."""

    answer: str
    passages: list[str]
    claims: list[Claim]
    support: float
    troubles: Trouble
    signature: str
    left_out: list[LeftOut]
    question: str = ""

    @property
    def refused(self) -> bool:
        """Whether the answer only declines, or says that the source lacks what was asked."""
        return Trouble.REFUSED in self.troubles

    @property
    def unused_passages(self) -> list[int]:
        """The indices of the passages that gave no supported claim its evidence."""
        supported = (claim for claim in self.claims if claim.verdict == SUPPORTED)
        used = {evidence.passage for claim in supported for evidence in claim.evidence}
        used |= {index for index, text in enumerate(self.passages) if is_by_the_user(text)}
        return [index for index in range(len(self.passages)) if index not in used]

    @property
    def miscited(self) -> list[Claim]:
        """The claims whose citations do not hold."""
        return [claim for claim in self.claims if claim.miscited]

    @property
    def doubtful(self) -> list[Claim]:
        """The claims that are unsupported or contradicted, weakest first."""
        doubtful = (claim for claim in self.claims if claim.verdict != SUPPORTED)
        return sorted(doubtful, key=lambda claim: claim.support)


def weakest_support(claims: Sequence[Claim], troubles: Trouble) -> float:
    """Return an answer's score. A greeting invents nothing, but a refusal or an empty one fails."""
    by_rule = 1.0 if troubles & Trouble.NO_CLAIMS else 0.0
    return min((claim.support for claim in claims), default=by_rule)


def mean_support(answer: CheckedAnswer) -> float:
    """Return the mean of the claims' support, by their mass."""
    by_mass = sum(claim.mass * claim.support for claim in answer.claims)
    return min(max(by_mass, answer.support), 1.0)


def highest_contradiction(answer: CheckedAnswer) -> float:
    return max((claim.contradiction for claim in answer.claims), default=0.0)
