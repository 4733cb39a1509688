"""Takes a reply as far as it goes without the classifier: claims, citations and evidence."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import regex

from ..claims.citations import Citation
from ..inputs.sources import is_by_the_user
from ..language.tables import Language, any_of
from .checking import Reading, reading_of
from .drafting import Draft, Reply, Skipped, drafts_of
from .evidence import Source
from .passage import Passage
from .turns import Turn


class Prepared(NamedTuple):
    """A claim with all but the classifier's verdicts."""

    turn: Turn
    draft: Draft
    reading: Reading
    citations: list[Citation]
    as_cited: Reading | None  # against only the passages that it cites

    @property
    def cited(self) -> tuple[int, ...]:
        return _cited(self.citations)


def prepare(
    turn: Turn, reply: Reply, passages: Mapping[int, Passage], language: Language
) -> tuple[list[Prepared], list[Skipped]]:
    """Return a reply's claims and what it leaves out. `passages` are all of its row's."""
    said = {index: one for index, one in passages.items() if is_by_the_user(one.split.given)}
    known = {at: one for at, one in passages.items() if at < turn.known and at not in said}
    source = Source(known, language)
    drafts, skipped = drafts_of(reply, source)
    citations = _citations_by_claim(turn, drafts, reply.passage)

    prepared = []
    for at, draft in enumerate(drafts):
        quotes_the_user = said and _speaks_of_the_user(language).search(draft.statement.text)
        reading = reading_of(
            draft, reply, Source(known | said, language) if quotes_the_user else source
        )
        as_cited = None
        if cited := _cited(citations[at]):
            is_within = all(one.passage_index in cited for one in reading.evidence)
            as_cited = reading if is_within else reading_of(draft, reply, source.only(cited))
        prepared.append(Prepared(turn, draft, reading, citations[at], as_cited))
    return prepared, skipped + _outside_of_claims(turn, reply.passage)


def _cited(citations: Sequence[Citation]) -> tuple[int, ...]:
    return tuple(sorted({index for citation in citations for index in citation.passages}))


@cache
def _speaks_of_the_user(language: Language) -> regex.Pattern[str]:
    phrases = any_of(language.speaking_of_the_user)
    return regex.compile(rf"(?<!\p{{Latin}}){phrases}(?!\p{{Latin}})", regex.IGNORECASE)


def _citations_by_claim(
    turn: Turn, drafts: list[Draft], reply: Passage
) -> dict[int, list[Citation]]:
    """A citation belongs to its sentence's claim or, after a full stop, to the one before it."""
    claim_at = {draft.position: at for at, draft in enumerate(drafts)}
    starts = sorted((start, position) for position, (start, _) in enumerate(reply.spans))
    by_claim = defaultdict(list)
    for citation in (one for one in turn.citations if not one.is_listed):
        start = citation.span[0]
        opens_a_line = not turn.reply[max(start - 8, 0) : start].rpartition("\n")[2].strip(" -*")
        at = bisect_right(starts, (start, len(starts))) - (not opens_a_line)
        if 0 <= at < len(starts) and starts[at][1] in claim_at:
            by_claim[claim_at[starts[at][1]]].append(citation)
    return by_claim


def _outside_of_claims(turn: Turn, reply: Passage) -> list[Skipped]:
    """Return any reasoning, and the citations that stand in no sentence."""
    (start, end), length = reply.split.scored, len(turn.reply)
    reasoning = [span for span in ((0, start), (end, length)) if turn.reply[slice(*span)].strip()]
    cited = [
        one.span
        for one in turn.citations
        if not any(low <= one.span[0] < high for low, high in [*reply.spans, *reasoning])
    ]
    return [(span, "reasoning") for span in reasoning] + [(span, "citation") for span in cited]
