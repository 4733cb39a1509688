"""Units of measure: their names by Unicode's CLDR, and their sizes by Pint."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from itertools import product
from typing import Any, Literal, NamedTuple

import regex

from ..language.tables import ENGLISH, language_of
from .traced import Span
from .words import UNSPACED

_UNITS = {
    "length": "nanometer micrometer millimeter centimeter meter kilometer inch foot yard mile",
    "area": "square-meter square-kilometer square-foot square-mile hectare acre",
    "mass": "microgram milligram gram kilogram tonne ounce pound",
    "volume": "milliliter liter pint gallon teaspoon tablespoon cup",
    "duration": "millisecond second minute hour day week month year decade century",
    "speed": "kilometer-per-hour mile-per-hour meter-per-second",
    "temperature": "celsius fahrenheit",
    "power": "milliwatt watt kilowatt megawatt gigawatt",
    "energy": "kilojoule kilocalorie kilowatt-hour",
    "frequency": "hertz kilohertz megahertz gigahertz",
    "digital": "kilobit megabit gigabit kilobyte megabyte gigabyte terabyte",
    "concentr": "percent",
}
_SINGLE_LETTERS = set("mglLhW%")  # any other is too often something else
# Symbols that every language shares, and that CLDR lacks. The pound's name is also a mass's.
_SYMBOLS = {
    **dict.fromkeys(("$", "USD"), ("currency", "dollar")),
    **dict.fromkeys(("€", "EUR"), ("currency", "euro")),
    **dict.fromkeys(("£", "GBP"), ("currency", "pound")),
    **{f"{prefix}Wh": ("energy", f"{prefix}Wh") for prefix in ("", "M", "G", "T")},
}
_LONGEST_NAME = 24
_NAME_ENDS = regex.compile(rf"(?<=[{UNSPACED}%$€£])|(?![[\p{{L}}\p{{N}}]--[{UNSPACED}]])", regex.V1)
_AFTER_INCHES = re.compile(r"$|[^\w ]| (?:long|wide|tall|high|thick|deep|of|by|x)\b")


class Unit(NamedTuple):
    kind: str  # what it measures, such as length
    name: str  # CLDR's

    def in_base_units(self, amount: Decimal) -> float:
        """Convert to a unit that all of its kind share. Money only goes from cents to wholes."""
        zero, size = _zero_and_size(self)
        return float(zero + amount * size)


def unit_at(text: str, position: int, lang: str) -> tuple[Unit, Span] | None:
    """Return the unit that follows a number which ends at `position`, and where its name lies."""
    start = position + text.startswith((" ", "-"), position)
    exact, caseless = unit_names(lang)
    for end in range(min(start + _LONGEST_NAME, len(text)), start, -1):
        name = text[start:end]
        unit = exact.get(name) or caseless.get(name.lower())
        is_preposition = name == "in" and not _AFTER_INCHES.match(text, end)
        if unit and _NAME_ENDS.match(text, end) and not is_preposition:
            return unit, (start, end)
    return None


@cache
def unit_names(lang: str) -> tuple[dict[str, Unit], dict[str, Unit]]:
    """Return the units by their exact names, and by the names whose letter case is free."""
    language = language_of(lang)
    exact = {symbol: Unit(*unit) for symbol, unit in _SYMBOLS.items()}
    for name in ("dollar", "euro", "cent"):
        spellings = language.units.get(name) or ENGLISH.units[name]
        exact |= dict.fromkeys(spellings, Unit("currency", name))
    for kind, listed in _UNITS.items():
        for name in listed.split():
            exact |= dict.fromkeys(_spellings(Unit(kind, name), lang), Unit(kind, name))
    exact = {name: unit for name, unit in exact.items() if name not in language.not_units}
    meanings = defaultdict(set)
    for name, unit in exact.items():
        meanings[name.lower()].add(unit)
    unambiguous = (name for name, units in meanings.items() if len(units) == 1)
    free = (name for name in unambiguous if len(name) > 1 and name != "in")
    return exact, {name: min(meanings[name]) for name in free}


def _spellings(unit: Unit, lang: str) -> Iterator[str]:
    from babel import localedata, units

    locales = ["en", "en_GB"] if lang == "en" else [lang] * localedata.exists(lang)
    lengths: tuple[Literal["long", "short"], ...] = ("long", "short")
    for locale, count, length in product(locales, (1, 2, 5), lengths):
        written = units.format_unit(count, f"{unit.kind}-{unit.name}", length, locale=locale)
        name = " ".join(written.removeprefix(str(count)).rstrip(".").split())
        is_distinct = len(name) > 1 or name in _SINGLE_LETTERS or not name.isascii()
        if written.startswith(str(count)) and is_distinct:
            yield name
    yield from language_of(lang).units.get(unit.name, ())


@cache
def _zero_and_size(unit: Unit) -> tuple[Decimal, Decimal]:
    if unit.kind == "currency":
        return Decimal(0), Decimal("0.01" if unit.name == "cent" else 1)
    if unit.name == "decade":  # to Pint, that is a logarithmic unit
        return Decimal(0), 10 * _zero_and_size(Unit(unit.kind, "year"))[1]
    name = unit.name.replace("-per-", " / ").replace("square-", "square ").replace("-", " * ")
    zero, one = (_registry().Quantity(amount, name).to_base_units().magnitude for amount in (0, 1))
    return Decimal(str(zero)), Decimal(str(one - zero))


@cache
def _registry() -> Any:
    import pint  # it takes a third of a second, which a text without units is spared

    return pint.UnitRegistry()
