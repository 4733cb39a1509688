"""Picks the few sentences of a source that say most about a claim."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..language.tables import Language
from .passage import Passage
from .reader import EncodedSentence

_MOST_SENTENCES = 4
_WORDS_OF_SHORT_EVIDENCE = 36
_LEAST_GAIN = 0.005
_LIKENESS_IN_A_HEADING = 0.9  # of a word that a sentence lacks, and its heading has
_WORTH_OF_A_NUMBER_IN_A_ROW = 0.1
_CLEARLY_BETTER = 0.15  # a gain in likeness that the same word in another row does not give


class Located(NamedTuple):
    """A sentence of a source."""

    passage_index: int
    passage: Passage
    position: int

    @property
    def text(self) -> str:
        """Its normal form."""
        return self.passage.sentences[self.position].text

    @property
    def words(self) -> list[str]:
        return self.passage.sentences[self.position].words

    @property
    def context(self) -> str:
        """The headings that it stands under."""
        return self.passage.places[self.position].context


class Choice(NamedTuple):
    sentences: list[Located]  # the one that covers most comes first
    likeness: np.ndarray  # (words,): how well they have each word of the claim, from 0 to 1


class Source:
    """The sentences of one row's passages."""

    def __init__(self, passages: Mapping[int, Passage], language: Language) -> None:
        self.passages, self.language = passages, language
        # In the order of their texts, so that the order in which they were given changes nothing.
        self.located = [
            Located(index, passage, position)
            for index, passage in sorted(passages.items(), key=lambda item: item[1].split.text)
            for position in range(len(passage.sentences))
        ]
        self._sentences = [one.passage.sentences[one.position] for one in self.located]
        words = [word for sentence in self._sentences for word in sentence.words]
        self.stems = frozenset(map(language.stem, words))
        self._spellings = _spellings(words)
        self._starts = np.cumsum([0, *(len(one.words) for one in self._sentences[:-1])])
        self._vectors = np.concatenate([one.vectors for one in self._sentences] or [np.zeros(0)])
        self._is_row = np.array([one.passage.places[one.position].is_row for one in self.located])
        self._under: dict[str, list[int]] = defaultdict(list)
        for at, one in enumerate(self.located):
            for of_heading in language.stems_in(one.context):
                self._under[of_heading].append(at)

    @cached_property
    def text(self) -> str:
        """All sentences, in their normal form."""
        return " ".join(sentence.text for sentence in self._sentences)

    def words_of(self, phrase: str) -> EncodedSentence | None:
        """Return a phrase's words, from the first sentence that has it."""
        phrase = phrase.casefold()
        for sentence in (one for one in self._sentences if phrase in one.text.casefold()):
            words = enumerate(map(str.casefold, sentence.words))
            return sentence.take([at for at, word in words if word in phrase.split()])
        return None

    def only(self, indices: Container[int]) -> "Source":
        """Return the source that has only some of the passages."""
        kept = {index: one for index, one in self.passages.items() if index in indices}
        return Source(kept, self.language)

    def has_heading_with(self, stems: Iterable[str]) -> bool:
        """Tell whether each of some stems stands in a heading."""
        return all(one in self._under for one in stems)

    def choose(self, claim: EncodedSentence) -> Choice:
        """Add the sentence that most raises the coverage, for as long as one does."""
        if not self.located:
            return Choice([], np.zeros(len(claim.words)))
        in_sentence, mass = self._likeness(claim), claim.mass / claim.mass.sum()
        # A row is found by its names. Found by a number, any row would vouch for any name.
        is_number = np.array([word[-1].isdigit() for word in claim.words])
        in_rows = is_number[:, None] & self._is_row
        worth = np.where(in_rows, _WORTH_OF_A_NUMBER_IN_A_ROW * in_sentence, in_sentence)

        chosen = [int((mass @ worth).argmax())]
        while self._has_room(chosen):
            covered = in_sentence[:, chosen].max(axis=1, keepdims=True)
            new = (in_sentence - covered).clip(0)
            gains = mass @ new * (~self._is_row | _adds_a_fact(new, is_number))
            if gains.max() < _LEAST_GAIN:
                break
            chosen.append(int(gains.argmax()))
        return Choice([self.located[at] for at in chosen], in_sentence[:, chosen].max(axis=1))

    def _has_room(self, chosen: list[int]) -> bool:
        """Fields and items are short, and a claim may need more of them than of sentences."""
        words = sum(len(self._sentences[at].words) for at in chosen)
        return len(chosen) < _MOST_SENTENCES or words < _WORDS_OF_SHORT_EVIDENCE

    def _likeness(self, claim: EncodedSentence) -> np.ndarray:
        """Return each word's best likeness in each sentence, as (words, sentences)."""
        alike = (claim.vectors @ self._vectors.T).clip(0, 1)
        # The very same word is only half as unlike, since a vector shifts with its sentence.
        is_equal = _spellings(claim.words)[:, None] == self._spellings
        alike = np.where(is_equal, (1 + alike) / 2, alike)
        in_sentence = np.maximum.reduceat(alike, self._starts, axis=1)
        for of_word, word in zip(in_sentence, claim.words, strict=True):
            if under := self._under.get(self.language.stem(word)):
                of_word[under] = of_word[under].clip(_LIKENESS_IN_A_HEADING)
        return in_sentence


def _adds_a_fact(new: np.ndarray, is_number: np.ndarray) -> np.ndarray:
    """Tell for each sentence whether it brings more than one stray number."""
    is_new = new > _CLEARLY_BETTER
    return is_new[~is_number].any(axis=0) | (is_new[is_number].sum(axis=0) > 1)


def _spellings(words: Iterable[str]) -> np.ndarray:
    """Return a number for each word, which equal words share in any letter case."""
    return np.array([hash(word.casefold()) for word in words])
