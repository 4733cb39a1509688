"""Takes the marks of emphasis, code spans and links out of a block, as CommonMark reads them."""

import re
from collections.abc import Callable
from typing import Any

from markdown_it import MarkdownIt, rules_inline

from .traced import Traced

_MAY_HAVE_MARKS = re.compile(r"[*_`\\]|\]\(")
# CommonMark would read "2*3*4" as "234" with emphasis.
_OPERATOR = re.compile(r"(?<=[A-Za-z0-9)\]])\*{1,2}(?=[A-Za-z0-9(])")
_LETTER = "x"


def _noting_its_end(rule: Callable[[Any, bool], bool]) -> Callable[[Any, bool], bool]:
    """A link's tokens do not tell how long its target was."""

    def noting(state: Any, silent: bool) -> bool:
        is_found = rule(state, silent)
        if is_found and not silent:
            state.tokens[-1].meta["end"] = state.pos
        return is_found

    return noting


_PARSER = MarkdownIt("zero").enable(["escape", "backticks", "emphasis", "link", "image"])
_PARSER.inline.ruler.at("link", _noting_its_end(rules_inline.link))
_PARSER.inline.ruler.at("image", _noting_its_end(rules_inline.image))


def without_inline_marks(block: Traced) -> Traced:
    """Return a block's text as a reader sees it. The block has no line breaks."""
    if not _MAY_HAVE_MARKS.search(block.text):
        return block
    masked = _OPERATOR.sub(lambda found: _LETTER * len(found[0]), block.text)
    parts, position = [], 0
    for token in _PARSER.inline.parse(masked, _PARSER, {}, []):
        before, kept, after = _lengths(token, masked, position)
        parts.append(block.part(position + before, position + before + kept))
        position = token.meta.get("end", position + before + kept + after)
    return Traced.join(parts)


def _lengths(token: Any, source: str, position: int) -> tuple[int, int, int]:
    """Return how many of a token's characters come before its text, are text, and come after."""
    text, marks = len(token.content), len(token.markup)
    if token.type == "code_inline":
        is_padded = not source.startswith(token.content + token.markup, position + marks)
        return marks + is_padded, text, marks + is_padded
    if token.type == "link_open":
        return len("["), 0, 0
    if token.type == "image":
        return len("!["), text, 0
    return max(marks - text, 0), text, 0
