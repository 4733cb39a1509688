"""Joins pieces that mean nothing alone to their neighbours.

A single word has no structure to compare, and the order of sentences is free. Read alone, "No."
would fit any question, and a text would gain from being cut up.
"""

import regex

from .blocks import Block, Kind
from .outline import has_at_most
from .traced import Traced

_SENTENCE_END = regex.compile(r"""[\p{Sentence_Terminal}]["')\]]*$""")
_NEEDLESS_SPACE = regex.compile(r"(?<=。) |(?<=[\p{Han}?!:]) (?=\p{Han})")
_PROSE = (Kind.PARAGRAPH, Kind.ITEM)

SplitBlock = tuple[Block, list[Traced]]  # with its sentences, of which it has at least one


def with_fragments_joined(blocks: list[SplitBlock]) -> list[SplitBlock]:
    """Join each fragment to the sentence before it or, at the start, to the one after it.

    A block stays apart if a heading or a number gives it its meaning.
    """
    merged: list[SplitBlock] = []
    is_placed = False
    for block, sentences in blocks:
        is_loose = block.kind in _PROSE and not (block.number or is_placed or _leads_in(sentences))
        if is_loose and _joins_the_last(merged, sentences):
            merged[-1][1].extend(sentences)
        else:
            merged.append((block, list(sentences)))
            opens_list = block.kind is Kind.HEADING or _leads_in(sentences) or bool(block.number)
            is_placed = opens_list or (is_placed and block.kind is Kind.ITEM)
    return [(block, _joined_within(sentences)) for block, sentences in merged]


def cannot_stand_alone(text: str) -> bool:
    """Tell whether a text is so short that it needs its heading or its question to be checked."""
    return has_at_most(2 if _SENTENCE_END.search(text[-8:]) else 4, text)


def _leads_in(sentences: list[Traced]) -> bool:
    return sentences[-1].text.endswith(":")


def _joins_the_last(merged: list[SplitBlock], sentences: list[Traced]) -> bool:
    if not merged or merged[-1][0].kind not in _PROSE:
        return False
    return _is_one_fragment(sentences) or (len(merged) == 1 and _is_one_fragment(merged[0][1]))


def _is_one_fragment(sentences: list[Traced]) -> bool:
    """One word says nothing alone, and nor do two that are no sentence."""
    text = sentences[0].text
    words = 1 if _SENTENCE_END.search(text[-8:]) else 2
    return len(sentences) == 1 and has_at_most(words, text) and not text.endswith(":")


def _joined_within(sentences: list[Traced]) -> list[Traced]:
    groups = [sentences[:1]]
    for sentence in sentences[1:]:
        if _is_one_fragment([sentence]) or (len(groups) == 1 and _is_one_fragment(groups[0])):
            groups[-1].append(sentence)
        else:
            groups.append([sentence])
    return [
        Traced.spaced(group).sub(_NEEDLESS_SPACE, "") if len(group) > 1 else group[0]
        for group in groups
    ]
