"""An explanation as plain text."""

import unicodedata
from collections.abc import Sequence

from ..notices import printable
from .parts import Parts

_BAR, _CHECKS = 16, 6
CHECK_HEADER = ["sentence", "entailed", "contradicted", "share"]
RELATION_HEADER = ["first text", "second text", "attention", "share"]


def summary(explanation: Parts) -> str:
    return (
        f"similarity {explanation.similarity:.3f}; distance {explanation.distance:.3f} = "
        f"words {explanation.word_part:.3f} + structure {explanation.structure_part:.3f}"
    ) + (f" + entailment {explanation.entailment_part:.3f}" if explanation.checks else "")


def check_rows(explanation: Parts) -> list[list[str]]:
    return [
        [f"{one.side + 1}: {one.hypothesis}", *(f"{p:.2f}" for p in one[3:5]), f"{one.share:.3f}"]
        for one in sorted(explanation.checks, key=lambda one: -one.share)[:_CHECKS]
    ]


def relation_rows(explanation: Parts) -> list[list[str]]:
    return [
        [
            " → ".join(relation.first_words),
            " → ".join(relation.second_words),
            f"{relation.before:.2f} to {relation.after:.2f}",
            f"{relation.share:.3f}",
        ]
        for relation in explanation.relations
    ]


def as_text(explanation: Parts) -> str:
    first, second = explanation.first, explanation.second
    lines = [f"1: {printable(first.text)}", f"2: {printable(second.text)}", summary(explanation)]
    if first.words and second.words:
        largest = (first.word_shares + first.structure_shares).max() or 1.0
        rows = [
            [
                word,
                second.words[partner],
                f"{mass:.3f}",
                f"{words:.3f}",
                f"{structure:.3f}",
                "░" * round(_BAR * words / largest) + "█" * round(_BAR * structure / largest),
            ]
            for word, partner, mass, words, structure in zip(
                first.words,
                explanation.plan.argmax(axis=1),
                first.masses,
                first.word_shares,
                first.structure_shares,
                strict=True,
            )
        ]
        lines += ["", *_table([["word", "moves to", "mass", "words ░", "structure █", ""], *rows])]
    if explanation.checks:
        lines += [
            "",
            "Checked against the other text",
            *_table([CHECK_HEADER, *check_rows(explanation)]),
        ]
    if explanation.relations:
        lines += ["", "Relations that changed most"]
        lines += _table([RELATION_HEADER, *relation_rows(explanation)])
    return "\n".join(lines)


def display_width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(char) else 1 + (unicodedata.east_asian_width(char) in "WF")
        for char in text
    )


def _table(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(display_width, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            printable(cell) + " " * (width - display_width(cell))
            for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in rows
    ]
