"""A word without its ending, so that "lasts" is found where a text has "last"."""

import re
from functools import lru_cache

from .tables import STOP_WORDS

_ENDING = re.compile(
    r"(?<=\w{3})(?:'s|ies|ied|ings?|ed|es|(?<!s)s|e|y)$"
    r"|(?<=\w{2}([bgmnpt]))\1(?:ings?|ed)$"  # as in "stopped"
)
_LONGEST = 7  # letters; beyond them, words mostly differ by an ending of some language


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """Return what a word's forms have in common. A word with a digit stays whole."""
    word = word.casefold()
    return word if any(map(str.isdigit, word)) else _ENDING.sub("", word)[:_LONGEST]


@lru_cache(maxsize=1 << 12)
def stems_in(text: str) -> frozenset[str]:
    """Return the stems of a text's words, without its stop words."""
    words = re.findall(r"\w+(?:['.]\w+)*", text.casefold())
    return frozenset(stem(word) for word in words if word not in STOP_WORDS)
