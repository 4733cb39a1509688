"""Finds a reply's claims, and what each has to be read with."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..claims.role_model import Role
from ..claims.roles import Divided
from ..claims.statements import Statement, statement_of
from ..claims.yes_or_no import as_statement, is_a_request, opening_of
from ..text.fragments import cannot_stand_alone
from ..text.traced import Span
from . import pronouns
from .evidence import Source
from .passage import Passage
from .reader import EncodedSentence

Skipped = tuple[Span, str]  # a part of the reply as it was given, and why it is no claim


class Draft(NamedTuple):
    """A claim before it has evidence."""

    position: int  # of its sentence in the reply
    span: Span  # in the reply as it was given
    statement: Statement
    words: EncodedSentence
    word_spans: list[Span]  # in the reply as it was given
    context_words: EncodedSentence | None = None  # those of its heading or its question


class Reply(NamedTuple):
    """A reply that has been read."""

    passage: Passage
    divided: Sequence[Divided]  # for each sentence
    question: EncodedSentence | None
    earlier: Sequence[str]  # the question and the reply before it
    claims: int  # how many of its sentences have one


def drafts_of(reply: Reply, source: Source) -> tuple[list[Draft], list[Skipped]]:
    """Divide all of a reply into claims and parts that are left out."""
    drafts, skipped, end = [], [], 0
    if opening := _yes_or_no(reply, source):
        drafts, end = [opening[0]], opening[1]
    for position, (claim, left_out) in enumerate(reply.divided):
        start = 0 if position else end
        for (low, high), role in left_out:
            if start < high:
                skipped.append(
                    (reply.passage.origin(position, (max(low, start), high)), role.value)
                )
        if claim and start < claim[1]:
            drafts += _drafted(reply, position, (max(claim[0], start), claim[1]), source)
    return drafts, skipped


def _yes_or_no(reply: Reply, source: Source) -> tuple[Draft, int] | None:
    """Return the claim that an opening "Yes." or "Of course!" makes, and where that ends."""
    asking, lang = reply.question, source.language.code
    if not (asking and reply.divided) or is_a_request(asking.text, lang):
        return None
    sentence = reply.passage.sentences[0].text
    if (opening := opening_of(sentence, lang)) is None:
        return None
    span = reply.passage.origin(0, (0, opening.end))
    if spelled_out := as_statement(opening, asking.text, lang, source.text):
        statement = Statement(spelled_out)
    elif not (source.language.auxiliaries or reply.claims):
        statement = Statement(sentence[: opening.end].strip(), question=asking.text)
    else:
        return None
    return Draft(0, span, statement, asking, [span] * len(asking.words)), opening.end


def _drafted(reply: Reply, position: int, claim: Span, source: Source) -> Iterator[Draft]:
    answer = reply.passage
    sentence, spans = answer.sentences[position], answer.word_spans(position)
    kept = [at for at, (start, _) in enumerate(spans) if claim[0] <= start < claim[1]]
    text, normal = sentence.text[slice(*claim)].strip(), answer.split.located[position].text
    if not kept:
        return
    text = text[:1].upper() + text[1:] if claim[0] else text
    topic = ""
    if reply.earlier and not any(
        parts.claim for parts in reply.divided[max(position - pronouns.REACH, 0) : position]
    ):
        asked = [reply.question.text] if reply.question else []
        topic = pronouns.topic_of(text, [*reply.earlier, *asked], source.text, source.language)
    if topic:
        statement = Statement(pronouns.with_subject(topic, text, source.language))
        context_words = source.words_of(topic)
    else:
        statement, context_words = _in_context(text, reply, position, source)
    yield Draft(
        position=position,
        span=answer.origin(position, claim),
        statement=statement,
        words=sentence.take(kept),
        word_spans=[normal.origin(*spans[at]) for at in kept],
        context_words=context_words,
    )


def _in_context(
    text: str, reply: Reply, position: int, source: Source
) -> tuple[Statement, EncodedSentence | None]:
    """A claim needs its heading if it cannot stand alone, or if the source has that heading too."""
    answer, language = reply.passage, source.language
    place = answer.places[position]
    above = [at for at in place.headings if not _is_courteous(reply.divided[at])]
    stems = language.stems_in(place.context) if above else frozenset()
    # Read before the evidence, a user's statement would vouch for a reply that repeats it.
    is_told = reply.question and reply.question.text.endswith((".", "!", "。"))
    is_needed = (reply.claims == 1 and not is_told) or cannot_stand_alone(text)
    asking = reply.question if is_needed else None
    heading, question = place.context if stems else "", asking.text if asking else ""
    statement = statement_of(text, heading, question, source.has_heading_with(stems))
    if statement.heading:
        words = answer.sentences[above[-1]]
        named = [at for at, word in enumerate(words.words) if language.stem(word) in stems]
        return statement._replace(question=""), words.take(named)
    return statement, asking if statement.question else None


def _is_courteous(parts: Divided) -> bool:
    return any(role is Role.COURTESY for _, role in parts.left_out)
