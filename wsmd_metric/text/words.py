"""Groups tokens into words, by the text's own boundaries rather than the tokenizer's."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import regex

from ..language.frequency import Lexicon

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー"
_LETTER = rf"[\p{{L}}--[{UNSPACED}]]"
_ALNUM = rf"[[\p{{L}}\p{{N}}]--[{UNSPACED}]]"
# These match at a place where a word goes on.
_IN_RUN = rf"\p{{M}}|(?<={_ALNUM}\p{{M}}{{0,99}}){_ALNUM}"
PLAIN_WORD = regex.compile(_IN_RUN, regex.V1)
# As wordfreq counts them: "isn't", "U.S" and "3.5" are one word each, and "l'eau" is two.
_AFTER_ELISION = rf"(?<=(?<!{_ALNUM}){_LETTER}{{1,2}}')(?i:[aehiouyáéíóúàèìòùâêîôûåïöœ])"
WHOLE_WORD = regex.compile(
    rf"{_IN_RUN}|(?<={_LETTER})[.']{_LETTER}|(?<={_LETTER}[.'])(?!{_AFTER_ELISION}){_LETTER}"
    r"|(?<=\d)[.,]\d|(?<=\d[.,])\d",
    regex.V1,
)
# A dash is a sign unless it joins two things, as in "10-20", "5€-10€" and "COVID-19".
NOT_JOINING = (
    rf"(?<![[\p{{L}}\p{{N}}]--[{UNSPACED}]]|[)\]%°+\-]|\d ?\p{{Sc}}|\d[{UNSPACED}]{{1,2}})"
)
# Not within a name, a version or a longer number.
NUMBER_OPENS = rf"(?<![[\p{{L}}\p{{N}}_]--[{UNSPACED}]]|\d[.,])"

ADDRESS = r"(?:https?://|www\.)"  # how one opens
# An address is one word, up to any punctuation at its end.
_IN_ADDRESS = (
    r"(?<=https?)://|(?<=https?:)//|(?<=https?:/)/"
    rf"|(?=[!-~]{{0,9}}?[A-Za-z0-9/])(?<={ADDRESS}[!-~]{{0,200}}?)"
)
SIGNED_WORD = regex.compile(
    rf"{WHOLE_WORD.pattern}|(?<={NOT_JOINING}[-+])\d|{_IN_ADDRESS}", regex.V1
)
_ALL_UNSPACED = regex.compile(rf"[{UNSPACED}]+")
_SPACE_MARKS = "▁Ġ"
_ONLY_SPACE = {"", *_SPACE_MARKS}
_LONGEST_COMPOUND = 6
NO_WORD, OPENS, GOES_ON = range(3)


class Words(NamedTuple):
    texts: list[str]
    spans: list[tuple[int, int]]
    marks: bytes  # for each token: NO_WORD, OPENS or GOES_ON

    @property
    def tokens(self) -> list[list[int]]:
        """Each word's token positions."""
        tokens: list[list[int]] = []
        for position, mark in enumerate(self.marks):
            if mark == OPENS:
                tokens.append([])
            if mark != NO_WORD:
                tokens[-1].append(position)
        return tokens


def group_words(
    text: str, pieces: Sequence[str], spans: Sequence[tuple[int, int]], goes_on: regex.Pattern[str]
) -> Words:
    """Open a word where the text does or, in a script without spaces, at each token."""
    word_spans: list[tuple[int, int]] = []
    marks, reached = bytearray(len(spans)), -1
    for position, span in enumerate(spans):
        start, end = span
        if start >= end or pieces[position] in _ONLY_SPACE:
            continue
        if text[start] == " ":
            start += 1
            span = start, end
            if start == end:
                continue
        if start > reached or (
            start == reached and pieces[position][:2] != "##" and not goes_on.match(text, start)
        ):
            word_spans.append(span)
            marks[position] = OPENS
        else:
            word_spans[-1] = (word_spans[-1][0], end)
            marks[position] = GOES_ON
        reached = end
    return Words([text[start:end] for start, end in word_spans], word_spans, bytes(marks))


def bare(piece: str) -> str:
    """Return a token without its tokenizer's mark for a leading space."""
    return piece.lstrip(_SPACE_MARKS)


def join_compounds(text: str, words: Words, lexicon: Lexicon) -> Words:
    """Join neighbouring tokens of an unspaced script into the likeliest dictionary words."""
    best: list[tuple[float, int]] = [(0.0, 0)]  # for each prefix: its cost, its last word's start
    for end in range(1, len(words.texts) + 1):
        choices = []
        for start in range(max(0, end - _LONGEST_COMPOUND), end):
            word = text[words.spans[start][0] : words.spans[end - 1][1]]
            if start == end - 1 or (lexicon.knows(word) and _ALL_UNSPACED.fullmatch(word)):
                choices.append((best[start][0] - math.log(lexicon.frequency(word)), start))
        best.append(min(choices))
    spans, tokens, marks, end = [], words.tokens, bytearray(words.marks), len(words.texts)
    while end:
        start = best[end][1]
        spans.append((words.spans[start][0], words.spans[end - 1][1]))
        for joined in tokens[start + 1 : end]:
            marks[joined[0]] = GOES_ON
        end = start
    return Words([text[start:end] for start, end in spans[::-1]], spans[::-1], bytes(marks))
