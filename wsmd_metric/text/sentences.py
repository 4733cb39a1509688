"""Where the sentences of a block end."""

import re
from collections.abc import Iterator
from itertools import pairwise

import regex
import sentencex

from .blocks import Block, Kind
from .traced import Traced

# The segmenter takes these apostrophes for quotation marks, and these stops for ends.
_NO_QUOTE = re.compile(r"(?<=\w)'(?!\w)|(?<!\w)'(?=[a-z0-9])")
_NO_END = re.compile(r"(?<=\bet al)\.(?= [^A-Z])|\.(?= ?[\[(]\d{1,4}[a-z]?[\])],? [a-z])")
_LONG_RUN_OF_STOPS = re.compile(r"[.!?]{20,}")  # its time grows with their square
_LETTER = "x"
_NUMBER_IN_A_LINE = regex.compile(
    r"(?:^|(?<=[.:!?] )|[,;] (?:and )?)(\d{1,2})(?:\. (?=\p{Lu})|\) (?=\p{L}))"
)


def split_sentences(block: Traced, lang: str) -> Iterator[Traced]:
    """Cut a block where the segmenter cuts a copy of it, in which misleading marks are letters."""
    text = block.text
    masked = _NO_END.sub(_LETTER, _NO_QUOTE.sub(_LETTER, text) if "'" in text else text)
    masked = _LONG_RUN_OF_STOPS.sub(lambda run: run[0][-1].rjust(len(run[0]), _LETTER), masked)
    starts = [found["start_index"] for found in sentencex.get_sentence_boundaries(lang, masked)]
    for start, end in pairwise([0, *starts[1:], len(text)]):
        if (sentence := block.part(start, end).strip()).text:
            yield sentence


def items_within(block: Block) -> list[Block]:
    """Split a paragraph that has a list on one line, as in "Two ways: 1. Walk. 2. Ride."."""
    numbers = list(_NUMBER_IN_A_LINE.finditer(block.text.text))
    counts_up = [int(found[1]) for found in numbers] == list(range(1, len(numbers) + 1))
    if block.kind is not Kind.PARAGRAPH or len(numbers) < 2 or not counts_up:
        return [block]
    ends = [*(found.start() for found in numbers[1:]), None]
    items = [
        Block(block.text.part(found.end(), end), Kind.ITEM, block.depth + 1, found[1])
        for found, end in zip(numbers, ends, strict=True)
    ]
    return [block._replace(text=block.text.part(0, numbers[0].start())), *items]
