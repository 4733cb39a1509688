"""Finds an answer's claims, and what each has to be read with."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..claims.roles import Reason, divide
from ..claims.set_phrases import CITATION, LEAD_IN_WORDS
from ..claims.statements import statement_of
from ..claims.yes_or_no import as_statement, opening_of
from ..language.tables import ENGLISH
from ..text.fragments import cannot_stand_alone
from ..text.outline import has_at_most
from ..text.traced import Span
from .claims import LeftOut
from .evidence import Source
from .passage import Passage
from .reader import EncodedSentence

_LABEL_WORDS = 4
_MOST_NEW_WORDS_OF_A_LEAD_IN = 1
_COUNT_OF_WHAT_FOLLOWS = re.compile(
    r"\b(?:[2-9]|10) (?=\w)|\d+ words|(?:step|option|part) \d+", re.I
)


class Draft(NamedTuple):
    """A claim before it has evidence."""

    position: int  # of its sentence in the answer
    span: Span  # in the answer as it was given
    text: str  # in its normal form, without citations
    words: EncodedSentence
    word_spans: list[Span]  # in the answer as it was given
    heading: str = ""  # to read before it
    question: str = ""  # to read before it and before its evidence
    context_words: EncodedSentence | None = None  # those of either, which help to find evidence


def drafts_of(
    answer: Passage, question: Passage | None, source: Source, lang: str
) -> tuple[list[Draft], list[LeftOut]]:
    """Divide all of an answer into claims and parts that are left out."""
    drafts, left_out = [], []
    for position in range(len(answer.sentences)):
        for part in _parts_of(answer, position, question, source, lang):
            if isinstance(part, Draft):
                drafts.append(part)
            else:
                left_out.append(part)
    return drafts, sorted(left_out, key=lambda part: part.span)


def _parts_of(
    answer: Passage, position: int, question: Passage | None, source: Source, lang: str
) -> Iterator[Draft | LeftOut]:
    def left_out(span: Span, reason: Reason) -> LeftOut:
        origin = answer.origin(position, span)
        return LeftOut(answer.text_at(origin), origin, reason.value)

    sentence, start = answer.sentences[position].text, 0
    if question and not position:
        asking, opening = question.sentences[0], opening_of(sentence, lang)
        if opening and (statement := as_statement(opening, asking.text, lang)):
            span, start = answer.origin(position, (0, opening.end)), opening.end
            yield Draft(position, span, statement, asking, [span] * len(asking.words))
    claim, phrases = divide(sentence, start)
    yield from (left_out(*phrase) for phrase in phrases)
    if claim is None:
        return
    draft = _draft(answer, position, claim)
    if not draft.words.words:
        yield left_out(claim, Reason.CITATION)
    elif answer.places[position].is_heading and not _states_something(draft, question, source):
        yield left_out(claim, Reason.LEAD_IN)
    else:
        yield _in_context(draft, answer, question, source)


def _draft(answer: Passage, position: int, claim: Span) -> Draft:
    sentence, spans = answer.sentences[position], answer.word_spans(position)
    cited = [found.span() for found in CITATION.finditer(sentence.text)]
    kept = [
        at
        for at, (start, _) in enumerate(spans)
        if claim[0] <= start < claim[1] and not any(low <= start < high for low, high in cited)
    ]
    text = CITATION.sub("", sentence.text[slice(*claim)]).strip()
    normal = answer.split.located[position].text
    return Draft(
        position=position,
        span=answer.origin(position, claim),
        text=text[:1].upper() + text[1:] if claim[0] else text,
        words=sentence.take(kept),
        word_spans=[normal.origin(*spans[at]) for at in kept],
    )


def _states_something(lead_in: Draft, question: Passage | None, source: Source) -> bool:
    """A lead-in is a claim if it brings a number, or several words, from nowhere."""
    new = (
        ENGLISH.stems_in(_COUNT_OF_WHAT_FOLLOWS.sub("", lead_in.text))
        - source.stems
        - LEAD_IN_WORDS
    )
    new -= ENGLISH.stems_in(question.sentences[0].text if question else "")
    is_label = has_at_most(_LABEL_WORDS, lead_in.text)
    has_number = any(word[0].isdigit() for word in new)
    return has_number or (not is_label and len(new) > _MOST_NEW_WORDS_OF_A_LEAD_IN)


def _in_context(draft: Draft, answer: Passage, question: Passage | None, source: Source) -> Draft:
    """Add its heading if it cannot stand alone or the source has that heading, or its question."""
    place = answer.places[draft.position]
    spoken = divide(place.context).claim if place.headings else None
    heading = place.context[slice(*spoken)] if spoken else ""
    stems = ENGLISH.stems_in(heading)
    may_ask = question and (len(answer.sentences) == 1 or cannot_stand_alone(draft.text))
    asking = question.sentences[0] if question and may_ask else None
    statement = statement_of(
        draft.text,
        heading * bool(stems),
        asking.text if asking else "",
        source.has_heading_with(stems),
    )
    if statement.heading:
        above = answer.sentences[place.headings[-1]]
        named = [at for at, word in enumerate(above.words) if ENGLISH.stem(word) in stems]
        return draft._replace(heading=heading, context_words=above.take(named))
    if statement.question:
        return draft._replace(question=statement.question, context_words=asking)
    return draft
