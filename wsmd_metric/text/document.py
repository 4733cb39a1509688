"""One pass from a user's text to its sentences, each with its offsets and its place."""

from typing import NamedTuple

from ..language.locales import NumberMarks, number_marks
from .blocks import Block, Kind
from .fragments import with_fragments_joined
from .json_fields import json_blocks
from .markdown import markdown_blocks
from .normal_form import plain_spelling, single_spaces, without_typing_marks
from .numbers import with_plain_numbers
from .outline import Place, places_of
from .sentences import items_within, split_sentences
from .traced import Span, Traced

_EMPHASIS_MARKS = "*_`"


class DocumentSentence(NamedTuple):
    text: Traced  # in its normal form
    span: Span  # in the text as it was given
    place: Place


def read_document(
    given: str, lang: str, region: str | None = None, within: Span | None = None
) -> list[DocumentSentence]:
    """Return the sentences of a text, or of the part of it `within` a span."""
    marks = number_marks(lang, region)
    text = without_typing_marks(Traced.of(given).part(*within or (0, None)), lang, marks)
    blocks = [
        part
        for block in json_blocks(text) or markdown_blocks(text)
        for part in items_within(_respelled(block, lang, marks))
    ]
    split = [(block, found) for block in blocks if (found := _sentences_of(block, lang, marks))]
    split = with_fragments_joined(split)
    places = places_of([(block, [one.text for one in found]) for block, found in split])
    spanned = (
        (sentence, _span_of(given, block, sentence)) for block, found in split for sentence in found
    )
    return [DocumentSentence(*both, place) for both, place in zip(spanned, places, strict=True)]


def sentences_of(text: str, lang: str) -> list[str]:
    """Return a text's sentences in their normal form."""
    return [sentence.text.text for sentence in read_document(text, lang)]


def _respelled(block: Block, lang: str, marks: NumberMarks) -> Block:
    """In code, "f(1,000)" has two numbers."""
    is_code = block.kind is Kind.CODE
    return block._replace(
        text=single_spaces(block.text) if is_code else plain_spelling(block.text, lang, marks)
    )


def _sentences_of(block: Block, lang: str, marks: NumberMarks) -> list[Traced]:
    # The order of sentences is free, and that of a program's lines is not.
    is_whole = block.kind in (Kind.ROW, Kind.HEADING, Kind.CODE) and block.text.text
    sentences = [block.text] if is_whole else list(split_sentences(block.text, lang))
    if block.kind is Kind.CODE:
        return sentences
    return [with_plain_numbers(sentence, lang, marks) for sentence in sentences]


def _span_of(given: str, block: Block, sentence: Traced) -> Span:
    """Return where a sentence lies, with any marks of emphasis at its ends."""
    start, end = sentence.origin()
    if block.span:  # its names or its path stand elsewhere
        is_first = sentence.starts[0] == block.text.starts[0]
        is_last = sentence.ends[-1] == block.text.ends[-1]
        return block.span[0] if is_first else start, block.span[1] if is_last else end
    while start and given[start - 1] in _EMPHASIS_MARKS:
        start -= 1
    while end < len(given) and given[end] in _EMPHASIS_MARKS:
        end += 1
    return start, end
