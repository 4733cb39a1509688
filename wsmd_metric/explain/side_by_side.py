"""Two texts side by side, like a diff, with the words of each finding marked."""

import html
from itertools import groupby
from typing import NamedTuple

from .errors import is_whole_sentence, shown_and_rest
from .html import Mark, escape, marked
from .parts import Finding, Parts


class _Row(NamedTuple):
    sentences: tuple[list[int], list[int]]  # of each text
    rank: int  # 0 for sentences that are added, missing or contradicted, which come first


def colour_of(finding: Finding) -> str:
    """Return the CSS class of a finding."""
    return finding.kind if finding.kind in ("added", "missing", "contradicts") else "changed"


def side_by_side(explanation: Parts, titles: tuple[str, str]) -> str:
    marks = [_marks(explanation, side) for side in (0, 1)]
    rows = [
        "".join(
            _cell(explanation, side, row.sentences[side], marks[side], titles[side])
            for side in (0, 1)
        )
        for row in _rows(explanation)
    ]
    heads = "".join(f"<div>{escape(title)}</div>" for title in titles)
    pairs = "".join(f'<div class="pair">{row}</div>' for row in rows)
    return f'<div class="diff"><div class="pair heads">{heads}</div>{pairs}</div>'


def _rows(explanation: Parts) -> list[_Row]:
    """Linked sentences share a row, and one that the other text lacks has its own."""
    layout = explanation.layout
    lacking = _sentences_in(explanation, ("added", "missing"))
    contradicted = _sentences_in(explanation, ("contradicts",))
    group_of = {
        (side, place): [(side, place)]
        for side in (0, 1)
        for place in range(layout.sentence_count(side))
    }
    for first, second in layout.links:
        ours, theirs = group_of[0, first], group_of[1, second]
        if ours is not theirs and lacking.isdisjoint([(0, first), (1, second)]):
            ours += theirs
            group_of.update(dict.fromkeys(theirs, ours))

    rows = []
    for group in {id(group): group for group in group_of.values()}.values():
        first_places, second_places = (
            sorted(place for side, place in group if side == wanted) for wanted in (0, 1)
        )
        rank = int((lacking | contradicted).isdisjoint(group))
        rows.append(_Row((first_places, second_places), rank))
    return sorted(rows, key=lambda row: row.rank)


def _sentences_in(explanation: Parts, kinds: tuple[str, ...]) -> set[tuple[int, int]]:
    """Return the side and the place of each sentence that such a finding takes in whole."""
    places = [
        {start: place for place, start in enumerate(starts)}
        for starts in explanation.layout.sentence_starts
    ]
    return {
        (side, places[side][word])
        for finding in explanation.findings
        if finding.kind in kinds and is_whole_sentence(finding, explanation)
        for side, words in enumerate((finding.first, finding.second))
        for word in words
        if word in places[side]
    }


def _marks(explanation: Parts, side: int) -> list[Mark]:
    """Each word takes the colour of its most important finding, and neighbours share a mark."""
    shown, rest = shown_and_rest(explanation)
    within_sentences = [finding for finding in shown if finding.kind != "contradicts"]
    contradictions = [finding for finding in shown if finding.kind == "contradicts"]
    classes: dict[int, str] = {}
    for findings, strength in ((within_sentences, ""), (contradictions, ""), (rest, " minor")):
        for finding in findings:
            for word in (finding.first, finding.second)[side]:
                classes.setdefault(word, colour_of(finding) + strength)

    marks = []
    for place in range(explanation.layout.sentence_count(side)):
        for name, group in groupby(explanation.layout.words_of(side, place), classes.get):
            if name:
                stretches = explanation.layout.stretches(side, group)
                marks += [Mark(span, f'<mark class="{name}">', "</mark>") for span in stretches]
    return marks


def _cell(
    explanation: Parts, side: int, sentences: list[int], marks: list[Mark], title: str
) -> str:
    layout, text = explanation.layout, explanation.sides[side].text
    if not sentences:
        return f'<div class="absent">{"not in this text" if text.strip() else "empty"}</div>'
    parts = [marked(text, marks, layout.sentence_spans[side][place]) for place in sentences]
    return f'<div dir="auto" data-side="{html.escape(title)}">{" ".join(parts)}</div>'
