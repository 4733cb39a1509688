"""A block: a part of a text that its layout sets apart."""

import enum
from typing import NamedTuple

import regex

from .traced import Span, Traced


class Kind(enum.Enum):
    PARAGRAPH = enum.auto()
    HEADING = enum.auto()
    ITEM = enum.auto()  # the first paragraph of a list's item
    CODE = enum.auto()
    ROW = enum.auto()  # a table's row with its header, or a short record
    FIELD = enum.auto()  # a record's value with its path


class Block(NamedTuple):
    """Its text is without the marks of its layout."""

    text: Traced
    kind: Kind = Kind.PARAGRAPH
    depth: int = 0  # how many lists it lies in; of a heading, its level
    number: str = ""  # its place in a numbered list or an array
    span: Span | None = None  # its own place, if its text also has words from elsewhere
    path: str = ""  # of a field


# As in "Adults:" and "Side effects: ...", at the start of a line or a sentence.
LABEL = regex.compile(r"[\p{Lu}\p{Lo}][^\s:.,!?]{0,30}(?: [^\s:.,!?]{1,30}){0,3}:(?= |$|\p{Lo})")
