"""The numbers of a sentence in its normal form, as values with their units."""

import re
import zlib
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

import regex

from .numbers import ENGLISH_SCALES
from .traced import Span
from .units import CURRENCY_NAMES, Unit, unit_at
from .words import NOT_JOINING, NUMBER_OPENS

_NUMBER = regex.compile(
    rf"(?:{NOT_JOINING}(?<outer_sign>-)(?=[$€£]\d))?[$€£]?\K"
    rf"(?<digits>(?:{NOT_JOINING}[-+])?{NUMBER_OPENS}\d+(?:[.,]\d+)*)"
    rf"(?: (?<scale>{'|'.join(ENGLISH_SCALES)})\b)?",
    regex.V1,
)
_MOST_DIGITS = 25
_MOST_ROUNDING = 0.05  # of a value; 5 km is 3 miles, and 1 mile is not 2 km
_CURRENCY_BEFORE = re.compile(r"(?<!\d)([$€£])\Z|\b(USD|EUR|GBP) \Z")


class Value(NamedTuple):
    """What decides whether two quantities are equal. The fields may also be arrays.

    The first three are labels: equal things get equal whole numbers, and 0 stands for none.
    """

    amount: Any  # the number as written, with its sign and its scale
    kind: Any  # what its unit measures
    unit: Any
    converted: Any  # to the base unit of its kind
    rounding: Any  # how far from that it may be, by the digits that it gives


class Quantity(NamedTuple):
    """A number. A version, or one end of a range, is one without a sign or a unit of its own."""

    digits: Span  # with any sign
    scale: Span | None  # a word such as "million"
    unit: Span | None
    value: Value

    @property
    def span(self) -> Span:
        parts = [part for part in (self.digits, self.scale, self.unit) if part]
        return min(parts)[0], max(parts)[1]


def are_equal(first: Value, second: Value) -> Any:
    """Tell whether two values are one, also across units. Without a common kind, amounts decide."""
    as_written = (first.kind != second.kind) | (first.unit == second.unit)
    convertible = (first.kind == second.kind) & (first.unit != second.unit)
    gap = abs(first.converted - second.converted)
    is_near = (gap <= first.rounding) & (gap <= second.rounding)
    return (as_written & (first.amount == second.amount)) | (convertible & is_near)


def label(thing: object) -> int:
    """Return a whole number above 0, which float32 holds exactly and every process agrees on."""
    return zlib.crc32(str(thing).encode()) % 0xFFFFFF + 1


@lru_cache(maxsize=4096)
def quantities_in(sentence: str, lang: str, decimal_mark: str) -> list[Quantity]:
    """Return a sentence's numbers in their order."""
    return [_quantity(found, lang, decimal_mark) for found in _NUMBER.finditer(sentence)]


def _quantity(found: Any, lang: str, decimal_mark: str) -> Quantity:
    spans = found.span("digits"), found.span("scale") if found["scale"] else None
    written = (found["outer_sign"] or "") + found["digits"].removeprefix("+")
    plain = re.fullmatch(rf"-?\d+(?:{re.escape(decimal_mark)}\d*[1-9])?", written)
    if not plain or len(written) > _MOST_DIGITS:  # as in 1.2.0 and 3.10
        return Quantity(*spans, None, Value(label(f"#{written}"), 0, 0, 0.0, 0.0))
    power = ENGLISH_SCALES.get(found["scale"], 0)
    amount = Decimal(written.replace(decimal_mark, ".")).scaleb(power).normalize()
    with_unit = _currency_before(found) or unit_at(found.string, found.end(), lang)
    if with_unit is None:
        return Quantity(*spans, None, Value(label(amount), 0, 0, 0.0, 0.0))
    unit, where = with_unit
    converted, last_digit = unit.in_base_units(float(amount)), 10.0 ** int(amount.as_tuple()[2])
    rounding = unit.in_base_units(float(amount) + last_digit / 2) - converted
    rounding = min(rounding, _MOST_ROUNDING * abs(converted))
    value = Value(label(amount), label(unit.kind), label(unit.name), converted, rounding)
    return Quantity(*spans, where, value)


def _currency_before(found: Any) -> tuple[Unit, Span] | None:
    start = found.start("digits")
    before = _CURRENCY_BEFORE.search(found.string, max(start - 5, 0), start)
    if before is None or before.lastindex is None:
        return None
    return Unit("currency", CURRENCY_NAMES[before[before.lastindex]]), before.span(before.lastindex)
