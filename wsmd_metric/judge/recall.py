"""How much of a text's words another text has, in any form or unit."""

from typing import NamedTuple

import numpy as np

from ..encoding.facts import DIGITS, NO_ROLE, Facts, facts_of
from ..encoding.options import DocumentOptions
from ..grounding.passage import Passage
from ..language.tables import language_of
from ..text.quantities import are_equal


class Words(NamedTuple):
    """Some sentences' words in a row. Each array has the shape (words, ...)."""

    texts: list[str]
    mass: np.ndarray
    vectors: np.ndarray
    stems: np.ndarray  # a number that the forms of a word share
    facts: np.ndarray

    @classmethod
    def of(cls, passage: Passage, position: int, options: DocumentOptions) -> "Words":
        sentence, stem = passage.sentences[position], language_of(options.lang).stem
        facts = facts_of(passage.split.sentences[position], options.lang, options.decimal_mark)
        stems = np.array([hash(stem(word)) for word in sentence.words])
        return cls(sentence.words, sentence.mass, sentence.vectors, stems, facts)


def likeness_in(ours: Words, theirs: Words) -> np.ndarray:
    """Return each word's best cosine with the other words.

    Another form of the word or an equal value gives 1. Nothing else stands in for a number, so
    "several" does not for "2".
    """
    likeness = (ours.vectors @ theirs.vectors.T).clip(0, 1)
    first, second = Facts.of(ours.facts[:, None]), Facts.of(theirs.facts[None])
    likeness *= first.role != DIGITS
    likeness[ours.stems[:, None] == theirs.stems] = 1
    agree = are_equal(first.value, second.value)
    likeness[(first.role == DIGITS) & (second.role == DIGITS) & ~agree] = 0
    likeness[(first.role != NO_ROLE) & (second.role != NO_ROLE) & agree] = 1
    return likeness.max(axis=1)
