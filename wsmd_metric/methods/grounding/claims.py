"""An answer's claims, and their evidence."""

from typing import NamedTuple

from ...text.spans import Span

SUPPORTED, UNSUPPORTED, CONTRADICTED = "supported", "unsupported", "contradicted"
LEAST_SUPPORT = 0.3  # of a claim that is called supported
LIKELY = 0.5  # a contradiction above this is called one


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
    """A sentence of an answer, and how far the source supports it.

    Attributes:
        text: The sentence, as the answer has it.
        span: Where it lies, so that `answer[slice(*span)] == text`.
        support: From 0 to 1, which a sentence that the source has word for word gets.
        verdict: `supported`, `unsupported` or `contradicted`.
        evidence: The sentences that come closest to it, whether or not they support it.
        contradiction: The probability that they contradict it.
        mass: Its share of the mass of all the answer's claims.
    """

    text: str
    span: Span
    support: float
    verdict: str
    evidence: tuple[Evidence, ...]
    contradiction: float
    mass: float


def verdict_of(support: float, contradiction: float) -> str:
    if contradiction > LIKELY:
        return CONTRADICTED
    return SUPPORTED if support >= LEAST_SUPPORT else UNSUPPORTED
