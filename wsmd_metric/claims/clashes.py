"""What classifiers get wrong in numbers: they convert no units, and overlook units and signs."""

from itertools import product

import regex

from ..language.tables import STOP_WORDS, any_of, language_of
from ..text.numbers import ENGLISH_SCALES
from ..text.quantities import MONEY, PERCENT, Quantity, are_equal, quantities_in
from ..text.traced import Traced

_COUNTED = regex.compile(r"\d[ -]?(\p{L}+)")
_BOUND = regex.compile(r"(?<![\w<>=-])([<>]=?|[≤≥]) ?(?=\d)")
_SHORT_FIELD = regex.compile(r"([^:]{1,60}): \S+(?: \S+){0,2}")


def in_common_units(premise: str, hypothesis: str, lang: str, decimal_mark: str) -> str:
    """Return the hypothesis, with each quantity that the premise has too in the premise's words."""
    known = quantities_in(premise, lang, decimal_mark)
    edits: list[tuple[int, int, str]] = []
    for quantity in quantities_in(hypothesis, lang, decimal_mark):
        equal = [one for one in known if _is_respelled(one, quantity)]
        equal.sort(key=lambda one: one.value.unit != quantity.value.unit)  # "23 °C (73 °F)"
        is_there = any(one.value == quantity.value for one in known if not one.unit)
        if equal and not is_there and (not edits or edits[-1][1] <= quantity.span[0]):
            edits.append((*quantity.span, premise[slice(*equal[0].span)]))
    return Traced.of(hypothesis).edited(edits).text


def with_bounds_in_words(text: str, lang: str) -> str:
    """A classifier cannot tell "< 10" from "> 10"."""
    spelled = language_of(lang).bounds
    return _BOUND.sub(lambda sign: f"{min(spelled[sign[1]])} ", text) if spelled else text


def quantities_clash(first: str, second: str, lang: str, decimal_mark: str) -> bool:
    """Tell whether a number has another unit or scale, or whether a value is all that differs."""
    ours, theirs = (quantities_in(text, lang, decimal_mark) for text in (first, second))
    for one, other in product(_lacking(ours, theirs), _lacking(theirs, ours)):
        kinds = {one.value.kind, other.value.kind}
        are_named = (one.unit and other.unit) or (one.scale and other.scale)
        look_alike = are_named and first[slice(*one.digits)] == second[slice(*other.digits)]
        is_all = _around(first, one) == _around(second, other)
        if look_alike and (len(kinds) == 1 or (is_all and kinds == {MONEY, PERCENT})):
            return True
        if is_all and len(kinds) == 1 and not _may_be_rounded(first, one, other, lang):
            return True
    return _only_a_bound_differs(first, second)


def count_the_same_thing(first: str, second: str) -> bool:
    """Tell whether both sentences have a number before one word, as in "30 days" and "14 days"."""
    counted = [set(_COUNTED.findall(text.lower())) for text in (first, second)]
    return bool(counted[0] & counted[1] - STOP_WORDS - ENGLISH_SCALES.keys())


def fill_the_same_field(first: str, second: str) -> bool:
    """Tell whether both are a short value after one label, as in "to: Lima" and "to: Quito"."""
    ours, theirs = (_SHORT_FIELD.fullmatch(text.casefold()) for text in (first, second))
    return bool(ours and theirs and ours[1] == theirs[1])


def _is_respelled(one: Quantity, other: Quantity) -> bool:
    """Tell whether two quantities are equal, and neither adds a unit to the other's number."""
    if one.if_scaled or other.if_scaled:
        as_scaled = one.if_scaled or one.value, other.if_scaled or other.value
        if not (as_scaled[0].kind or as_scaled[1].kind) and are_equal(*as_scaled):
            return True
    are_measured = one.value.kind and other.value.kind
    is_converted = are_measured or one.value.amount != other.value.amount
    return bool(is_converted and are_equal(one.value, other.value))


def _lacking(ours: list[Quantity], theirs: list[Quantity]) -> list[Quantity]:
    """Return those of `ours` that are certain, and have no equal among `theirs`."""
    return [
        one
        for one in ours
        if one.is_certain and not any(are_equal(one.value, other.value) for other in theirs)
    ]


def _around(text: str, quantity: Quantity) -> tuple[str, str]:
    return text[: quantity.span[0]], text[quantity.span[1] :]


def _may_be_rounded(text: str, one: Quantity, other: Quantity, lang: str) -> bool:
    """So may "about 300" for 310, 3.14 for 3.1416, "3 months" for "90 days", and $10 for €9."""
    ours, theirs, before = one.value, other.value, _around(text, one)[0]
    if regex.search(rf"\b{any_of(language_of(lang).rough)} $", before, regex.IGNORECASE):
        return True
    if ours.kind == MONEY:
        return ours.unit != theirs.unit or bool(one.scale or other.scale)
    is_whole = not (ours.converted % 1 or theirs.converted % 1 or one.scale or other.scale)
    if ours.unit == theirs.unit and is_whole:
        return False
    return abs(ours.converted - theirs.converted) < max(ours.rounding, theirs.rounding)


def _only_a_bound_differs(first: str, second: str) -> bool:
    """As "x < 10" and "x <= 10" do."""
    ours, theirs = (text.replace("≤", "<=").replace("≥", ">=") for text in (first, second))
    return _BOUND.findall(ours) != _BOUND.findall(theirs) and (
        _BOUND.sub("<", ours) == _BOUND.sub("<", theirs)
    )
