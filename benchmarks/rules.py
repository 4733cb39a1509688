# ruff: noqa: E501
"""Each rule of the methods, how to switch it off, and an ordinary input that needs it."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import regex


class Example(NamedTuple):
    prediction: str
    other: str  # its reference or its source
    question: str | None = None
    preset: str = "strict"
    measure: str = "similarity"
    lang: str = "en"


class Rule(NamedTuple):
    name: str
    without: Mapping[str, Any]  # names below `wsmd_metric`, and what stands in for each
    example: Example | None = None


_NEVER = regex.compile("(?!)")


def _gives(value: Any) -> Callable[..., Any]:
    return lambda *_, **__: value


def _unchanged(first: Any, *_: Any) -> Any:
    return first


def _alarm(prediction: str, other: str, question: str | None = None) -> Example:
    return Example(prediction, other, question, measure="contradiction")


def _grounded(answer: str, source: str, question: str | None = None) -> Example:
    return Example(answer, source, question, "grounding")


def _never(*targets: str) -> dict[str, Any]:
    return dict.fromkeys(targets, _NEVER)


_N, _W, _NF = "text.numbers.", "text.number_words.", "text.normal_form."
READING = [
    Rule("Quotes and invisible characters", _never(_NF + "_NOT_PLAIN"), Example("It isn’t sa\u00adfe.", "It isn't safe.")),
    Rule("A dash before a digit is a minus", _never(_NF + "_DASH_BEFORE_A_NUMBER"), _alarm("It was –40 then.", "It was -40 then.")),
    Rule("Clitics are joined", _never(_NF + "_SPACE_BEFORE_CLITIC"), Example("He did n't go.", "He didn't go.")),
    Rule("Runs of capitals are lowered", _never(_NF + "_CAPITALS"), Example("THE DOG BIT THE MAN.", "A dog bit the man.")),
    Rule("Digit groups", {_NF + "without_groups": _unchanged}, Example("It has 12,500 seats.", "It has 12500 seats.")),
    Rule("Number words", {_N + "number_words_in_digits": _gives([])}, _alarm("It lasts two hours.", "It lasts 120 minutes.")),
    Rule("And a half", _never(_W + "_AND_A_HALF"), _alarm("It takes two and a half hours.", "It takes 2.5 hours.")),
    Rule("Fractions", _never(_N + "_FRACTION", _N + "_FRACTION_SIGN"), _alarm("Add 1/2 cup.", "Add 0.5 cup.")),
    Rule("Scale letters", {_N + "_power_of_letter": _gives(0)}, _alarm("It costs $2.4B.", "It costs $2.4 billion.")),
    Rule("Versions keep their zeros", {_N + "_is_a_label": _gives(False)}, Example("Use Python 3.10.", "Use Python 3.1.")),
    Rule("Other numbers lose their zeros", {_N + "_is_a_label": _gives(True)}, Example("It rose by 3.50.", "It rose by 3.5.")),
    Rule("Apostrophes open no quote", _never("text.sentences._NO_QUOTE")),
    Rule("Et al. ends no sentence", _never("text.sentences._NO_END")),
    Rule("A list on one line", _never("text.sentences._NUMBER_IN_A_LINE")),
    Rule("Fragments are joined", {"text.document.with_fragments_joined": _unchanged}, Example("Is it safe? No. Is it cheap? Yes.", "Is it safe? Yes. Is it cheap? No.")),
    Rule("Labels", _never("text.outline.LABEL", "text.markdown.LABEL")),
    Rule("Bold lines are headings", _never("text.markdown._BOLD_LINE")),
    Rule("Lead-ins open a block", _never("text.markdown._LEADS_IN")),
    Rule("CSV tables", {"text.markdown.delimited_cells": _gives(None)}, _grounded("Oslo had 12 cases.", "city,cases\nOslo,12\nLima,35")),
    Rule("JSON fields", {"text.document.json_blocks": _gives(None)}, Example('{"a": "Oslo", "b": "Lima"}', '{"b": "Lima", "a": "Oslo"}')),
    Rule("Inline Markdown", {"text.markdown.without_inline_marks": _unchanged}, Example("It is **Paris**.", "It is Paris.")),
]  # fmt: skip

_I, _C, _K = "claims.inference.", "claims.clashes.", "similarity.checks."
_SHARED = [
    Rule("Temperature", {_I + "_TEMPERATURE": 1.0}),
    Rule("Equal quantities in the premise's words", {_I + "in_common_units": lambda _, hypothesis, *__: hypothesis}, _alarm("It lasts 24 months.", "It lasts 2 years.")),
    Rule("Certain contradictions, all", {_I + "quantities_clash": _gives(False)}, _alarm("It is 5 km long.", "It is 5 miles long.")),
    Rule("Only a number differs", {_C + "_only_a_number_differs": _gives(False)}, _alarm("It has 1013 rooms.", "It has 1031 rooms.")),
    Rule("One topic", {_I + "_relatedness": _gives(1.0)}, _alarm("Copper prices slid.", "A dog sleeps.")),
    Rule("Counting one thing is one topic", {_I + "count_the_same_thing": _gives(False)}, _alarm("Sorry, it is 14 days.", "The window is 30 days.")),
    Rule("One field is one topic", {_I + "fill_the_same_field": _gives(False)}, _alarm('{"to": "Quito"}', '{"to": "Lima"}')),
]  # fmt: skip
_LONG = "How long does the warranty last?"
STRICT = [
    *_SHARED,
    Rule("Wording", {_K + "_wording_factor": _gives(1.0)}),
    Rule("Refusals earn nothing", {"similarity.evasion._declines": _gives(False)}, Example("I don't know how long it lasts.", "It lasts long.")),
    Rule("Dodging a number", {"similarity.evasion._lacks_the_number": _gives(False)}, Example("It lasts for several years.", "It lasts two years.", _LONG)),
    Rule("The classifier reads the question", {"claims.statements._SHORT_ANSWER": -1}),
    Rule("The question's words barely count", {"similarity.method.given_away": _gives(frozenset())}),
    Rule("Negation conflicts", {"similarity.conflicts._denies": _gives(False)}),
    Rule("Number conflicts", {"similarity.conflicts._numbers_conflict": _gives(False)}),
    Rule("Short items under headings", {"claims.statements.cannot_stand_alone": _gives(False)}),
]  # fmt: skip
_D, _E, _P, _S = (
    "grounding.drafting.",
    "grounding.evidence.",
    "claims.set_phrases.",
    "grounding.support.",
)
GROUNDING = [
    *_SHARED[:3], *_SHARED[4:],
    Rule("Set phrases, all", {"claims.roles._phrase_at": _gives(None), "claims.roles._reason_for": _gives(None)}),
    Rule("Attributions", _never(_P + "ATTRIBUTION")),
    Rule("Citations", _never(_D + "CITATION")),
    Rule("Lead-ins are left out", {_D + "_states_something": _gives(True)}),
    Rule("Lead-ins that state something", {_D + "_states_something": _gives(False)}),
    Rule("Heading that the source has", {_E + "Source.has_heading_with": _gives(False)}),
    Rule("Short items under headings", {"claims.statements.cannot_stand_alone": _gives(False)}),
    Rule("Question", {"claims.statements._SHORT_ANSWER": -1}),
    Rule("Pronouns", {"grounding.pronouns.antecedent": _gives(None)}),
    Rule("Comments", {"grounding.checking._with_comment": _unchanged}),
    Rule("Evidence under headings", {"grounding.checking._under_headings": lambda _, texts: " ".join(f"{t}." if t[-1].isalnum() and len(texts) > 1 else t for t in texts)}),
    Rule("Rows by names", {_E + "_WORTH_OF_A_NUMBER_IN_A_ROW": 1, _E + "_adds_a_fact": _gives(True)}),
    Rule("More short evidence", {_E + "_WORDS_OF_SHORT_EVIDENCE": 0}),
    Rule("Lacking words", {"grounding.method.lacking_words": lambda draft, *_: np.zeros(len(draft.words.words))}),
    Rule("Contradiction weighs", {_S + "_CONTRADICTION_WEIGHT": 0}),
    Rule("Stems", {_S + "stem": str.casefold, _E + "stem": str.casefold}),
]  # fmt: skip
