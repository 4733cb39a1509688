"""Groups tokens into words, by the text's own boundaries rather than the tokenizer's."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import regex

from .frequency import Lexicon

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー"
_WORD = regex.compile(rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]+|\S\p{{M}}*", regex.V1)
_ALL_UNSPACED = regex.compile(rf"[{_UNSPACED}]+")
_SPACE_MARKS = "▁Ġ"
_LONGEST_COMPOUND = 6


class Words(NamedTuple):
    texts: list[str]
    spans: list[tuple[int, int]]
    # Each word's token positions. Millions of lists would keep the garbage collector busy.
    tokens: list[tuple[int, ...]]


def group_words(text: str, pieces: Sequence[str], spans: Sequence[tuple[int, int]]) -> Words:
    """A token opens a word where the text does. In scripts without spaces, each token does."""
    starts = {found.start() for found in _WORD.finditer(text)}
    word_spans: list[tuple[int, int]] = []
    tokens: list[tuple[int, ...]] = []
    reached = 0
    for position, (start, end) in enumerate(spans):
        if start < end and text[start] == " ":
            start += 1
        piece = pieces[position]
        if start >= end or not bare(piece):
            continue
        after_gap = start > reached
        opens = start >= reached and start in starts and not piece.startswith("##")
        if opens or after_gap or not tokens:
            word_spans.append((start, end))
            tokens.append((position,))
        else:
            word_spans[-1] = (word_spans[-1][0], end)
            tokens[-1] += (position,)
        reached = end
    return Words([text[start:end] for start, end in word_spans], word_spans, tokens)


def bare(piece: str) -> str:
    """A token without its tokenizer's mark for a leading space."""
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
    spans, tokens, end = [], [], len(words.texts)
    while end:
        start = best[end][1]
        spans.append((words.spans[start][0], words.spans[end - 1][1]))
        tokens.append(sum(words.tokens[start:end], ()))
        end = start
    return Words([text[start:end] for start, end in spans[::-1]], spans[::-1], tokens[::-1])
