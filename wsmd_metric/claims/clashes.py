"""What classifiers get wrong in numbers: they convert no units, and overlook units and signs."""

from itertools import product

import regex

from ..language.tables import STOP_WORDS, any_of, language_of
from ..text.numbers import ENGLISH_SCALES
from ..text.quantities import Quantity, are_equal, quantities_in
from ..text.traced import Traced

_COUNTED = regex.compile(r"\d[ -]?(\p{L}+)")
_SHORT_FIELD = regex.compile(r"([^:]{1,60}): \S+(?: \S+){0,2}")


def in_common_units(premise: str, hypothesis: str, lang: str, decimal_mark: str) -> str:
    """Return the hypothesis, with each quantity that the premise has too in the premise's words."""
    known = [one for one in quantities_in(premise, lang, decimal_mark) if one.unit]
    edits: list[tuple[int, int, str]] = []
    for quantity in quantities_in(hypothesis, lang, decimal_mark):
        of_its_kind = [one for one in known if one.value.kind == quantity.value.kind]
        of_its_kind.sort(key=lambda one: one.value.unit != quantity.value.unit)  # "23 °C (73 °F)"
        equal = next((one for one in of_its_kind if are_equal(one.value, quantity.value)), None)
        if equal and (not edits or edits[-1][1] <= quantity.span[0]):
            edits.append((*quantity.span, premise[slice(*equal.span)]))
    return Traced.of(hypothesis).edited(edits).text


def quantities_clash(first: str, second: str, lang: str, decimal_mark: str) -> bool:
    """Tell whether a number has another unit or scale, or is all that differs."""
    ours, theirs = (quantities_in(text, lang, decimal_mark) for text in (first, second))
    look_alikes = any(
        first[slice(*one.digits)] == second[slice(*other.digits)]
        and one.value.kind == other.value.kind
        and ((one.unit and other.unit) or (one.scale and other.scale))
        for one, other in product(_lacking(ours, theirs), _lacking(theirs, ours))
    )
    return look_alikes or _only_a_number_differs(first, second, ours, theirs, lang)


def count_the_same_thing(first: str, second: str) -> bool:
    """Tell whether both sentences have a number before one word, as in "30 days" and "14 days"."""
    counted = [set(_COUNTED.findall(text.lower())) for text in (first, second)]
    return bool(counted[0] & counted[1] - STOP_WORDS - ENGLISH_SCALES.keys())


def fill_the_same_field(first: str, second: str) -> bool:
    """Tell whether both are a short value after one label, as in "to: Lima" and "to: Quito"."""
    ours, theirs = (_SHORT_FIELD.fullmatch(text.casefold()) for text in (first, second))
    return bool(ours and theirs and ours[1] == theirs[1])


def _only_a_number_differs(
    first: str, second: str, ours: list[Quantity], theirs: list[Quantity], lang: str
) -> bool:
    """A number that is given as rough does not count, and nor do more decimals."""
    rough = rf"\b{any_of(language_of(lang).rough)} \W?$"
    for one, other in zip(ours, theirs, strict=False):
        (start, end), (other_start, other_end) = one.digits, other.digits
        if (first[:start], first[end:]) == (second[:other_start], second[other_end:]):
            shorter, longer = sorted((first[start:end], second[other_start:other_end]), key=len)
            is_cut_short = not shorter.lstrip("+-").isdigit() and longer.startswith(shorter)
            is_rough = is_cut_short or regex.search(rough, first[:start], regex.IGNORECASE)
            return not (is_rough or are_equal(one.value, other.value))
    return False


def _lacking(ours: list[Quantity], theirs: list[Quantity]) -> list[Quantity]:
    """Return those of `ours` that have no equal, of the same kind, among `theirs`."""
    return [
        one
        for one in ours
        if not any(
            one.value.kind == other.value.kind and are_equal(one.value, other.value)
            for other in theirs
        )
    ]
