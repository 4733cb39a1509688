"""An explanation as plain text."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..plumbing.notices import printable
from .errors import shown_and_rest
from .parts import Finding, Parts

_BAR, _CHECKS, _SENTENCES, _WORDS = 16, 6, 4, 8
_WELL_MATCHED = 0.98
_ORDINALS = "first", "second"
SMALLER = "Smaller differences"


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]


def summary(explanation: Parts) -> str:
    return (
        f"similarity {explanation.similarity:.3f}; distance {explanation.distance:.3f} = "
        f"words {explanation.word_part:.3f} + structure {explanation.structure_part:.3f}"
    ) + (
        f" + entailment and wording {explanation.entailment_part:.3f}" if explanation.checks else ""
    )


def remarks_on(explanation: Parts) -> Sequence[str]:
    """Settings that overlook something cannot vouch that nothing differs."""
    if explanation.findings or explanation.remarks:
        return explanation.remarks
    return ["No word is added, missing or replaced, and no roles changed."]


def worst_sentences(explanation: Parts) -> Table:
    rows = [
        [f"{sentence.score:.2f}", _ORDINALS[sentence.side], sentence.text]
        for sentence in explanation.sentences[:_SENTENCES]
        if sentence.score < _WELL_MATCHED
    ]
    return Table("Sentences that match worst", ["score", "text", "sentence"], rows)


def checks(explanation: Parts) -> Table:
    rows = [
        [
            f"{check.entailment:.2f}",
            f"{check.contradiction:.2f}",
            f"{check.wording:.2f}",
            f"{check.share:.3f}",
            _ORDINALS[check.side],
            check.hypothesis,
        ]
        for check in sorted(explanation.checks, key=lambda check: -check.share)[:_CHECKS]
    ]
    header = ["entailed", "contradicted", "wording", "share", "text", "sentence"]
    return Table("Checked against the other text", header, rows)


def relations(explanation: Parts) -> Table:
    rows = [
        [
            " → ".join(relation.first_words),
            " → ".join(relation.second_words),
            f"{relation.before:.2f} to {relation.after:.2f}",
            f"{relation.share:.3f}",
        ]
        for relation in explanation.relations
        if round(relation.share, 3)
    ]
    header = ["first text", "second text", "attention", "share"]
    return Table("Relations that changed most", header, rows)


def _largest_words(explanation: Parts) -> Table:
    """A row is two partners, or a word without one."""
    sides, partners = explanation.sides, dict(explanation.partners)
    alone = set(range(len(sides[1].words))) - set(partners.values())
    pairs = [(word, partners.get(word)) for word in range(len(sides[0].words))]
    measured = []
    for pair in [*pairs, *((None, word) for word in sorted(alone))]:
        present = [(side, word) for side, word in zip(sides, pair, strict=True) if word is not None]
        shares = [(side.word_shares[word], side.structure_shares[word]) for side, word in present]
        words = [
            "(none)" if word is None else sides[at].words[word] for at, word in enumerate(pair)
        ]
        measured.append((np.min(shares, axis=0), words))
    largest = sorted(measured, key=lambda row: -row[0].sum())[:_WORDS]

    rows = []
    for both_shares, words in largest:
        if both_shares.sum() > 0:
            of_words, of_structure = (_BAR * both_shares / largest[0][0].sum()).round().astype(int)
            bar = "░" * of_words + "█" * of_structure
            rows.append([*words, *(f"{share:.3f}" for share in both_shares), bar])
    header = ["first text", "second text", "words ░", "structure █", ""]
    return Table("Words that carry most of the distance", header, rows)


def as_text(explanation: Parts) -> str:
    """Write the findings in the order of the HTML form, and then the tables."""
    shown, rest = shown_and_rest(explanation)
    lines = [
        *([f"Question: {printable(explanation.question)}"] if explanation.question else []),
        f"1: {printable(explanation.first.text)}",
        f"2: {printable(explanation.second.text)}",
        summary(explanation),
        "",
        *map(_line_of, shown),
        *remarks_on(explanation),
    ]
    if rest:
        lines += ["", SMALLER, *map(_line_of, rest)]
    for make_table in (worst_sentences, checks, _largest_words, relations):
        table = make_table(explanation)
        if table.rows:
            lines += ["", table.title, *_table([table.header, *table.rows])]
    return "\n".join(lines)


def _line_of(finding: Finding) -> str:
    return f"{finding.share:.3f}  {printable(str(finding))}"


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
