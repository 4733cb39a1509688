"""A text's blocks without their Markdown layout. No digit, sign or operator counts as layout."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

FENCE = re.compile(r"(```|~~~)[\w+#-]*")
RULE = re.compile(r"[-*_=|: ]{3,}")  # a line across a page or a table
MARKER = re.compile(r"(?:(?:#{1,6}|[-*+•>])\s+){1,4}")
NUMBERED = re.compile(r"(\d{1,3})[.)]\s+")
# An operator stands between spaces or between operands, and so matches neither end.
_EMPHASIS = re.compile(
    r"(?<![A-Za-z0-9*_)\]])(\*{1,3}|_{1,3}|`)(?![\s*_`])(.{1,1000}?)(?<![\s*_`])\1(?![A-Za-z0-9*_(])"
)
_LAYOUT_WITHIN, _LAYOUT_AT_START = re.compile(r"[\n\r*_`]"), re.compile(r"\s*[#+•>|-]")
_BEFORE_A_DIGIT = re.compile(r"([-+>])\s+\d")


class Block(NamedTuple):
    """A paragraph, heading, list item, table row or piece of code."""

    text: str
    kind: str = "paragraph"  # or heading, item, code
    number: str = ""  # of an item, as in "2."


def may_have_layout(text: str) -> bool:
    return bool(_LAYOUT_WITHIN.search(text) or _LAYOUT_AT_START.match(text))


def without_emphasis(text: str) -> str:
    return _EMPHASIS.sub(lambda found: _EMPHASIS.sub(r"\2", found[2]), text)


def blocks_of(text: str) -> list[Block]:
    """Split a text into blocks. A line break within one of them is a space."""
    if not may_have_layout(text):
        return [Block(text)]
    groups: list[list[Block]] = []
    for line, opens_block in _read_lines([line.strip() for line in text.strip().splitlines()]):
        if opens_block:
            groups.append([])
        groups[-1].append(line)
    blocks = []
    for lines in groups:
        joined = " ".join(line.text for line in lines)
        is_code = lines[0].kind == "code"
        blocks.append(lines[0]._replace(text=joined if is_code else without_emphasis(joined)))
    return blocks if any(block.text.strip() for block in blocks) else [Block(text)]


def _read_lines(lines: list[str]) -> Iterator[tuple[Block, bool]]:
    """Yield each line that has content, and whether it opens a block."""
    has_numbered_list, signs = _counts_up(lines), _marks_that_are_signs(lines)
    in_code, in_block, in_item = False, False, False
    for line in lines:
        if FENCE.fullmatch(line):
            in_code, in_block = not in_code, False
        elif not line or (RULE.fullmatch(line) and not in_code):
            in_block = False
        elif in_code:
            yield Block(line, "code"), not in_block
            in_block = True
        elif line[0] == line[-1] == "|" and len(lines) > 1:
            yield Block(line.replace("|", " ")), True
            in_block = False
        else:
            read = _read_line(line, has_numbered_list, signs)
            heads_next_list = in_item and line.rstrip("*_").endswith(":")
            opens_block = read.kind != "paragraph" or not in_block or heads_next_list
            yield read, opens_block
            in_block = read.kind != "heading"
            in_item = read.kind == "item" or (in_item and not opens_block)


def _read_line(line: str, has_numbered_list: bool, signs: str) -> Block:
    if (before_digit := _BEFORE_A_DIGIT.match(line)) and before_digit[1] in signs:
        return Block(line, "item")
    if marker := MARKER.match(line):
        return Block(line[marker.end() :], "heading" if line[0] == "#" else "item")
    if has_numbered_list and (number := NUMBERED.match(line)):
        return Block(line[number.end() :], "item", f"{number[1]}.")
    return Block(line)


def _counts_up(lines: list[str]) -> bool:
    """Tell a numbered list from lines that happen to begin with a number, such as "3. Mai"."""
    numbers = [int(found[1]) for found in map(NUMBERED.match, lines) if found]
    return any(later in (earlier + 1, 1) for earlier, later in pairwise(numbers))


def _marks_that_are_signs(lines: list[str]) -> str:
    """Before a digit, a dash is a bullet only in a list of dashes that has no plus signs."""
    dashes = sum(line.startswith("- ") for line in lines)
    has_plus = any(line.startswith("+ ") for line in lines)
    return "+>" if dashes > 1 and not has_plus else "-+>"
