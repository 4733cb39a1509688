"""The words of each language that the methods know, from the table `CODE.toml` beside this file.

A table's values are words with spaces between them; `_` stands for a space within a phrase. Any
key may be missing, and so may a whole table. A change to a table changes scores.
"""

import string
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import regex

from .frequency import frequency_list

Words = frozenset[str]
_NONE: Words = frozenset()
_WORD = regex.compile(r"\w+(?:['.]\w+)*")
_STOP_WORD_FREQUENCY = 1e-3  # about a hundred words of a language are as common
_LONGEST_WORD = 60


@dataclass(frozen=True, eq=False)
class Language:
    """One table. Its words are in small letters, but for the names of units."""

    code: str

    stemmer: Words = _NONE  # its name in Snowball
    yes: Words = _NONE
    no: Words = _NONE
    assent: Words = _NONE  # "Of course", which is a yes only if the question calls for one
    requests: Words = _NONE  # how a question opens that only asks for help
    contrasting: Words = _NONE  # these open a clause, also without a comma
    passage: Words = _NONE  # before a number that cites one
    speaking_of_the_user: Words = _NONE  # with these, a claim may rest on what the user said
    choice: Words = _NONE  # "or", whose neighbours a question does not give away
    negations: Words = _NONE
    negating_endings: Words = _NONE
    adding: Words = _NONE  # after these a negation denies nothing, as in "not only"
    stop_words: Words = _NONE
    abbreviations: Words = _NONE  # words that mean something else in capitals, as "US" does

    reads_number_words: bool = False  # whether text2num knows the language
    not_numbers: Words = _NONE  # number words with another meaning, as "neuf" is also "new"
    rough: Words = _NONE  # before a number that is not exact
    bounds: Mapping[str, Words] = field(default_factory=dict)  # "<" and its kin, in words
    signs: Words = _NONE  # before a number that they may or may not make negative
    between: Words = _NONE  # before two numbers that `joining` keeps apart
    joining: Words = _NONE  # "and"
    half_a: Words = _NONE
    and_a_half: Words = _NONE
    articles: Words = _NONE  # those that mean 1 in "a million"
    in_dates: Words = _NONE  # between a day, its month and its year
    before_noon: Words = _NONE
    after_noon: Words = _NONE
    o_clock: Words = _NONE  # after an hour of a day that has 24
    not_units: Words = _NONE  # CLDR's spellings that have another meaning
    units: Mapping[str, Words] = field(default_factory=dict)  # spellings that CLDR lacks

    # With these, "No." to "Is it free?" is spelled out. The question must open with its verb.
    auxiliaries: Words = _NONE
    subjects: Words = _NONE
    determiners: Words = _NONE

    # With these, a sentence points back to an earlier one's subject.
    pronouns: Words = _NONE
    possessives: Words = _NONE
    commenting: Words = _NONE  # how a sentence opens that may take back the one before it

    def is_negation(self, word: str) -> bool:
        word = word.lower()
        return word in self.negations or word.endswith(tuple(self.negating_endings))

    def has_content(self, word: str) -> bool:
        """Tell whether a word is neither punctuation nor a stop word.

        A table without stop words has the language's commonest words in their place.
        """
        word = word.lower()
        if self.stop_words:
            return word not in self.stop_words and any(map(str.isalnum, word))
        is_common = frequency_list(self.code).get(word, 0) > _STOP_WORD_FREQUENCY
        return word.isdigit() or (not is_common and any(map(str.isalnum, word)))

    def stem(self, word: str) -> str:
        """Return what a word's forms have in common, so that "lasts" finds "last"."""
        return _stem(word.casefold(), min(self.stemmer, default=""))

    def stems_in(self, text: str) -> frozenset[str]:
        """Return the stems of a text's words with content."""
        return frozenset(map(self.stem, filter(self.has_content, _WORD.findall(text))))


@lru_cache(maxsize=1 << 16)
def _stem(word: str, stemmer: str) -> str:
    if not stemmer or len(word) > _LONGEST_WORD:
        return word
    import snowballstemmer

    # A stemmer keeps state, so threads cannot share one.
    return snowballstemmer.stemmer(stemmer).stemWord(word)


@cache
def language_of(code: str) -> Language:
    """Return a language's table, or an empty one."""
    path = files(__package__) / f"{code}.toml"
    table = tomllib.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}
    return Language(code, **_as_words(table))


def _as_words(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_words(inner) for key, inner in value.items()}
    if isinstance(value, str):
        return frozenset(word.replace("_", " ") for word in value.split())
    return value


def any_of(words: Iterable[str]) -> str:
    """Return a pattern for any of some words, which tries the longest first."""
    longest_first = sorted(words, key=lambda word: (-len(word), word))
    return f"(?:{'|'.join(map(regex.escape, longest_first)) or '(?!)'})"


ENGLISH = language_of("en")
STOP_WORDS = ENGLISH.stop_words | frozenset(string.punctuation)
