"""Finds the links in which one sentence denies what the other says, or gives another number.

The rules are narrow. A rewording often has a negation or a number more, and is right all the same.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from torch import Tensor

from ..encoding.facts import DIGITS, NO_ROLE, Facts
from ..language.negation import denied_words
from ..language.tables import STOP_WORDS, Language, language_of
from ..text.quantities import Value, are_equal
from .alignment import Link
from .record import Sentence

_LEAST_FIT_OF_A_FORM = 0.5  # from which "win" and "won" are taken for forms of one word


class _Number(NamedTuple):
    """A quantity, by what it stands between."""

    kind: float  # of its unit; 0 if it has none
    before: str  # the stem of the word before it
    after: str


def conflicts_in(
    links: Sequence[Link],
    partners: Tensor,
    fits: Tensor,
    lang: str,
) -> list[bool]:
    """Tell for each link whether it has a conflict. `partners` and `fits` are by slot."""
    language = language_of(lang)
    close_partners = partners.where(fits >= _LEAST_FIT_OF_A_FORM, -1).tolist()
    faced: dict[tuple[int, int], list[Sentence]] = defaultdict(list)
    for link in links:
        for side in (0, 1):
            faced[side, link.slots[side]].append(link.sentences[1 - side])
    return [
        any(_denies(link, side, close_partners, language) for side in (0, 1))
        or _numbers_conflict(link, [faced[side, link.slots[side]] for side in (0, 1)], language)
        for link in links
    ]


def _denies(link: Link, side: int, partners: list[int], language: Language) -> bool:
    """Tell whether a word that this side denies has a partner that the other side affirms."""
    ours, theirs = link.sentences[side].words, link.sentences[1 - side].words
    denied = denied_words(ours, language)
    if not denied or _count_negations(ours, language) <= _count_negations(theirs, language):
        return False
    also_denied = denied_words(theirs, language)
    for position in denied:
        partner = partners[link.slots[side] + position] - link.slots[1 - side]
        is_affirmed = 0 <= partner < len(theirs) and partner not in also_denied
        if is_affirmed and _are_forms_of_one_word(ours[position], theirs[partner]):
            return True
    return False


def _count_negations(words: Sequence[str], language: Language) -> int:
    return sum(map(language.is_negation, words))


def _are_forms_of_one_word(first: str, second: str) -> bool:
    """Of two close partners, an opposite mostly opens otherwise, as "unsafe" and "dangerous" do."""
    return first[0].lower() == second[0].lower() and first.endswith("less") == second.endswith(
        "less"
    )


def _numbers_conflict(link: Link, faced: list[list[Sentence]], language: Language) -> bool:
    """Tell whether each sentence has a number that all its links lack, and both of one thing."""
    if not all((sentence.facts[:, 0] == DIGITS).any() for sentence in link.sentences):
        return False
    ours, theirs = (
        list(_lacking_numbers(link.sentences[side], faced[side], language)) for side in (0, 1)
    )
    return any(_count_one_thing(first, second) for first in ours for second in theirs)


def _count_one_thing(first: _Number, second: _Number) -> bool:
    if first.kind != second.kind:
        return False
    is_telling = first.after not in STOP_WORDS and first.after != ""
    in_one_place = first.before == second.before
    return (first.after == second.after and (is_telling or in_one_place)) or (
        bool(first.kind) and in_one_place
    )


def _lacking_numbers(
    sentence: Sentence, faced: list[Sentence], language: Language
) -> Iterator[_Number]:
    facts, theirs = Facts.of(sentence.facts), np.concatenate([other.facts for other in faced])
    known = Facts.of(theirs[Facts.of(theirs).role == DIGITS]).value
    stems, position = ["", *map(language.stem, sentence.words), ""], 0
    while position < len(sentence.words):
        end = _end_of_quantity(sentence, position)
        if facts.role[position] != NO_ROLE:
            value = Value(*(field[position] for field in facts.value))
            if not np.any(are_equal(value, known)):
                yield _Number(value.kind, stems[position], stems[end + 1])
        position = end


def _end_of_quantity(sentence: Sentence, start: int) -> int:
    """Return the position after the words that share this one's value."""
    end, facts = start + 1, sentence.facts
    while facts[start, 0] and end < len(facts) and (facts[end, 2:] == facts[start, 2:]).all():
        end += 1
    return end
