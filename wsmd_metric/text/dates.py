"""One spelling for each date whose reading is certain. "05/07/2023" stays as it is."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import cache
from typing import Any

import regex
from babel import Locale, dates, localedata

from ..language.tables import any_of, language_of
from .traced import Edit

_YEAR = r"(?<year>[12]\d{3})"
_ANY_YEAR = regex.compile(_YEAR)


def plain_dates(sentence: str, lang: str) -> Iterator[Edit]:
    """Yield the edits that write each date with a day, a month and a year as "5 July 2023"."""
    if not (_ANY_YEAR.search(sentence) and localedata.exists(lang)):
        return
    # With the day first, a range such as "3 to 5 July 2023" stays whole.
    locale = "en_GB" if lang == "en" else lang
    for found in _date(lang).finditer(sentence):
        with suppress(ValueError):  # no such day
            spelled = dates.format_date(_date_of(found, lang), "long", locale)
            # A word for "year" after the date is left to the text.
            yield *found.span(), regex.sub(r"(?<=\d{4})\D+$", "", " ".join(spelled.split()))


def _date_of(found: Any, lang: str) -> date:
    month, day = found["month"].lower(), int(found["day"])
    number = int(month) if month.isdigit() else _months(lang)[month]
    if found["slash"] and day != number and max(day, number) <= 12:
        raise ValueError("Either number may be the month.")
    if found["slash"] and number > 12:
        day, number = number, day
    return date(int(found["year"]), number, day)


@cache
def _months(lang: str) -> dict[str, int]:
    by_width = Locale(lang).months["format"]
    names = (item for width in ("wide", "abbreviated") for item in by_width[width].items())
    return {name.lower().rstrip("."): number for number, name in names if name[0].isalpha()}


@cache
def _date(lang: str) -> regex.Pattern[str]:
    filler = rf"(?: ?{any_of(language_of(lang).in_dates)}){{0,2}}"
    day, month = rf"(?<day>\d\d?)\.?{filler}", rf"(?<month>{any_of(_months(lang))})\.?{filler}"
    forms = (
        rf"{_YEAR}-(?<month>\d\d)-(?<day>\d\d)",
        rf"{day} {month},? {_YEAR}",
        rf"{month} {day},? {_YEAR}",
        rf"(?<day>\d\d?)(?<slash>/)(?<month>\d\d?)/{_YEAR}",
    )
    return regex.compile(rf"(?<![\w./=-])(?:{'|'.join(forms)})(?![\w/-]|[.,]\d)", regex.IGNORECASE)
