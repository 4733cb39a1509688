"""Numbers in words. text2num reads them, and this decides which of them are meant as numbers."""

import re
from collections.abc import Collection, Iterator
from decimal import Decimal
from typing import Any

import regex
from text_to_num import Token, alpha2digit, find_numbers

from ..language.locales import NumberMarks, in_digits
from ..language.tables import language_of
from .traced import Edit
from .units import unit_at

_TOKEN = regex.compile(r"\p{L}+|\d+|(?!(?<=\p{L})-\p{L})\S")
_AND_A_HALF = re.compile(r"[ -]and[ -]a[ -]half\b")


class _Word(Token):
    def __init__(self, found: Any) -> None:
        self.spelling, (self.start, self.end) = found[0].lower(), found.span()

    def text(self) -> str:
        return self.spelling


def number_words_in_digits(
    text: str, lang: str, marks: NumberMarks, scales: Collection[str]
) -> Iterator[Edit]:
    """Yield the edits that put a sentence's number words in digits.

    Args:
        text: The sentence.
        lang: Its language. In one that text2num lacks, nothing changes.
        marks: The marks to write the digits with.
        scales: The words such as "million". One that follows a number is left for that number.
    """
    spaced = text.replace("-", " ")
    if not language_of(lang).reads_number_words or alpha2digit(spaced, lang, 0) == spaced:
        return
    words = [_Word(found) for found in _TOKEN.finditer(text)]
    numbers = find_numbers(words, lang, 0)
    starts, ends = {number.start for number in numbers}, {number.end for number in numbers}

    def spelling(position: int) -> str:
        return words[position].spelling if 0 <= position < len(words) else ""

    for number in numbers:
        first, last, value = number.start, number.end - 1, Decimal(str(number.value))
        is_scaled = spelling(last + 1) in scales
        # As in "nineteen eighty", "two thirds" and "3 million".
        follows_a_number = first in ends or spelling(first - 1).isdigit()
        if number.is_ordinal or follows_a_number or (last + 1 in starts and not is_scaled):
            continue
        if lang == "en" and spelling(first).removesuffix("s") in scales:
            if spelling(first - 1) != "a":  # as in "hundreds of" and "a few thousand"
                continue
            is_halved = spelling(first - 2) == "half"
            first, value = (first - 2, value / 2) if is_halved else (first - 1, value)
        start, end = words[first].start, words[last].end
        if half := _AND_A_HALF.match(text, end):
            end, value = half.end(), value + Decimal("0.5")
        counts = is_scaled or half or unit_at(text, end, lang)
        if counts or not _may_be_another_word(text[start:end], value, lang):
            is_negative = spelling(first - 1) in ("minus", "negative") and first - 1 not in ends
            if is_negative and not spelling(first - 2).isdigit():
                start, value = words[first - 1].start, -value
            yield start, end, in_digits(value, marks)


def _may_be_another_word(spelling: str, value: Decimal, lang: str) -> bool:
    """The word for 1 is also a pronoun, as in "no one", or an article."""
    return value == 1 or spelling.lower() in language_of(lang).not_numbers
