"""The marks with which a language, or one of its regions, writes numbers."""

from decimal import Decimal
from functools import cache
from typing import NamedTuple


class NumberMarks(NamedTuple):
    group: str
    decimal: str


@cache
def number_marks(lang: str, region: str | None = None) -> NumberMarks:
    """Return Unicode CLDR's marks, or the English ones for a language that it lacks."""
    from babel import localedata, numbers

    for locale in (f"{lang}_{region}", lang):
        if localedata.exists(locale):
            return NumberMarks(numbers.get_group_symbol(locale), numbers.get_decimal_symbol(locale))
    return NumberMarks(",", ".")


def in_digits(value: Decimal, marks: NumberMarks) -> str:
    """Write a value without groups, and without zeros after its last decimal."""
    return f"{value.normalize():f}".replace(".", marks.decimal)
