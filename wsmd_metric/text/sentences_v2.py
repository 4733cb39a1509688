"""A text's sentences as version 2 of the default reads them. This must not change."""

import sentencex

from .markdown import FENCE, MARKER, NUMBERED, RULE, may_have_layout, without_emphasis
from .normal_form import normalise, plain_characters, plain_spelling


def sentences_of(text: str, lang: str) -> list[str]:
    text = plain_characters(text)
    return [
        sentence
        for block in (_blocks(text) if may_have_layout(text) else [text])
        for found in sentencex.segment(lang, plain_spelling(block, lang))
        if (sentence := found.strip())
    ]


def _blocks(text: str) -> list[str]:
    """Return paragraphs, headings, list items and table rows. Any other line break is a space."""
    lines = [line.strip() for line in text.strip().splitlines()]
    is_list = sum(bool(NUMBERED.match(line)) for line in lines) > 1  # one may be "3. Mai"
    blocks: list[list[str]] = [[]]
    for line in lines:
        marker = MARKER.match(line) or (NUMBERED.match(line) if is_list else None)
        if not line or FENCE.fullmatch(line) or RULE.fullmatch(line):
            blocks.append([])
        elif line[0] == line[-1] == "|" and len(lines) > 1:
            blocks += [line.split("|"), []]
        elif marker and (len(lines) > 1 or not line[marker.end()].isdigit()):  # not "> 5"
            blocks.append([line[marker.end() :]])
            if line[0] == "#":
                blocks.append([])
        else:
            blocks[-1].append(line)
    plain = [without_emphasis(" ".join(block)) for block in blocks if block]
    return plain if any(map(normalise, plain)) else [text]
