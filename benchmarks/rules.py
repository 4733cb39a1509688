"""Each rule of the methods, how to switch it off, and an ordinary input that needs it."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import regex

from wsmd_metric.claims.roles import Divided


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


def _gives(target: str, value: Any) -> dict[str, Callable[..., Any]]:
    return {target: lambda *_, **__: value}


def _changes_nothing(target: str) -> dict[str, Callable[..., Any]]:
    return {target: lambda first, *_: first}


def _never(*patterns: str) -> dict[str, Any]:
    return dict.fromkeys(patterns, regex.compile("(?!)"))


def _alarm(prediction: str, other: str) -> Example:
    return Example(prediction, other, measure="contradiction")


def _grounded(answer: str, source: str, question: str | None = None) -> Example:
    return Example(answer, source, question, "grounding")


def _all_claims(sentences: Any, _: Any) -> list[Divided]:
    return [Divided((0, len(sentence.text)), []) for sentence in sentences]


def _doses(adults: str, children: str) -> str:
    return f"Adults:\nTake {adults} daily.\n\nChildren:\nTake {children} daily."


_HOW_LONG = "How long does the warranty last?"
_DOSES = _doses("two tablets", "one tablet")

READING = [
    Rule(
        "Quotes and invisible characters",
        _never("text.normal_form._NOT_PLAIN"),
        Example("It isn’t sa\u00adfe.", "It isn't safe."),
    ),
    Rule(
        "A dash before a digit is a minus",
        _never("text.normal_form._DASH_BEFORE_A_NUMBER"),
        _alarm("It was –40 then.", "It was -40 then."),
    ),
    Rule(
        "Clitics are joined",
        _never("text.normal_form._SPACE_BEFORE_CLITIC"),
        Example("He did n't go.", "He didn't go."),
    ),
    Rule(
        "Runs of capitals are lowered",
        _never("text.normal_form._CAPITALS"),
        Example("DER HUND BISS DEN MANN.", "Der Hund biss den Mann.", preset="default", lang="de"),
    ),
    Rule(
        "Digit groups",
        _changes_nothing("text.normal_form.without_groups"),
        Example("It has 12,500 seats.", "It has 12500 seats."),
    ),
    Rule(
        "Number words",
        _gives("text.numbers.number_words_in_digits", []),
        _alarm("It lasts two hours.", "It lasts 120 minutes."),
    ),
    Rule(
        "And a half",
        _gives("text.numbers.halves_in_digits", []),
        Example("It takes an hour and a half.", "It takes 1.5 hours."),
    ),
    Rule(
        "Fractions",
        _never("text.numbers._FRACTION", "text.numbers._FRACTION_SIGN"),
        _alarm("Add 1/2 cup.", "Add 0.5 cup."),
    ),
    Rule(
        "Dates",
        _gives("text.numbers.plain_dates", []),
        Example("It opens on 2024-03-05.", "It opens on March 5, 2024."),
    ),
    Rule(
        "Versions keep their zeros",
        _gives("text.numbers._every_digit_counts", False),
        Example("Use Python 3.10.", "Use Python 3.1."),
    ),
    Rule(
        "Measures lose their zeros",
        _gives("text.numbers._every_digit_counts", True),
        Example("It weighs 3.50 kg.", "It weighs 3.5 kg."),
    ),
    Rule(
        "Apostrophes open no quote",
        _never("text.sentences._NO_QUOTE"),
        Example(
            "The singers' bus broke down.",
            "The rock 'n roll band played. The hall was full. The singers' bus broke down.",
            measure="precision",
        ),
    ),
    Rule(
        "A numbered reference ends no sentence",
        _never("text.sentences._NO_END"),
        Example("As in Eq. (3), the sum is zero.", "As in Eq (3), the sum is zero."),
    ),
    Rule(
        "A list on one line",
        _never("text.sentences._NUMBER_IN_A_LINE"),
        _grounded(
            "There are two steps: 1. Open the lid. 2. Press start.",
            "There are two steps. Open the lid. Press start.",
        ),
    ),
    Rule(
        "Fragments are joined",
        _changes_nothing("text.document.with_fragments_joined"),
        Example("Is it safe? No. Is it cheap? Yes.", "Is it safe? Yes. Is it cheap? No."),
    ),
    Rule(
        "Labels",
        _never("text.outline.LABEL", "text.markdown.LABEL"),
        Example(
            "Adults: Eat first. Take two pills.\nChildren: Drink first. Use the syrup.",
            "Adults: Eat first. Use the syrup.\nChildren: Drink first. Take two pills.",
        ),
    ),
    Rule(
        "Bold lines are headings",
        _never("text.markdown._BOLD_LINE"),
        Example(
            "**Adults**\nTake two pills.\n**Children**\nUse the syrup.",
            "Adults:\nTake two pills.\n\nChildren:\nUse the syrup.",
        ),
    ),
    Rule(
        "Lead-ins open a block",
        _never("text.markdown._LEADS_IN"),
        Example(_doses("one tablet", "two tablets"), _DOSES),
    ),
    Rule(
        "CSV tables",
        _gives("text.markdown.delimited_cells", None),
        _grounded("Oslo had 12 cases.", "city,cases\nOslo,12\nLima,35"),
    ),
    Rule(
        "JSON fields",
        _gives("text.document.json_blocks", None),
        Example('{"a": "Oslo", "b": "Lima"}', '{"b": "Lima", "a": "Oslo"}'),
    ),
    Rule(
        "Inline Markdown",
        _changes_nothing("text.markdown.without_inline_marks"),
        Example("It is **Paris**.", "It is Paris."),
    ),
]

_OF_BOTH = [
    Rule("Temperature", {"claims.inference._TEMPERATURE": 1.0}),
    Rule(
        "Equal quantities in the premise's words",
        {"claims.inference.in_common_units": lambda _, hypothesis, *__: hypothesis},
        _alarm("It lasts 24 months.", "It lasts 2 years."),
    ),
    Rule(
        "Certain contradictions",
        _gives("claims.inference.quantities_clash", False),
        _alarm("It has 1013 rooms.", "It has 1031 rooms."),
    ),
    Rule(
        "Bounds in words",
        _changes_nothing("claims.inference.with_bounds_in_words"),
        _alarm("Keep it < 10.", "Keep it below 10."),
    ),
    Rule(
        "Two topics do not contradict",
        _gives("claims.inference._relatedness", 1.0),
        _alarm("Copper prices slid.", "A dog sleeps."),
    ),
    Rule(
        "Counting one thing is one topic",
        _gives("claims.inference.count_the_same_thing", False),
        _alarm("Sorry, it is 14 days.", "The window is 30 days."),
    ),
    Rule(
        "One field is one topic",
        _gives("claims.inference.fill_the_same_field", False),
        _alarm('{"to": "Quito"}', '{"to": "Lima"}'),
    ),
]

STRICT = [
    *_OF_BOTH,
    Rule(
        "Wording",
        _gives("similarity.checks._wording_factor", 1.0),
        Example(
            "council closed old bridge Monday cracks",
            "The council closed the old bridge on Monday because of the cracks.",
        ),
    ),
    Rule(
        "Refusals earn nothing",
        _gives("similarity.evasion._declining", set()),
        Example("I don't know how long it lasts.", "It lasts two years."),
    ),
    Rule(
        "Dodging a number",
        _gives("similarity.evasion._lacks_the_number", False),
        Example("It lasts for several years.", "It lasts two years.", _HOW_LONG),
    ),
    Rule("The classifier reads the question", {"claims.statements._SHORT_ANSWER": -1}),
    Rule(
        "The question's words barely count",
        _gives("similarity.method.given_away", lambda _: False),
        Example(
            "The warranty lasts a while.", "The warranty lasts two years.", _HOW_LONG, "default"
        ),
    ),
    Rule(
        "Negation conflicts",
        _gives("similarity.conflicts._denies", False),
        Example("The drug is not safe.", "The drug is safe.", preset="default"),
    ),
    Rule(
        "Number conflicts",
        _gives("similarity.conflicts._numbers_conflict", False),
        Example("The hall has 500 seats.", "The hall has 300 seats.", preset="default"),
    ),
]

GROUNDING = [
    *_OF_BOTH,
    Rule(
        "Roles of sentences",
        {"grounding.method.divide": _all_claims},
        _grounded(
            "Good question! The shop shuts on Sundays. Anything else?",
            "The shop is closed on Sundays.",
        ),
    ),
    Rule(
        "Citations are hidden",
        _gives("grounding.turns.citations_in", []),
        _grounded("The shop shuts on Sundays [1].", "The shop is closed on Sundays."),
    ),
    Rule(
        "A yes or no is spelt out",
        _gives("grounding.drafting._yes_or_no", None),
        _grounded("Absolutely!", "Dogs are not allowed.", "Are dogs allowed?"),
    ),
    Rule(
        "Short items under headings",
        _gives("claims.statements.cannot_stand_alone", False),
        _grounded("Side effects:\n- Nausea", "It treats nausea. The only side effect is thirst."),
    ),
    Rule(
        "A heading that the source has",
        _gives("grounding.evidence.Source.has_heading_with", False),
        _grounded(
            _doses("one tablet with food", "two tablets with food"),
            _doses("two tablets with food", "one tablet with food"),
        ),
    ),
    Rule(
        "The classifier reads the question",
        {"claims.statements._SHORT_ANSWER": -1},
        _grounded(
            "24 months.", "Shipping takes five days. The warranty lasts two years.", _HOW_LONG
        ),
    ),
    Rule(
        "Pronouns",
        _gives("grounding.pronouns._antecedent", ""),
        _grounded(
            "Jim Ward joined in 2005. He was fired.",
            "Tom Lee joined in 2001. He was fired. Jim Ward joined in 2005. He retired.",
        ),
    ),
    Rule(
        "Comments",
        _changes_nothing("grounding.checking._with_comment"),
        _grounded("Bats are blind.", "Bats are blind. That is a myth."),
    ),
    Rule(
        "Evidence under its headings",
        {"grounding.checking._under_headings": lambda _, texts: " ".join(texts)},
        _grounded("Children take two tablets daily.", _DOSES),
    ),
    Rule(
        "A heading's words are found",
        {"grounding.evidence._LIKENESS_IN_A_HEADING": 0},
        _grounded("Children take two tablets daily.", _DOSES),
    ),
    Rule(
        "Rows are found by names",
        {"grounding.evidence._WORTH_OF_A_NUMBER_IN_A_ROW": 1}
        | _gives("grounding.evidence._adds_a_fact", True),
        _grounded(
            "Oslo had 35 cases in 2021.",
            "city,year,cases\nOslo,2021,12\nBergen,2021,35\nOslo,2020,7",
        ),
    ),
    Rule(
        "More evidence if it is short",
        {"grounding.evidence._WORDS_OF_SHORT_EVIDENCE": 0},
        _grounded(
            "Kaffe in Oslo has 20 seats, 4 stars, a terrace and free wifi.",
            '{"name": "Kaffe", "city": "Oslo", "seats": 20, "stars": 4, '
            '"terrace": true, "wifi": "free"}',
        ),
    ),
    Rule(
        "Lacking words",
        {
            "grounding.checking._lacking_words": lambda draft, *_: np.zeros(
                len(draft.words.words), bool
            )
        },
    ),
    Rule(
        "A contradiction weighs more",
        {"grounding.support._CONTRADICTION_WEIGHT": 0},
        _grounded("The shop opens on Sundays.", "The shop is closed on Sundays."),
    ),
    Rule(
        "Stems",
        {"language.tables.Language.stem": lambda _, word: word.casefold()},
        _grounded("Returning parcels costs nothing.", "A returned parcel is free of cost."),
    ),
]
