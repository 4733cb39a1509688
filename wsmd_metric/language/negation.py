"""The words that a sentence's negations deny."""

from collections.abc import Sequence
from itertools import takewhile

from .tables import Language

_REACH = 4  # words


def denied_words(words: Sequence[str], language: Language) -> list[int]:
    """Return the position of the word that each negation bears on.

    That is the next one with content or, at the end of a clause, the one before the negation.
    """
    denied = []
    for at, word in enumerate(words):
        following = words[at + 1 : at + 1 + _REACH]
        if not language.is_negation(word) or language.adding.intersection(following[:1]):
            continue
        clause = list(takewhile(lambda word: any(map(str.isalnum, word)), following))
        content = [step for step, word in enumerate(clause, 1) if language.has_content(word)]
        if clause:
            denied.append(at + (content[0] if content else 1))
        elif at and words[at - 1].isalnum():
            denied.append(at - 1)
    return denied
