"""Puts a row's claims and the classifier's verdicts together into its result."""

from collections.abc import Mapping

import numpy as np

from ..claims.role_model import Role
from ..claims.verdicts import Inference, Verdict
from ..inputs.sources import is_by_the_user
from ..language.tables import Language
from ..method.results import falls_short
from ..plumbing.notices import Trouble
from .checking import Reading
from .claims import LEAST_SUPPORT, SUPPORTED, Claim, Evidence, LeftOut, verdict_of, weakest_support
from .preparing import Prepared
from .result import Grounding
from .support import support_of
from .turns import Conversation

Verdicts = Mapping[Inference, Verdict]


def grounding_of(
    conversation: Conversation,
    prepared: list[Prepared],
    left_out: list[LeftOut],
    verdicts: Verdicts,
    language: Language,
    troubles: Trouble,
    signature: str,
) -> Grounding:
    """`troubles` are those that the row's texts show."""
    inferences = filter(None, (one.reading.inference for one in prepared))
    if any(verdicts[inference].is_cut_off for inference in inferences):
        troubles |= Trouble.TRUNCATED
    if all(map(is_by_the_user, conversation.passages)):
        troubles |= Trouble.EMPTY
    reasons = {part.reason for part in left_out} - {"reasoning"}
    if reasons and not prepared:
        troubles |= Trouble.REFUSED if Role.REFUSAL in reasons else Trouble.NO_CLAIMS
    total_mass = sum(float(one.draft.words.mass.sum()) for one in prepared)
    claims = [_claim(conversation.answer, one, verdicts, language, total_mass) for one in prepared]
    return Grounding(
        answer=conversation.answer,
        passages=conversation.passages,
        claims=claims,
        support=weakest_support(claims, troubles),
        troubles=troubles,
        signature=signature,
        left_out=left_out,
        question=conversation.turns[-1].question,
    )


def _claim(
    answer: str, prepared: Prepared, verdicts: Verdicts, language: Language, total_mass: float
) -> Claim:
    turn, draft, reading, citations, as_cited = prepared
    support = support_of(draft.words, reading, verdicts, language)
    contradiction = verdicts[reading.inference].contradiction if reading.inference else 0.0
    verdict, span = verdict_of(support, contradiction), turn.within(draft.span)
    absent = {turn.within(draft.word_spans[at]) for at in np.flatnonzero(reading.lacking)}

    as_named = support_of(draft.words, as_cited, verdicts, language) if as_cited else None
    cited_support = 0.0 if any(citation.is_dangling for citation in citations) else as_named
    supporting = _passages_of(reading) if verdict == SUPPORTED else ()
    if as_cited and not falls_short(as_named or 0, LEAST_SUPPORT):
        supporting = _passages_of(as_cited)
    evidence = (
        Evidence(index, passage.spans[at], passage.text_at(passage.spans[at]))
        for index, passage, at in reading.evidence
    )
    return Claim(
        text=answer[slice(*span)],
        span=span,
        support=support,
        verdict=verdict,
        evidence=tuple(sorted(evidence)),
        contradiction=contradiction,
        mass=float(draft.words.mass.sum()) / total_mass,
        unsupported_words=() if verdict == SUPPORTED else tuple(sorted(absent)),
        cited=prepared.cited,
        cited_support=cited_support,
        miscited=cited_support is not None and falls_short(cited_support, LEAST_SUPPORT),
        supported_by=supporting,
        turn=turn.message,
    )


def _passages_of(reading: Reading) -> tuple[int, ...]:
    return tuple(dict.fromkeys(located.passage_index for located in reading.evidence))
