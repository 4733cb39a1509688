"""The numbers of a sentence in its normal form, as values with their units."""

import re
import zlib
from collections.abc import Iterator
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any, NamedTuple

import regex

from ..language.tables import any_of, language_of
from .numbers import ENGLISH_SCALES, SCALE_LETTERS
from .traced import Span
from .units import Unit, unit_at, unit_names
from .words import NOT_JOINING, NUMBER_OPENS

_MOST_DIGITS = 25
_MOST_ROUNDING = 0.05  # of a value; 5 km is 3 miles, and 1 mile is not 2 km
_CURRENCY_BEFORE = re.compile(r"(?<!\d)([$€£])\Z|\b(USD|EUR|GBP) \Z")
_LETTER_AFTER = re.compile(rf" ?([{''.join(SCALE_LETTERS)}])\b")
_MINUTES_OF_HALF_A_DAY = 720


def label(thing: object) -> int:
    """Return a whole number above 0, which float32 holds exactly and every process agrees on."""
    return zlib.crc32(str(thing).encode()) % 0xFFFFFF + 1


MONEY, PERCENT, _TIME_OF_DAY = map(label, ("currency", "concentr", "time of day"))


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
    is_certain: bool = True  # "3.10" may be a version, and "negative 3" may be -3
    if_scaled: Value | None = None  # what "5m" or "50k" is, if its letter is a scale

    @property
    def span(self) -> Span:
        parts = [part for part in (self.digits, self.scale, self.unit) if part]
        return min(parts)[0], max(parts)[1]


def are_equal(first: Value, second: Value) -> Any:
    """Tell whether two values are one, also across units. Without a unit, amounts decide."""
    lacks_a_unit = (first.kind == 0) | (second.kind == 0)
    as_written = (lacks_a_unit | (first.unit == second.unit)) & (first.amount == second.amount)
    gap = abs(first.converted - second.converted)
    is_near = (gap <= first.rounding) & (gap <= second.rounding)
    # Whole currencies have no rounding, and no rate of exchange.
    convertible = (first.unit != second.unit) & (first.rounding + second.rounding > 0)
    is_a_share = (first.kind + second.kind == PERCENT) & lacks_a_unit & (gap == 0)
    return as_written | ((first.kind == second.kind) & convertible & is_near) | is_a_share


@lru_cache(maxsize=4096)
def quantities_in(sentence: str, lang: str, decimal_mark: str) -> list[Quantity]:
    """Return a sentence's numbers in their order."""
    found = (
        _time_of_day(one) if one["hour"] else _quantity(one, lang, decimal_mark)
        for one in _number(lang).finditer(sentence)
    )
    return list(_with_parts_added(found, sentence, lang))


@cache
def _number(lang: str) -> regex.Pattern[str]:
    words = language_of(lang)
    half_of_the_day = rf"(?<am>{any_of(words.before_noon)})|(?<pm>{any_of(words.after_noon)})"
    named = rf" ?(?<named>(?i:{half_of_the_day}|{any_of(words.o_clock)})\b(?:(?<=\. ?m)\.(?!$))?)"
    hour, minute = r"(?<hour>[01]?\d|2[0-3])", r"(?<minute>[0-5]\d)"
    return regex.compile(
        rf"{NUMBER_OPENS}(?<!\d:)(?:(?<digits>{hour}(?:[:.]{minute})?){named}"
        rf"|(?<digits>{hour}:{minute})(?![.,:]?\d))"
        rf"|(?:{NOT_JOINING}(?<outer_sign>-)(?=[$€£]\d))?[$€£]?\K"
        rf"(?<digits>(?:{NOT_JOINING}[-+])?{NUMBER_OPENS}\d+(?:[.,]\d+)*)"
        rf"(?: (?<scale>{'|'.join(ENGLISH_SCALES)})\b)?",
        regex.V1,
    )


def _time_of_day(found: Any) -> Quantity:
    """Its amount is the time as written, so that "5" and "5:00" agree with "5 pm"."""
    hour, minute = int(found["hour"]), int(found["minute"] or 0)
    amount = label(f"{hour}:{minute}" if minute else Decimal(hour).normalize())
    spans = found.span("digits"), None, found.span("named") if found["named"] else None
    half = "am" if found["am"] else "pm" if found["pm"] else ""
    if not (half or hour > 12 or found["hour"].startswith("0")):  # "5:30" comes twice a day
        return Quantity(*spans, Value(amount, 0, 0, 0.0, 0.0))
    minutes = 60 * hour + minute
    if half:
        minutes = minutes % _MINUTES_OF_HALF_A_DAY + _MINUTES_OF_HALF_A_DAY * (half == "pm")
    return Quantity(*spans, Value(amount, _TIME_OF_DAY, label(half), minutes, 0.5))


def _quantity(found: Any, lang: str, decimal_mark: str) -> Quantity:
    text, start = found.string, found.start("digits")
    spans = found.span("digits"), found.span("scale") if found["scale"] else None
    written = (found["outer_sign"] or "") + found["digits"].removeprefix("+")
    plain = re.fullmatch(rf"-?\d+({re.escape(decimal_mark)}\d+)?", written)
    if not plain or len(written) > _MOST_DIGITS:  # as in 1.2.0
        return Quantity(*spans, None, Value(label(f"#{written}"), 0, 0, 0.0, 0.0))
    amount = Decimal(written.replace(decimal_mark, "."))
    amount = amount.scaleb(ENGLISH_SCALES.get(found["scale"], 0)).normalize()
    unit, where = _currency_before(found, lang) or unit_at(text, found.end(), lang) or (None, None)
    quantity = Quantity(*spans, where, _value(amount, unit))

    before = (text[max(start - 20, 0) : start].lower().split() or [""])[-1]
    language = language_of(lang)
    may_be_a_version = not unit and plain[1] and written[-1] == "0" and language.has_content(before)
    if before in language.signs or may_be_a_version:
        return quantity._replace(is_certain=False)
    if letter := _LETTER_AFTER.match(text, found.end()):
        scaled = _value(amount.scaleb(SCALE_LETTERS[letter[1]]).normalize(), None)
        return Quantity(
            *spans, letter.span(1), quantity.value, bool(unit), scaled if amount >= 1 else None
        )
    return quantity


def _value(amount: Decimal, unit: Unit | None) -> Value:
    half_a_digit = Decimal(5).scaleb(int(amount.as_tuple().exponent) - 1)
    rounding = min(half_a_digit, abs(amount) * Decimal(str(_MOST_ROUNDING)))
    if unit is None:
        return Value(label(amount), 0, 0, float(amount), float(rounding))
    if unit.kind == "temperature":  # 100 °F is no round number
        rounding = min(half_a_digit, Decimal("0.5"))
    elif unit.kind == "digital":  # a kilobyte has 1,000 bytes or 1,024
        rounding = abs(amount) * Decimal(str(_MOST_ROUNDING))
    elif unit.kind == "currency" and unit.name != "cent":
        rounding = Decimal(0)
    converted = unit.in_base_units(amount)
    spread = unit.in_base_units(amount + rounding) - converted
    return Value(label(amount), label(unit.kind), label(unit.name), converted, spread)


def _currency_before(found: Any, lang: str) -> tuple[Unit, Span] | None:
    start = found.start("digits")
    before = _CURRENCY_BEFORE.search(found.string, max(start - 5, 0), start)
    if before is None or before.lastindex is None:
        return None
    return unit_names(lang)[0][before[before.lastindex]], before.span(before.lastindex)


def _with_parts_added(found: Iterator[Quantity], sentence: str, lang: str) -> Iterator[Quantity]:
    """Read "1 hour 30 minutes" as one value."""
    joints = {" ", *(f" {word} " for word in language_of(lang).joining)}
    opening_a_range = language_of(lang).between
    last = next(found, None)
    for one in found:
        assert last
        (start, end), whole, part = last.span, last.value, one.value
        is_part = whole.kind == part.kind and whole.kind not in (0, _TIME_OF_DAY, PERCENT)
        is_part = is_part and whole.unit != part.unit and 0 < part.converted < whole.converted
        before = sentence[max(start - 20, 0) : start].lower().split()[-1:]
        if is_part and sentence[end : one.span[0]] in joints and opening_a_range.isdisjoint(before):
            total = whole.converted + part.converted
            value = Value(
                label(total), part.kind, label((whole.unit, part.unit)), total, part.rounding
            )
            last = Quantity((start, one.digits[1]), None, one.unit, value)
        else:
            yield last
            last = one
    if last:
        yield last
