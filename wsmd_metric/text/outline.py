"""Which headings each sentence of a text stands under."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from .blocks import LABEL, Block, Kind
from .words import UNSPACED

_SHORT_WORDS = 5
# Two characters of a script without spaces count as a word.
_WORD = regex.compile(rf"[{UNSPACED}]{{1,2}}|[^\s{UNSPACED}]*?[^\W{UNSPACED}][^\s{UNSPACED}]*")
_LONGEST_CONTEXT = 200  # characters


class Place(NamedTuple):
    """Where a sentence stands in its text. In plain prose, every field is blank."""

    headings: tuple[int, ...] = ()  # the positions of the sentences that it stands under
    context: str = ""  # their words, to read before it
    number: str = ""  # of its item in a numbered list or an array
    is_heading: bool = False  # whether it only leads in to what follows
    is_row: bool = False  # whether it is a table's row, or a short record
    is_item: bool = False  # whether it opens a list's item
    is_data: bool = False  # whether it is a row, a field or code, and so no prose


class _Heading(NamedTuple):
    rank: float  # it holds until a block of this rank or a lower one
    position: int  # of its sentence
    label: str


def has_at_most(words: int, text: str) -> bool:
    return len(text) < 200 and len(_WORD.findall(text)) <= words


def places_of(blocks: Sequence[tuple[Block, Sequence[str]]]) -> list[Place]:
    """Return the place of each sentence. A block comes with its sentences, and has at least one.

    A heading is one of Markdown's, a line that ends in a colon, the item above a nested list, a
    label such as "Adults:" for the rest of its paragraph, or a question for its short answer.
    """
    places: list[Place] = []
    in_force: list[_Heading] = []
    previous = None
    for block, sentences in blocks:
        leads_in = block.kind is not Kind.CODE and sentences[-1].endswith(":")
        rank = _rank(block, leads_in)
        in_force = [one for one in in_force if one.rank < rank]
        if previous and in_force and _ends_lead_in(in_force[-1], previous, block):
            in_force.pop()
        first = len(places)
        places += _within_block(block, sentences, in_force, first)
        if leads_in or block.kind is Kind.HEADING:
            places[-1] = places[-1]._replace(is_heading=True)
            in_force.append(_Heading(rank, len(places) - 1, sentences[-1]))
        elif block.kind is Kind.ITEM:
            label = LABEL.match(sentences[0])
            in_force.append(_Heading(2 * block.depth, first, label[0] if label else sentences[0]))
        previous = block
    return places


def _rank(block: Block, leads_in: bool) -> float:
    """Rank headings first, and then each depth's items, its lead-ins and its other blocks."""
    if block.kind is Kind.HEADING:
        return block.depth - 10
    if block.kind is Kind.ITEM:  # bullets are often set below a numbered item without an indent
        return 2 * block.depth - 0.5 * bool(block.number)
    return 2 * block.depth + (1 if leads_in else 2)


def _ends_lead_in(heading: _Heading, previous: Block, block: Block) -> bool:
    """A lead-in holds for the list that follows it. Only a short one holds for paragraphs."""
    if heading.rank != 2 * block.depth + 1 or block.kind is not Kind.PARAGRAPH:
        return False
    list_has_ended = previous.kind is not Kind.HEADING and previous.depth > block.depth
    return list_has_ended or not has_at_most(_SHORT_WORDS, heading.label)


def _within_block(
    block: Block, sentences: Sequence[str], outer: list[_Heading], first: int
) -> Iterator[Place]:
    """`first` is the position of the block's first sentence in its text."""
    labelled: list[_Heading] = []
    for at, sentence in enumerate(sentences):
        label = None if block.path else LABEL.match(sentence)
        headings = outer + ([] if label else labelled)
        if at and sentences[at - 1].endswith(("?", "؟")) and has_at_most(_SHORT_WORDS, sentence):
            headings = [*headings, _Heading(0, first + at - 1, sentences[at - 1])]
        positions = tuple(one.position for one in headings)
        yield Place(
            positions,
            _context(headings),
            block.number,
            is_row=block.kind is Kind.ROW,
            is_item=block.kind is Kind.ITEM and not at,
            is_data=block.kind in (Kind.ROW, Kind.FIELD, Kind.CODE),
        )
        if label or (block.path and not at):
            labelled = [_Heading(0, first + at, label[0] if label else block.path)]


def _context(headings: list[_Heading]) -> str:
    """Return the nearest heading, after any short ones above it."""
    labels = [one.label for one in headings[:-1] if has_at_most(_SHORT_WORDS, one.label)]
    labels += [one.label[-_LONGEST_CONTEXT:] for one in headings[-1:]]
    return " ".join(label if label[-1] in ":.!?؟。" else f"{label}:" for label in labels)
