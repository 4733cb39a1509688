"""Divides sentences into their claims and the parts that need no support."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import regex

from ..language.tables import any_of, language_of
from ..text.outline import Place, has_at_most
from ..text.traced import Span
from .role_model import Guess, Role, RoleModel

_DOUBT = 0.3  # from this probability of a claim on, a sentence is checked
_SURE = 0.1  # a single clause overrules its sentence only if it is this close to 0 or 1
_MOST_CLAUSES = 12  # a sentence with more is checked whole
_WORDS_OF_A_FRAGMENT = 2  # as "or sizes" is


class Sentence(NamedTuple):
    text: str  # in its normal form
    place: Place = Place()


class Divided(NamedTuple):
    """Spans in a sentence's normal form."""

    claim: Span | None
    left_out: list[tuple[Span, Role]]

    @property
    def declines(self) -> bool:
        """Whether the sentence is a refusal, and says nothing else."""
        return self.claim is None and any(role is Role.REFUSAL for _, role in self.left_out)


def divide(sentences: Sequence[Sentence], model: RoleModel) -> list[Divided]:
    """Find each sentence's claim. When in doubt, all of a sentence is its claim."""
    pieces = [_pieces_of(sentence, model.lang) for sentence in sentences]
    guesses = model.guess([text for of_sentence in pieces for text in of_sentence.values()])
    return [
        _divided(sentence, {span: guesses[text] for span, text in of_sentence.items()}, model.lang)
        for sentence, of_sentence in zip(sentences, pieces, strict=True)
    ]


def clauses_of(text: str, lang: str) -> list[Span]:
    """Cut a sentence at its punctuation, and before a word such as "but"."""
    cuts = [found.end() for found in _clause_end(lang).finditer(text)]
    return list(pairwise(sorted({0, *cuts, len(text)})))


def as_read(text: str, is_heading: bool = False) -> str:
    """Return a clause as the model reads it: with a capital, and a heading with a colon."""
    text = text.strip(" ,;—–-、")
    return text[:1].upper() + text[1:] + ":" * (is_heading and text[-1:].isalnum())


@cache
def _clause_end(lang: str) -> regex.Pattern[str]:
    contrasting = any_of(language_of(lang).contrasting)
    return regex.compile(
        rf"(?:[,;:!?]|(?<=\p{{Ll}}{{2}})\.)(?: |(?=\p{{Han}}))"
        rf"|[。—] ?| [-–] |(?<=\w) (?={contrasting} )"
    )


def _pieces_of(sentence: Sentence, lang: str) -> dict[Span, str]:
    """Return the whole sentence and then its clauses, or nothing if it is no prose."""
    text, place = sentence
    clauses = clauses_of(text, lang)
    if place.is_data or len(clauses) > _MOST_CLAUSES:
        return {}
    whole = {(0, len(text)): as_read(text, place.is_heading)}
    return whole | {span: as_read(text[slice(*span)]) for span in clauses if span not in whole}


def _divided(sentence: Sentence, guesses: Mapping[Span, Guess], lang: str) -> Divided:
    text, place = sentence
    whole, *clauses = guesses or [(0, len(text))]

    def states(clause: Span) -> bool:
        is_a_fragment = has_at_most(_WORDS_OF_A_FRAGMENT, text[slice(*clause)])
        # After "but", a refusal usually has something to say after all.
        is_contrasted = text[slice(*clause)].partition(" ")[0] in language_of(lang).contrasting
        return (
            guesses[clause].claim > (_DOUBT if is_contrasted else 1 - _SURE) and not is_a_fragment
        )

    def says_nothing(clause: Span) -> bool:
        # "For children:" and ", for example" belong to what they stand beside.
        claim, role = guesses[clause]
        if role is Role.FRAME:
            return claim < _DOUBT and text[slice(*clause)].rstrip().endswith(",")
        return claim < (_SURE if is_a_claim else _DOUBT)

    # Most headings state nothing, and what stands under them is checked.
    is_a_claim = not guesses or guesses[whole].claim >= (0.5 if place.is_heading else _DOUBT)
    if not (is_a_claim or any(map(states, clauses))) and _fits(guesses[whole].otherwise, sentence):
        return Divided(None, [(whole, guesses[whole].otherwise)])
    kept = [clause for clause in clauses if not says_nothing(clause)]
    if not kept:
        is_empty = clauses and not place.is_item
        return Divided(None if is_empty else whole, _left_out(clauses if is_empty else [], guesses))
    start, end = kept[0][0], kept[-1][1]
    around = [clause for clause in clauses if clause[1] <= start or end <= clause[0]]
    return Divided((start, len(text[:end].rstrip(" ,;—–-"))), _left_out(around, guesses))


def _left_out(clauses: list[Span], guesses: Mapping[Span, Guess]) -> list[tuple[Span, Role]]:
    return [(clause, guesses[clause].otherwise) for clause in clauses]


def _fits(role: Role, sentence: Sentence) -> bool:
    """Alone or in a list, "Installation" is an answer and "Ask for help" a step."""
    text, place = sentence
    if role is Role.REFUSAL or place.is_heading or text.endswith(":"):
        return True
    return not place.is_item and (
        role is Role.COURTESY or not has_at_most(_WORDS_OF_A_FRAGMENT, text)
    )
