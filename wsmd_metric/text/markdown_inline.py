"""Takes the marks of emphasis, code spans and links out of a block. A link's address stays."""

import re
from typing import Any

import regex
from markdown_it import MarkdownIt

from .traced import Traced
from .words import ADDRESS

_MAY_HAVE_MARKS = re.compile(r"[*_`\\]")
# CommonMark would read "2*3*4" as "234" with emphasis.
_OPERATOR = re.compile(r"(?<=[A-Za-z0-9)\]])\*{1,2}(?=[A-Za-z0-9(])")
# "handlers[0](request)" is no link.
_LINK = regex.compile(rf"(?<![\w\]])(!?\[)[^\[\]]*(\])(?=\((?:{ADDRESS}|[./#]|\S+\.\w+\)))")
_BOXED = regex.compile(r"(\$*\\boxed\{)[^{}]*(\}\$*)")
_LETTER = "x"
_PARSER = MarkdownIt("zero").enable(["escape", "backticks", "emphasis"])


def without_inline_marks(block: Traced) -> Traced:
    """Return a block's text as a reader sees it. The block has no line breaks."""
    if "](" in block.text:
        block = _without_brackets(block, _LINK, closing=" ")
    if not _MAY_HAVE_MARKS.search(block.text):
        return block
    block = _without_brackets(block, _BOXED, closing="")
    masked = _OPERATOR.sub(lambda found: _LETTER * len(found[0]), block.text)
    parts, position = [], 0
    for token in _PARSER.inline.parse(masked, _PARSER, {}, []):
        before, kept, after = _lengths(token, masked, position)
        parts.append(block.part(position + before, position + before + kept))
        position += before + kept + after
    return Traced.join(parts)


def _without_brackets(block: Traced, pattern: regex.Pattern[str], closing: str) -> Traced:
    """The pattern's two groups are the brackets."""
    return block.edited(
        edit
        for found in pattern.finditer(block.text)
        for edit in ((*found.span(1), ""), (*found.span(2), closing))
    )


def _lengths(token: Any, source: str, position: int) -> tuple[int, int, int]:
    """Return how many of a token's characters come before its text, are text, and come after."""
    text, marks = len(token.content), len(token.markup)
    if token.type == "code_inline":
        is_padded = not source.startswith(token.content + token.markup, position + marks)
        return marks + is_padded, text, marks + is_padded
    return max(marks - text, 0), text, 0
