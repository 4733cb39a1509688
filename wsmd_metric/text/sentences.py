"""A text's sentences, in their normal form and without their Markdown layout."""

import re
from collections.abc import Iterator

import sentencex

from .fragments import Piece, join_fragments
from .locales import number_marks
from .markdown import Block, blocks_of
from .normal_form import plain_characters, plain_spelling, without_typing_marks
from .numbers import with_plain_marks, without_trailing_zeros

# The segmenter takes these apostrophes for quotation marks, and these stops for ends.
_NO_QUOTE = re.compile(r"(?<=\w)'(?!\w)|(?<!\w)'(?=[a-z0-9])")
_NO_END = re.compile(r"(?<=\bet al)\.(?= [^A-Z])|\.(?= ?[\[(]\d{1,4}[a-z]?[\])],? [a-z])")
_LONG_RUN_OF_STOPS = re.compile(r"[.!?]{20,}")  # its time grows with their square
_LETTER = "x"


def sentences_of(text: str, lang: str, region: str | None = None) -> list[str]:
    """Split a text into the sentences that the encoder reads."""
    if not text.isascii():
        text = with_plain_marks(text)
    blocks = blocks_of(without_typing_marks(plain_characters(text), lang))
    return join_fragments([piece for block in blocks for piece in _pieces(block, lang, region)])


def _pieces(block: Block, lang: str, region: str | None) -> Iterator[Piece]:
    spelled = plain_spelling(block.text, lang, region)
    if block.kind != "code":
        spelled = without_trailing_zeros(spelled, number_marks(lang, region))
    number = block.number
    for sentence in _segments(spelled, lang):
        yield Piece(f"{number} {sentence}".strip(), block.kind == "heading", block.kind == "item")
        number = ""


def _segments(text: str, lang: str) -> Iterator[str]:
    """Cut a text where the segmenter cuts a copy of it, in which misleading marks are letters."""
    masked = _NO_END.sub(_LETTER, _NO_QUOTE.sub(_LETTER, text) if "'" in text else text)
    masked = _LONG_RUN_OF_STOPS.sub(lambda run: run[0][-1].rjust(len(run[0]), _LETTER), masked)
    end = 0
    for segment in sentencex.segment(lang, masked):
        if segment := segment.strip():
            start = masked.index(segment, end)
            end = start + len(segment)
            yield text[start:end]
