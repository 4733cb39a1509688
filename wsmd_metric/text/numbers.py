"""One spelling for each number, and the values of words that are numbers."""

import re
from functools import cache

import regex

from .locales import NumberMarks

_LISTING_COMMA = re.compile(r"(?<=[0-9])，(?=[0-9])")
_DASH_AS_SIGN = re.compile(r"−|[‒–](?=\d)")
_LEADING_NUMBER = re.compile(r"([-+]?)(\d+(?:[.,]\d+)*)")
_TRAILING_ZEROS = re.compile(r"([.,]\d*?)0+$")


def with_plain_marks(text: str) -> str:
    """Write each minus sign as a hyphen, and part the numbers that a Chinese comma lists."""
    return _DASH_AS_SIGN.sub("-", _LISTING_COMMA.sub(", ", text))


def without_groups(text: str, group_mark: str) -> str:
    """Write 12,500 and 1,25,000 in digits alone, and those that thin spaces part too."""
    return _grouped_number(group_mark).sub(lambda number: re.sub(r"\D", "", number[0]), text)


def without_trailing_zeros(text: str, marks: NumberMarks) -> str:
    """Write 2.50 as 2.5, and 2.0 as 2. A version's number, as in Python 3.10, stays."""
    if marks.decimal not in text or "0" not in text:
        return text
    return _decimal(marks.decimal).sub(lambda number: _shortest(number[0]), text)


def value_of(word: str) -> str | None:
    """Return the number that a word begins with, in one spelling, if it begins with one."""
    found = _LEADING_NUMBER.match(word)
    return found and found[1].replace("+", "") + (_shortest(found[2]).lstrip("0") or "0")


def _shortest(number: str) -> str:
    return _TRAILING_ZEROS.sub(r"\1", number).rstrip(".,")


@cache
def _grouped_number(mark: str) -> re.Pattern[str]:
    marks = "[\u00a0\u2009\u202f" + (" " if mark.isspace() else mark.replace("’", "'")) + "]"
    groups = rf"(?:(?:{marks}\d\d){{1,2}}{marks}\d{{3}}|(?:{marks}\d{{3}}){{1,8}})"
    return re.compile(rf"[1-9](?<![\d.,].)(?<!\d{marks}.)\d{{0,2}}{groups}(?!{marks}?\d)")


@cache
def _decimal(mark: str) -> regex.Pattern[str]:
    """Three decimals may be another language's group of thousands, so they are left alone."""
    after_a_name = r"(?<!(?:\p{Lu}[\w+#]{0,20}[ -]|[Vv]ersion |\p{Latin}))"
    decimals = r"(?:\d?0|\d{3,}0)"
    return regex.compile(
        rf"(?<![\d.,])(?=\d){after_a_name}\d+{regex.escape(mark)}{decimals}(?![.,]?\d)"
    )
