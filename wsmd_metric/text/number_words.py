"""Numbers in words. text2num reads them, and this decides which of them are meant as numbers."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import cache
from typing import Any

import regex
from text_to_num import Token, alpha2digit, find_numbers

from ..language.locales import NumberMarks, in_digits
from ..language.tables import Language, any_of, language_of
from .traced import Edit
from .units import unit_at

_TOKEN = regex.compile(r"\p{L}+|\d+|(?!(?<=\p{L})-\p{L})\S")


class _Word(Token):
    def __init__(self, found: Any) -> None:
        self.spelling, (self.start, self.end) = found[0].lower(), found.span()

    def text(self) -> str:
        return self.spelling


def number_words_in_digits(
    text: str, lang: str, marks: NumberMarks, scales: Mapping[str, int]
) -> Iterator[Edit]:
    """Yield the edits that put a sentence's number words in digits.

    Args:
        text: The sentence.
        lang: Its language. In one that text2num lacks, nothing changes.
        marks: The marks to write the digits with.
        scales: The words such as "million". One that follows a number is left for that number.
    """
    language, spaced = language_of(lang), text.replace("-", " ")
    if not language.reads_number_words or alpha2digit(spaced, lang, 0) == spaced:
        return
    words = [_Word(found) for found in _TOKEN.finditer(text)]
    _part_ranges(words, language)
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
        if f"{spelling(first - 1)} {spelling(first)}" in language.not_numbers:
            continue
        if lang == "en" and spelling(last).endswith("s"):  # as in "hundreds of" and "loved ones"
            continue
        if language.articles and spelling(first) in scales:
            if spelling(first - 1) not in language.articles:  # as in "a few thousand"
                continue
            is_halved = f"{spelling(first - 2)} {spelling(first - 1)}" in language.half_a
            first, value = (first - 2, value / 2) if is_halved else (first - 1, value)
        start, end = words[first].start, words[last].end
        if half := _and_a_half(lang).match(text, end):
            end, value = half.end(), value + Decimal("0.5").scaleb(scales.get(spelling(last), 0))
        # The word for 1 is also a pronoun, as in "no one", or an article.
        is_in_doubt = value == 1 or text[start:end].lower() in language.not_numbers
        if not is_in_doubt or is_scaled or unit_at(text, end, lang):
            yield start, end, in_digits(value, marks)


def halves_in_digits(text: str, lang: str, marks: NumberMarks) -> Iterator[Edit]:
    """Yield the edits for "half an hour", "an hour and a half" and "2 hours and a half"."""
    for found in _before_a_unit(lang).finditer(text) if language_of(lang).half_a else ():
        if unit := unit_at(text, found.end(), lang):
            half = _and_a_half(lang).match(text, unit[1][1])
            if found["half"]:
                yield *found.span(), in_digits(Decimal("0.5"), marks)
            elif half:
                yield *found.span(), f"{found['digits'] or 1}{marks.decimal}5"
                yield *half.span(), ""


def _part_ranges(words: list[_Word], language: Language) -> None:
    """text2num would read "between one hundred and two hundred" as one number."""
    is_open = False
    for word in words:
        if is_open and word.spelling in language.joining:
            word.spelling, is_open = ",", False
        is_open = is_open or word.spelling in language.between


@cache
def _and_a_half(lang: str) -> regex.Pattern[str]:
    phrases = {one.replace(" ", mark) for one in language_of(lang).and_a_half for mark in " -"}
    return regex.compile(rf"[ -]{any_of(phrases)}\b")


@cache
def _before_a_unit(lang: str) -> regex.Pattern[str]:
    words = language_of(lang)
    counts = rf"(?<half>{any_of(words.half_a)})|{any_of(words.articles)}|(?<digits>\d{{1,6}})"
    return regex.compile(rf"(?<![\w.,])(?:{counts})(?= )", regex.IGNORECASE)
