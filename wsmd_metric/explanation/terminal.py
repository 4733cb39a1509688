"""An explanation as plain text."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from ..notices import printable
from .parts import Finding, Parts

_BAR, _CHECKS, _FINDINGS, _SENTENCES, _WORDS = 16, 6, 8, 4, 8
_WELL_MATCHED = 0.98
_ORDINALS = "first", "second"

Table = tuple[str, list[str], list[list[str]]]  # title, header and rows


def summary(explanation: Parts) -> str:
    return (
        f"similarity {explanation.similarity:.3f}; distance {explanation.distance:.3f} = "
        f"words {explanation.word_part:.3f} + structure {explanation.structure_part:.3f}"
    ) + (f" + entailment {explanation.entailment_part:.3f}" if explanation.checks else "")


def shown_findings(explanation: Parts) -> tuple[Sequence[Finding], str]:
    """The largest, and a remark on the rest."""
    findings, more = explanation.findings, len(explanation.findings) - _FINDINGS
    if not findings:
        return [], "No word is added, missing or replaced, and no roles changed."
    return findings[:_FINDINGS], f"and {more} smaller" * (more > 0)


def worst_sentences(explanation: Parts) -> Table:
    worst = (one for one in explanation.sentences[:_SENTENCES] if one.score < _WELL_MATCHED)
    rows = [[f"{one.score:.2f}", _ORDINALS[one.side], one.text] for one in worst]
    return "Sentences that match worst", ["score", "text", "sentence"], rows


def checks(explanation: Parts) -> Table:
    rows = [
        [*(f"{p:.2f}" for p in one[3:5]), f"{one.share:.3f}", _ORDINALS[one.side], one.hypothesis]
        for one in sorted(explanation.checks, key=lambda one: -one.share)[:_CHECKS]
    ]
    header = ["entailed", "contradicted", "share", "text", "sentence"]
    return "Checked against the other text", header, rows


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
    return "Relations that changed most", ["first text", "second text", "attention", "share"], rows


def _largest_words(explanation: Parts) -> Table:
    """A row is two partners, or a word without one."""
    sides, partners = (explanation.first, explanation.second), dict(explanation.partners)
    alone = set(range(len(sides[1].words))) - set(partners.values())
    pairs = [(at, partners.get(at)) for at in range(len(sides[0].words))]
    measured = []
    for pair in [*pairs, *((None, at) for at in sorted(alone))]:
        both = list(zip(sides, pair, strict=True))
        shares = [(s.word_shares[at], s.structure_shares[at]) for s, at in both if at is not None]
        words = ["(none)" if at is None else side.words[at] for side, at in both]
        measured.append((words, np.min(shares, axis=0)))
    measured = sorted(measured, key=lambda one: -one[1].sum())[:_WORDS]
    rows = []
    for words, shares in (one for one in measured if one[1].sum() > 0):
        lengths = (_BAR * shares / measured[0][1].sum()).round().astype(int)
        rows.append(
            [*words, *(f"{one:.3f}" for one in shares), "░" * lengths[0] + "█" * lengths[1]]
        )
    header = ["first text", "second text", "words ░", "structure █", ""]
    return "Words that carry most of the distance", header, rows


def as_text(explanation: Parts) -> str:
    first, second = explanation.first, explanation.second
    lines = [
        f"1: {printable(first.text)}",
        f"2: {printable(second.text)}",
        summary(explanation),
        "",
    ]
    findings, remark = shown_findings(explanation)
    lines += [f"{one.share:.3f}  {printable(str(one))}" for one in findings]
    lines += [remark] * bool(remark)
    for table in (worst_sentences, checks, _largest_words, relations):
        title, header, rows = table(explanation)
        if rows:
            lines += ["", title, *_table([header, *rows])]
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
