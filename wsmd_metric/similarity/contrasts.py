"""The probe's contrasts: model-written templates, each filled in several ways.

A template is an anchor, a rewording that keeps its meaning, and a reordering that does not.
They are part of the method: a change here can change the heads, and so the scores.
"""

from collections.abc import Iterator

_PEOPLE = (
    ("the nurse", "the farmer"), ("Maria", "David"), ("the firm", "the city"),
    ("Omar Haddad", "Laura Finch"), ("the pilot", "the judge"),
)  # fmt: skip
_PLACES = (("Lisbon", "Dakar"), ("the harbour", "the airport"), ("Chile", "Norway"))
_QUALITIES = (("old", "small"), ("red", "wooden"), ("cheap", "famous"), ("wet", "heavy"))
_YEARS = (("1921", "1958"), ("March", "October"), ("2004", "2011"))
_THINGS = (("stress", "pain"), ("inflation", "debt"), ("rust", "heat"), ("fear", "poverty"))

_TEMPLATES = {
    _PEOPLE: (
        "{a} warned {b}.|{b} was warned by {a}.|{b} warned {a}.",
        "{a} hired {b} after the war.|after the war, {a} hired {b}.|{b} hired {a} after the war.",
        "{a} sent {b} a letter.|{a} sent a letter to {b}.|{b} sent {a} a letter.",
        "{a} and {b} paid the tenant.|{b} and {a} paid the tenant.|{a} and the tenant paid {b}.",
        "why did {a} blame {b}?|why was {b} blamed by {a}?|why did {b} blame {a}?",
        "when the talks failed last spring, {a} accused {b} of hiding the report from the court.|"
        "{a} accused {b} of hiding the report from the court when the talks failed last spring.|"
        "when the talks failed last spring, {b} accused {a} of hiding the report from the court.",
    ),
    _PLACES: (
        "the route runs from {a} to {b}.|the route runs to {b} from {a}.|"
        "the route runs from {b} to {a}.",
        "how can I get from {a} to {b}?|how do I travel from {a} to {b}?|"
        "how can I get from {b} to {a}?",
        "she grew up near {a} and later worked as a cook near {b}.|"
        "she was raised near {a}, and later she worked near {b} as a cook.|"
        "she grew up near {b} and later worked as a cook near {a}.",
        "the storm reached {a}, {b} and the islands, but it spared the capital.|"
        "the storm reached the islands, {b} and {a}, but it spared the capital.|"
        "the storm reached the capital, {b} and the islands, but it spared {a}.",
    ),
    _QUALITIES: (
        "the {a} boat lay beside the {b} shed.|beside the {b} shed lay the {a} boat.|"
        "the {b} boat lay beside the {a} shed.",
        "he sold the {a} and {b} table to a young neighbour.|"
        "he sold the {b} and {a} table to a young neighbour.|"
        "he sold the young and {b} table to a {a} neighbour.",
    ),
    _YEARS: (
        "the school was founded in {a} by two sisters and was rebuilt in {b}.|"
        "founded by two sisters in {a}, the school was rebuilt in {b}.|"
        "the school was founded in {b} by two sisters and was rebuilt in {a}.",
        "in {a} the band left its label, and its second album followed in {b}.|"
        "the band quit its label in {a}, and in {b} its second album followed.|"
        "in {b} the band left its label, and its second album followed in {a}.",
    ),
    _THINGS: (
        "{a} often causes {b}.|{b} is often caused by {a}.|{b} often causes {a}.",
        "is {a} worse than {b} for a country?|for a country, is {a} more harmful than {b}?|"
        "is {b} worse than {a} for a country?",
    ),
}


def contrasts() -> Iterator[list[str]]:
    for fillers, templates in _TEMPLATES.items():
        for template in templates:
            for a, b in fillers:
                texts = template.format(a=a, b=b).split("|")
                yield [text[0].upper() + text[1:] for text in texts]
