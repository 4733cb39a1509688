"""A text's sentences, without its Markdown layout."""

import re

import sentencex

from .normal_form import normalise, plain_characters, plain_spelling

_RULE = re.compile(r"(```|~~~)[\w+#-]*|[-*_=|: ]{3,}")  # fences, and lines across a page or table
_MARKER = re.compile(r"(?:(?:#{1,6}|[-*+•>])\s+){1,4}")
_NUMBERED = re.compile(r"\d{1,3}[.)]\s+")
# An operator stands between spaces or between operands, and so matches neither end.
_EMPHASIS = re.compile(
    r"(?<![A-Za-z0-9*_)\]])(\*{1,3}|_{1,3}|`)(?![\s*_`])(.{1,1000}?)(?<![\s*_`])\1(?![A-Za-z0-9*_(])"
)
_LAYOUT_WITHIN, _LAYOUT_AT_START = re.compile(r"[\n\r*_`]"), re.compile(r"\s*[#+•>|-]")


def sentences_of(text: str, lang: str) -> list[str]:
    text = plain_characters(text)
    has_layout = _LAYOUT_WITHIN.search(text) or _LAYOUT_AT_START.match(text)
    return [
        sentence
        for block in (_blocks(text) if has_layout else [text])
        for found in sentencex.segment(lang, plain_spelling(block, lang))
        if (sentence := found.strip())
    ]


def _blocks(text: str) -> list[str]:
    """Paragraphs, headings, list items and table rows. Any other line break is a space."""
    lines = [line.strip() for line in text.strip().splitlines()]
    is_list = sum(bool(_NUMBERED.match(line)) for line in lines) > 1  # one may be "3. Mai"
    blocks: list[list[str]] = [[]]
    for line in lines:
        marker = _MARKER.match(line) or (_NUMBERED.match(line) if is_list else None)
        if not line or _RULE.fullmatch(line):
            blocks.append([])
        elif line[0] == line[-1] == "|" and len(lines) > 1:
            blocks += [line.split("|"), []]
        elif marker and (len(lines) > 1 or not line[marker.end()].isdigit()):  # not "> 5"
            blocks += [[line[marker.end() :]], *([[]] if line[0] == "#" else [])]
        else:
            blocks[-1].append(line)
    plain = [_without_emphasis(" ".join(block)) for block in blocks if block]
    return plain if any(map(normalise, plain)) else [text]


def _without_emphasis(text: str) -> str:
    return _EMPHASIS.sub(lambda found: _EMPHASIS.sub(r"\2", found[2]), text)
