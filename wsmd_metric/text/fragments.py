"""Joins pieces that mean nothing alone to the piece that gives them their meaning.

A word or two have no structure to compare, and the order of sentences is free. Read alone, "No."
would fit any question, and a text would gain from being cut up.
"""

from typing import NamedTuple

import regex

from .words import UNSPACED

_FRAGMENT_WORDS, _SHORT_WORDS = 2, 5
# Two characters of a script without spaces count as a word.
_WORD = regex.compile(rf"[{UNSPACED}]{{1,2}}|[^\s{UNSPACED}]*?[^\W{UNSPACED}][^\s{UNSPACED}]*")
_BARE_NUMBER = regex.compile(r"\d{1,3}[.)]")
_NEEDLESS_SPACE = regex.compile(r"(?<=。) |(?<=[\p{Han}?!:]) (?=\p{Han})")
_SENTENCE_END = regex.compile(r"""[\p{Sentence_Terminal}]["')\]]*$""")


class Piece(NamedTuple):
    """A sentence as the segmenter finds it."""

    text: str
    is_heading: bool = False
    is_item: bool = False  # of a list


def join_fragments(pieces: list[Piece]) -> list[str]:
    """Return the sentences that the pieces make up."""
    if len(pieces) == 1:
        return [pieces[0].text]
    groups: list[list[Piece]] = []
    for piece in pieces:
        if groups and _belongs_to(piece, groups[-1]):
            groups[-1].append(piece)
        else:
            groups.append([piece])
    return [_NEEDLESS_SPACE.sub("", " ".join(piece.text for piece in group)) for group in groups]


def _belongs_to(piece: Piece, group: list[Piece]) -> bool:
    previous = group[-1]
    if _leads_in(previous) and _has_at_most(_SHORT_WORDS, previous):
        return True
    if _leads_in(piece):
        return False
    if len(group) == 1 and _has_at_most(_FRAGMENT_WORDS, previous):  # the text began with it
        return True
    is_answer = previous.text.endswith(("?", "؟"))
    is_listed = _leads_in(group[0]) and piece.is_item and not _SENTENCE_END.search(piece.text)
    return _has_at_most(_SHORT_WORDS if is_answer or is_listed else _FRAGMENT_WORDS, piece)


def _leads_in(piece: Piece) -> bool:
    return piece.is_heading or piece.text.endswith(":") or bool(_BARE_NUMBER.fullmatch(piece.text))


def _has_at_most(words: int, piece: Piece) -> bool:
    return len(piece.text) < 200 and len(_WORD.findall(piece.text)) <= words
