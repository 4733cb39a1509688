"""Finds where the words of a text's normal form lie in the text as it was given.

The normal form drops characters and respells others, but it adds none and moves none. So the words
can be found again in order, and only those who ask for spans pay for them.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from .normal_form import plain_characters

Span = tuple[int, int]  # `text[start:end]`

_FENCE_LINE = re.compile(r"^[ \t]*(```|~~~)[\w+#-]*[ \t\r]*$", re.MULTILINE)
_DASHES = str.maketrans("−‒–", "---")
_EMPHASIS_MARKS = "*_`"
_DROPPED_DECIMALS = re.compile(r"(?:[.,]0+|0*)(?![.,]?\d)")
_DROPPED_WITHIN_WORD = re.compile(r"[*_`]+|[,.']?0+(?!\d)|[,.']")


def locate_words(text: str, words: Iterable[str], start: int = 0) -> list[Span]:
    """Return each word's span in a text.

    Args:
        text: The text as the user gave it.
        words: The words of its normal form, in order. Some may be left out.
        start: Where in the text the reading began.
    """
    folded, origins = _folded_with_origins(text, start)
    spans, cursor, end = [], 0, start
    for word in words:
        first, cursor = _find("".join(map(_folded, word)), folded, cursor)
        if first == cursor:  # nothing of it is left in the text
            spans.append((end, end))
            continue
        end = origins[cursor - 1] + 1
        while end < len(text) and unicodedata.category(text[end])[0] == "M":
            end += 1
        if word[-1].isdigit() and (zeros := _DROPPED_DECIMALS.match(text, end)):
            end = zeros.end()
            while cursor < len(origins) and origins[cursor] < end:
                cursor += 1
        spans.append((origins[first], end))
    return spans


def span_of_words(text: str, spans: Sequence[Span]) -> Span:
    """Return the span from the first word to the last, with any emphasis marks at its ends."""
    start, end = spans[0][0], spans[-1][1]
    while start and text[start - 1] in _EMPHASIS_MARKS:
        start -= 1
    while end < len(text) and text[end] in _EMPHASIS_MARKS:
        end += 1
    return start, end


@lru_cache(maxsize=1 << 14)
def _folded(character: str) -> str:
    """Return what is left of a character without case, marks and spaces."""
    if character.isdecimal():
        return str(int(character))
    decomposed = unicodedata.normalize("NFKD", plain_characters(character).casefold())
    kept = (part for part in decomposed if unicodedata.category(part)[0] not in "MZC")
    return "".join(kept).translate(_DASHES)


def _folded_with_origins(text: str, start: int) -> tuple[str, list[int]]:
    """Return the folded text, and for each of its characters the position in the text."""
    without_fences = _FENCE_LINE.sub(lambda fence: " " * len(fence[0]), text)
    parts = [_folded(character) for character in without_fences[start:]]
    origins = [position for position, part in enumerate(parts, start) for _ in part]
    return "".join(parts), origins


def _find(word: str, folded: str, cursor: int) -> Span:
    """Find a word from the cursor on. Dropped marks, as in 12,500, may stand within it."""
    if folded.startswith(word, cursor):
        return cursor, cursor + len(word)
    start = folded.find(word[0], cursor)
    while start >= 0:
        if end := _end_of_match(word, folded, start):
            return start, end
        start = folded.find(word[0], start + 1)
    return cursor, cursor


def _end_of_match(word: str, folded: str, start: int) -> int:
    """Return where a word that begins at `start` ends, or 0 if it does not stand there."""
    position = start
    for character in word:
        is_missing = not folded.startswith(character, position)
        if is_missing and (dropped := _DROPPED_WITHIN_WORD.match(folded, position)):
            position = dropped.end()
        if not folded.startswith(character, position):
            return 0
        position += 1
    return position
