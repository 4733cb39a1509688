"""A text's blocks, as CommonMark reads them. No digit or sign counts as layout by mistake."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any

from markdown_it import MarkdownIt

from .blocks import LABEL, Block, Kind
from .json_fields import json_blocks
from .markdown_inline import without_inline_marks
from .tables import delimited_cells, has_header, markdown_cells, table_blocks
from .traced import Traced

# Indented code is off, since pasted passages are often indented. HTML and references stay text.
_PARSER = MarkdownIt("zero", {"maxNesting": 40})
_PARSER.enable(["blockquote", "fence", "heading", "hr", "lheading", "list", "table"])
_PARSER.disable("inline")

_MAY_HAVE_BLOCKS = re.compile(r"\n|\A\s*[#+•>*-]")
_NUMBERED = re.compile(r"^([ \t>]*)(\d+)[.)](?=\s|\Z)([ \t]+\S)?", re.MULTILINE)
_BEFORE_A_DIGIT = re.compile(r"^([ \t]*)([-+>])(?=[ \t]+\d|(?<=>)[\d=])", re.MULTILINE)
_BULLET = re.compile(r"^([ \t]*)[•●▪]", re.MULTILINE)
_BOLD_LINE = re.compile(r"(\*\*|__)[^*_]{1,80}(?<![.!?])\1:?")
_LEADS_IN = re.compile(r":[*_]{0,3}$")
_ENDS_A_SENTENCE = re.compile(r"[.!?。][\"')*_]{0,3}$")
_NAME_OF_A_LANGUAGE = re.compile(r"(?:[a-z][a-z0-9+#-]{0,11})?")
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
# A program without a fence: after any imports, a statement that opens an indented block.
_BARE_CODE = re.compile(
    r"\s*(?:(?:import|from|@|\w+ = ).*\n\s*){0,50}"
    r"(?:def|class|if|for|while|with|try|function)\b.*[:{]\n[ \t]+(?![-*\d])\S"
)
_LEVEL_OF_A_BOLD_LINE = 7
_LETTER = "x"


def markdown_blocks(text: Traced) -> list[Block]:
    """Split a text into its blocks. A line break within one of them is a space."""
    if not _MAY_HAVE_BLOCKS.search(text.text):
        return [Block(without_inline_marks(text))]
    ends = list(accumulate((len(line) + 1 for line in text.text.split("\n")), initial=0))
    lines = [text.part(start, end - 1) for start, end in pairwise(ends)]
    if _BARE_CODE.match(text.text):
        return [_code_block(lines, depth=0)]
    blocks = list(_blocks(_PARSER.parse(_as_it_is_meant(text.text)), lines))
    return blocks if any(block.text.text.strip() for block in blocks) else [Block(text)]


def _as_it_is_meant(text: str) -> str:
    """Return a copy of equal length for the parser, in which what is no layout has a letter.

    A number opens an item only in a list that counts up, unlike "3. Mai". Before a digit, a dash is
    a bullet only in a list of dashes that has no plus signs.
    """
    numbers = [int(found[2]) for found in _NUMBERED.finditer(text) if _may_be_an_item(found)]
    counts_up = any(later in (earlier + 1, 1) for earlier, later in pairwise(numbers))
    marks = Counter(line.lstrip()[:2] for line in text.split("\n"))
    signs = "+>" if marks["- "] + marks["* "] > 1 and not marks["+ "] else "-+>"

    def masked(found: re.Match[str]) -> str:
        return found[1] + _LETTER + found[0][len(found[1]) + 1 :]

    text = _NUMBERED.sub(lambda n: n[0] if counts_up and _may_be_an_item(n) else masked(n), text)
    text = _BEFORE_A_DIGIT.sub(lambda mark: masked(mark) if mark[2] in signs else mark[0], text)
    return _BULLET.sub(r"\1-", text)


def _may_be_an_item(numbered: re.Match[str]) -> bool:
    return len(numbered[2]) <= 3 and bool(numbered[3])


def _blocks(tokens: Sequence[Any], lines: list[Traced]) -> Iterator[Block]:
    depth, number, opens_item = 0, "", False
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        own = lines[slice(*token.map)] if token.map else []
        if token.type in ("list_item_open", "list_item_close"):
            depth, number, opens_item = depth + token.nesting, token.info, token.nesting > 0
        if token.nesting > 0 and following and following.nesting < 0 and token.level > 1:
            # The parser skips what is nested too deeply.
            yield from (Block(line, depth=depth) for line in own if line.text.strip("-*+>| \t"))
        elif token.type == "heading_open":
            heading = _joined(_content(following, lines))
            yield Block(heading, Kind.HEADING, depth=int(token.tag[1]))
        elif token.type == "paragraph_open":
            first = Block(own[0], Kind.ITEM if opens_item else Kind.PARAGRAPH, depth, number)
            yield from _paragraph(first, _content(following, lines), own)
            number, opens_item = "", False
        elif token.type == "fence":
            if not _NAME_OF_A_LANGUAGE.fullmatch(token.info.strip()):
                yield Block(own[0].part(own[0].text.rindex(token.info)), Kind.CODE, depth)
            yield from _fenced(own[1 : 1 + len(_LINE.findall(token.content))], depth)
        elif token.type == "table_open":
            rows = [own[0], *own[2:]]
            cells = [list(map(without_inline_marks, markdown_cells(row))) for row in rows]
            yield from table_blocks(rows, cells, has_header=True)


def _content(inline: Any, lines: list[Traced]) -> list[Traced]:
    """Return the lines of a paragraph or a heading, without the marks that stand before them."""
    own = lines[slice(*inline.map)]
    content = []
    for line, text in zip(own, map(str.strip, inline.content.split("\n")), strict=False):
        end = len(line.text.rstrip())
        if not line.text.endswith(text[-1:], 0, end):  # a heading may close with # signs
            end = len(line.text.rstrip("# \t"))
        content.append(line.part(max(end - len(text), 0), end))
    return content


def _paragraph(first: Block, content: list[Traced], lines: list[Traced]) -> Iterator[Block]:
    """Part a paragraph around its lead-ins and labels, which people set off by a line alone.

    `first` has the kind, the depth and the number that its first block gets.
    """
    starts = [at for at in range(len(content)) if not at or _opens_block(*content[at - 1 : at + 1])]
    for start, end in pairwise([*starts, len(content)]):
        own, block = content[start:end], first
        if start:
            is_indented = lines[start].text[:1].isspace()
            block = Block(own[0], depth=first.depth if is_indented else 0)
        if rows := delimited_cells(own):
            yield from table_blocks(own, rows, has_header(rows))
        elif len(own) == 1 and _BOLD_LINE.fullmatch(own[0].text) and not block.depth:
            yield Block(_joined(own), Kind.HEADING, _LEVEL_OF_A_BOLD_LINE)
        else:
            yield block._replace(text=_joined(own))


def _opens_block(previous: Traced, line: Traced) -> bool:
    if _LEADS_IN.search(previous.text[-4:]) or _BOLD_LINE.fullmatch(previous.text):
        return True
    is_lead_in = _LEADS_IN.search(line.text[-4:]) and _ENDS_A_SENTENCE.search(previous.text[-4:])
    is_bold = _BOLD_LINE.fullmatch(line.text)
    return bool(is_lead_in or is_bold or LABEL.match(line.text.replace("*", "")))


def _fenced(lines: list[Traced], depth: int) -> Iterable[Block]:
    filled = [line for line in lines if line.text.strip()]
    if rows := delimited_cells(filled):
        return table_blocks(filled, rows, has_header(rows))
    return json_blocks(Traced.spaced(lines)) or [_code_block(lines, depth)]


def _code_block(lines: list[Traced], depth: int) -> Block:
    """A tokenizer sees no indentation, so an arrow marks each step in and each step out."""
    parts: list[Traced] = []
    widths: list[int] = []
    for line in (line for line in lines if line.text.strip()):
        code = line.strip()
        width, arrows = len(line.text[: line.text.index(code.text[0])].expandtabs()), ""
        while widths[1:] and width < widths[-1]:
            arrows += "← "
            widths.pop()
        if not widths or width > widths[-1]:
            arrows += "→ " * bool(widths)
            widths.append(width)
        parts.append(Traced.join([arrows, code]))
    return Block(Traced.spaced(parts), Kind.CODE, depth)


def _joined(lines: list[Traced]) -> Traced:
    return without_inline_marks(Traced.spaced(lines))
