"""Asks whether an answer has each fact of its reference, and whether it contradicts one."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..claims.questions import MASS_OF_AN_ASKED_WORD, given_away
from ..claims.roles import Divided
from ..claims.statements import statement_of
from ..claims.verdicts import LIKELY, Inference, Verdict
from ..encoding.options import DocumentOptions
from ..grounding.passage import Passage
from ..language.tables import language_of
from .finding import Finding, Part
from .recall import Words, likeness_in
from .verdict import CONTRADICTED, MISSING, Reason

_MOST_REFERENCES = 2  # that the classifier reads, of those whose words the answer has most of
_WORDS_OF_A_PREMISE = 150  # of a longer answer, a fact is held against its closest sentences
_FOUND = 0.7  # a word with less likeness is named as missing
_MOST_WORDS_NAMED = 6


class Stated(NamedTuple):
    """A sentence of an answer or a reference that states something."""

    text: str  # as the classifier reads it
    words: Words
    passage: Passage
    position: int

    @property
    def quote(self) -> str:
        return self.passage.text_at(self.passage.spans[self.position])


class Fact(NamedTuple):
    """A sentence of a reference, held against an answer."""

    stated: Stated
    mass: np.ndarray  # (words,), in which the question's words barely count
    likeness: np.ndarray  # (words,): how well the answer has each
    closest: Stated  # of the answer
    inference: Inference

    @property
    def recall(self) -> float:
        return float(np.average(self.likeness, weights=self.mass))


def stated_in(
    passage: Passage, divided: Sequence[Divided], options: DocumentOptions
) -> list[Stated]:
    """Return a text's claims or, if it has none, all of it: "Hello, Dolly!" may be the answer."""
    spans = {at: parts.claim for at, parts in enumerate(divided) if parts.claim}
    stated = []
    for at, span in (spans or dict.fromkeys(range(len(divided)))).items():
        text = passage.sentences[at].text[slice(*span or (None,))]
        statement = statement_of(text, passage.places[at].context, "")
        stated.append(Stated(statement.under_heading, Words.of(passage, at, options), passage, at))
    return stated


def closest_facts(
    answer: list[Stated], references: list[list[Stated]], question: Passage, lang: str
) -> list[list[Fact]]:
    """Return the facts of the few references that are worth the classifier's time."""
    asking = next(iter(question.sentences), None)
    is_given = given_away(asking.words if asking else [], lang)
    candidates = [
        [_fact(stated, answer, asking.text if asking else "", is_given) for stated in reference]
        for reference in references
    ]

    def rank(facts: list[Fact]) -> tuple[float, float]:
        masses = [float(fact.mass.sum()) for fact in facts]
        return round(np.average([fact.recall for fact in facts], weights=masses), 4), sum(masses)

    return sorted(candidates, key=rank, reverse=True)[:_MOST_REFERENCES]


def _fact(
    stated: Stated, answer: list[Stated], question: str, is_given: Callable[[str], bool]
) -> Fact:
    by_sentence = np.array([likeness_in(stated.words, one.words) for one in answer])
    is_asked = np.array(list(map(is_given, stated.words.texts)))
    mass = stated.words.mass * np.where(is_asked, MASS_OF_AN_ASKED_WORD, 1)
    closest_first = np.argsort(-by_sentence @ stated.words.mass, kind="stable")
    lengths = np.cumsum([len(answer[at].words.texts) for at in closest_first])
    read = sorted(closest_first[: max(1, int(np.searchsorted(lengths, _WORDS_OF_A_PREMISE)))])

    closest, likeness = answer[closest_first[0]], by_sentence.max(axis=0)
    overlap = max(
        np.average(likeness, weights=stated.words.mass),
        np.average(likeness_in(closest.words, stated.words), weights=closest.words.mass),
    )
    premise = " ".join(answer[at].text for at in read)
    inference = Inference(premise, stated.text, float(overlap), question)
    return Fact(stated, mass, likeness, closest, inference)


def finding_of(facts: list[Fact], verdicts: dict[Inference, Verdict], lang: str) -> Finding:
    """Each measure lies halfway between its mean over the facts and its worst."""
    parts = [_part(fact, verdicts[fact.inference], lang) for fact in facts]
    by_fact = np.array([part.measures for part in parts])
    means = np.average(by_fact, axis=0, weights=[fact.mass.sum() for fact in facts])
    worst = [*by_fact[:, :2].min(axis=0), by_fact[:, 2].max()]
    return Finding((means + worst) / 2, parts)


def _part(fact: Fact, verdict: Verdict, lang: str) -> Part:
    stated, closest = fact.stated, fact.closest
    if verdict.contradiction > LIKELY:
        span = closest.passage.spans[closest.position]
        reason = Reason(CONTRADICTED, closest.quote, span, stated.quote)
    else:
        lacking = ", ".join(list(dict.fromkeys(_lacking_words(fact, lang)))[:_MOST_WORDS_NAMED])
        span = stated.passage.spans[stated.position]
        reason = Reason(MISSING, stated.quote, span, closest.quote, lacking and f"lacks: {lacking}")
    return Part((fact.recall, verdict.support, verdict.opposition), reason)


def _lacking_words(fact: Fact, lang: str) -> Iterator[str]:
    """Yield them as the reference has them, without those of the question."""
    _, words, passage, position = fact.stated
    is_lacking = (fact.likeness < _FOUND) & (fact.mass == words.mass)
    for at, span in enumerate(passage.word_spans(position)):
        if is_lacking[at] and language_of(lang).has_content(words.texts[at]):
            yield passage.text_at(passage.split.located[position].text.origin(*span))
