"""Divides a sentence into its claim and the phrases around it, which need no support."""

import enum
from typing import NamedTuple

from ..text.traced import Span
from . import set_phrases

_MOST_PHRASES = 8  # at each end of a sentence; whatever lies between them is checked


class Reason(enum.StrEnum):
    """Why a part of an answer is no claim."""

    PLEASANTRY = "pleasantry"
    REFUSAL = "refusal"
    LEAD_IN = "lead-in"
    CITATION = "citation"


class Divided(NamedTuple):
    """Spans in the sentence's normal form."""

    claim: Span | None
    left_out: list[tuple[Span, Reason]]


def divide(sentence: str, start: int = 0) -> Divided:
    """Take phrases off the front of a sentence, from `start` on, and then off its end."""
    if not any(map(str.isalnum, set_phrases.CITATION.sub("", sentence[start:]))):
        return Divided(
            None, [((start, len(sentence)), Reason.CITATION)] if sentence[start:] else []
        )
    left_out, end = [], len(sentence)
    for _ in range(_MOST_PHRASES):
        if start < end and (found := _phrase_at(sentence, start)):
            left_out.append(((start, found[0]), found[1]))
            start = found[0]
    cuts = list(set_phrases.CLAUSE_END.finditer(sentence, start))
    for cut in cuts[::-1][:_MOST_PHRASES]:
        if not (reason := _reason_for(sentence[cut.end() : end])):
            break
        left_out.append(((cut.end(), end), reason))
        end = cut.start() + (cut[0][0] in ".!?")
    if left_out and (connective := set_phrases.CONNECTIVE.match(sentence, start, end)):
        start = connective.end()
    has_words = any(map(str.isalnum, sentence[start:end]))
    return Divided((start, end) if has_words else None, sorted(left_out))


def declines(sentence: str) -> bool:
    """Tell whether a sentence is a refusal, and says nothing else."""
    claim, left_out = divide(sentence)
    return claim is None and any(reason is Reason.REFUSAL for _, reason in left_out)


def _phrase_at(sentence: str, start: int) -> tuple[int, Reason] | None:
    """Return where the phrase that opens at `start` ends, and what it is."""
    if connective := set_phrases.CONNECTIVE.match(sentence, start):
        start = connective.end()
    if opening := set_phrases.POLITE_OPENING.match(sentence, start):
        return opening.end(), Reason.PLEASANTRY
    if attribution := set_phrases.ATTRIBUTION.match(sentence, start):
        return attribution.end(), Reason.CITATION
    cut = set_phrases.CLAUSE_END.search(sentence, start)
    comma = sentence.find(", ", start, cut.start() if cut else None)
    end = cut.end() if cut else len(sentence)
    if reason := _reason_for(sentence[start:end]):
        return end, reason
    if comma > 0 and set_phrases.is_pleasantry(sentence[start:comma]):
        return comma + 2, Reason.PLEASANTRY
    return None


def _reason_for(clause: str) -> Reason | None:
    """Return why a whole clause needs no support, if it needs none."""
    connective = set_phrases.CONNECTIVE.match(clause)
    clause = clause[connective.end() if connective else 0 :].strip()
    if set_phrases.REFUSAL.match(clause):
        return Reason.REFUSAL
    return Reason.PLEASANTRY if set_phrases.is_pleasantry(clause) else None
