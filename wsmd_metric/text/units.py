"""Numbers with units of measure, by the names that Unicode's CLDR gives the units."""

from collections import defaultdict
from functools import cache
from itertools import product

import regex

from .stop_words import STOP_WORDS

_UNITS = {
    "length": "millimeter centimeter meter kilometer inch foot yard mile",
    "mass": "microgram milligram gram kilogram ounce pound",
    "volume": "milliliter liter pint gallon",
}
_QUANTITY = regex.compile(r"(\d+(?:[.,]\d+)?)[ -]?(\p{L}+)")


def units_differ(first: str, second: str, lang: str) -> bool:
    """Tell whether two texts have one number in different units, as `strict-2` does."""
    ours = _quantities(first, lang)
    theirs = _quantities(second, lang) if ours else {}
    return any(ours[key].isdisjoint(theirs[key]) for key in ours.keys() & theirs.keys())


def _quantities(text: str, lang: str) -> dict[tuple[str, str], set[str]]:
    found = defaultdict(set)
    for number, word in _QUANTITY.findall(text.lower()):
        if word in unit_names(lang):
            kind, unit = unit_names(lang)[word]
            found[number, kind].add(unit)
    return found


@cache
def unit_names(lang: str) -> dict[str, tuple[str, str]]:
    """Return the kind and the unit for each name, in small letters."""
    from babel import localedata, units

    locales = ["en", "en_GB"] if lang == "en" else [lang] * localedata.exists(lang)
    names = {}
    for kind, listed in _UNITS.items():
        for unit, locale, count in product(listed.split(), locales, (1, 2, 5)):
            written = (
                units.format_unit(count, f"{kind}-{unit}", length, locale=locale)
                for length in ("long", "short")
            )
            for _, name in filter(None, map(_groups, written)):
                names[name] = kind, unit
    return {name: unit for name, unit in names.items() if name not in STOP_WORDS}


def _groups(written: str) -> tuple[str, ...] | None:
    """Split a quantity into its number and its name, if that name is one word."""
    found = _QUANTITY.fullmatch(" ".join(written.lower().rstrip(".").split()))
    return found.groups() if found else None
