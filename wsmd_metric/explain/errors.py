"""What kind of error a finding is, and so how much it matters to a reader."""

import re
from collections.abc import Sequence

from ..language.locales import number_marks
from ..language.tables import STOP_WORDS, language_of
from ..text.numbers import value_of
from ..text.quantities import are_equal, quantities_in
from .parts import Finding, Parts

ERRORS = ("omission", "invention", "number", "name", "negation", "roles", "contradiction")
_ALWAYS_SHOWN = {"number", "name", "negation", "roles", "contradiction"}
_WORDS_OF_A_FACT = 3  # a shorter stretch comes and goes with any rewording
_SHOWN_IN_ALL = 5


def is_whole_sentence(finding: Finding, explanation: Parts) -> bool:
    """Tell whether a finding is about whole sentences, and not about words within them."""
    if finding.kind not in ("added", "missing"):
        return finding.kind == "contradicts"
    side, words = (0, finding.first) if finding.kind == "added" else (1, finding.second)
    starts = explanation.layout.sentence_starts[side]
    return words[0] in starts and words[-1] + 1 in starts


def errors_in(finding: Finding, explanation: Parts) -> set[str]:
    """Return those of `ERRORS` that a finding shows. A harmless rewording shows none."""
    if finding.kind not in ("added", "missing", "replaced"):
        return {"roles changed": {"roles"}, "contradicts": {"contradiction"}}.get(
            finding.kind, set()
        )
    of_absence = "invention" if finding.kind == "added" else "omission"
    if is_whole_sentence(finding, explanation):
        return {of_absence}

    ours = [explanation.first.words[word] for word in finding.first]
    theirs = [explanation.second.words[word] for word in finding.second]
    errors = set()
    if finding.kind != "replaced" and sum(map(_is_content, ours + theirs)) >= _WORDS_OF_A_FACT:
        errors.add(of_absence)
    numbers = [
        _numbers_of_its_own(explanation, side, at)
        for side, at in enumerate((finding.first, finding.second))
    ]
    # A number against other words may only be spelled out.
    if numbers[0] != numbers[1] and (finding.kind != "replaced" or all(numbers)):
        errors.add("number")
    negations = [
        sum(language_of(explanation.lang).is_negation(word) for word in side)
        for side in (ours, theirs)
    ]
    if negations[0] != negations[1]:
        errors.add("negation")
    if _has_name(explanation, 0, finding.first) and _has_name(explanation, 1, finding.second):
        errors.add("name")
    return errors


def errors_of(explanation: Parts) -> set[str]:
    """Return those of `ERRORS` that any finding shows."""
    return {error for finding in explanation.findings for error in errors_in(finding, explanation)}


def errors_within_sentences(explanation: Parts) -> set[str]:
    """Do the same, without the findings on a whole stretch that is added or missing."""
    shown = (errors_in(finding, explanation) for finding in explanation.findings)
    return set().union(*(one for one in shown if one.isdisjoint({"omission", "invention"})))


def in_order_of_importance(findings: Sequence[Finding], explanation: Parts) -> list[Finding]:
    """Put whole sentences first, then numbers, names, negations and roles, each largest first."""
    return sorted(findings, key=lambda finding: (_rank(finding, explanation), -finding.share))


def shown_and_rest(explanation: Parts) -> tuple[Sequence[Finding], Sequence[Finding]]:
    """Split the findings into those that must be seen, and the smaller ones."""
    findings = explanation.findings
    important = sum(_rank(finding, explanation) < 2 for finding in findings)
    count = max(important, _SHOWN_IN_ALL)
    return findings[:count], findings[count:]


def _rank(finding: Finding, explanation: Parts) -> int:
    if is_whole_sentence(finding, explanation):
        return 0
    return 1 if errors_in(finding, explanation) & _ALWAYS_SHOWN else 2


def _numbers_of_its_own(explanation: Parts, side: int, positions: list[int]) -> set[str]:
    """Return the numbers among some words, unless the other text has them in another unit."""
    words, lang = explanation.sides[side].words, explanation.lang
    numbers = set(filter(None, (value_of(words[at]) for at in positions)))
    if not numbers:
        return numbers
    texts = [
        " ".join(one.words).replace(" : ", ":").replace("$ ", "$") for one in explanation.sides
    ]
    ours, theirs = (
        quantities_in(texts[at], lang, number_marks(lang).decimal) for at in (side, 1 - side)
    )
    for one in ours:
        if any(
            one.value.unit != other.value.unit and are_equal(one.value, other.value)
            for other in theirs
        ):
            numbers -= set(map(value_of, re.split("[ :]", texts[side][slice(*one.digits)])))
    return numbers


def _is_content(word: str) -> bool:
    return word[0].isalnum() and word.lower() not in STOP_WORDS


def _has_name(explanation: Parts, side: int, positions: list[int]) -> bool:
    """A capital marks a name. At the start of a sentence, the word has to be rare as well."""
    text, starts = explanation.sides[side], explanation.layout.sentence_starts[side]
    return any(
        text.words[word][0].isupper()
        and _is_content(text.words[word])
        and (word not in starts or text.masses[word] >= 0.95 * text.masses.max())
        for word in positions
    )
