"""Numbers with units of measure, by the names that Unicode's CLDR gives the units."""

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
