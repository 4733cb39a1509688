"""One spelling for each number: "2,400 million" and "$2.4B" both have "2.4 billion"."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import Any

import regex
from babel import Locale, localedata

from ..language.frequency import frequency_list
from ..language.locales import NumberMarks, in_digits
from ..language.tables import STOP_WORDS
from .number_words import number_words_in_digits
from .traced import Edit, Traced
from .units import CURRENCY_NAMES, unit_at
from .words import NUMBER_OPENS, UNSPACED

ENGLISH_SCALES = {"trillion": 12, "billion": 9, "million": 6}  # powers of ten
_MORE_ENGLISH_SCALES = {"hundred": 2, "thousand": 3, "mn": 6, "bn": 9, "tn": 12}
_SCALE_LETTERS = {"k": 3, "m": 6, "b": 9, "t": 12}
_PENSION_PLAN = "401k"
_MOST_DIGITS_BEFORE_A_SCALE = 6

_ANY_NUMERAL = re.compile(r"[\d¼-¾⅛-⅞]")
_FRACTION = regex.compile(r"(?<![\w/.,])(?:(\d{1,3}) )?([1357])/([248])(?![\w/]|[.,]\d)")
_FRACTION_SIGN = regex.compile(r"(?<![\d.,])(?:(\d{1,3}) ?)?([¼½¾⅛⅜⅝⅞])")
_LEADING_NUMBER = re.compile(r"([-+]?)(\d+(?:[.,]\d+)*)")
_WORD_BEFORE = regex.compile(r"(?r)(\p{L}[\w+#]{0,20}\.?|§)[ -]?\Z")
_TIME_OF_DAY = re.compile(r" ?[ap]\.?m\b", re.IGNORECASE)
_PARTS_OF_A_WORK = re.compile(
    r"§|(version|release|section|sec|chapter|figure|fig|table|article|clause|rule|paragraph"
    r"|equation|exercise|theorem|item|step|v)s?\.?",
    re.IGNORECASE,
)
_COMMON_WORD = 1e-4  # its frequency


def without_groups(text: Traced, group_mark: str) -> Traced:
    """Write 12,500 and 1,25,000 in digits alone, and those that thin spaces part too."""
    return text.sub(_grouped_number(group_mark), lambda number: re.sub(r"\D", "", number[0]))


def with_plain_numbers(sentence: Traced, lang: str, marks: NumberMarks) -> Traced:
    """Respell a sentence's numbers, whose digits are not grouped any more."""
    sentence = sentence.edited(number_words_in_digits(sentence.text, lang, marks, scales_of(lang)))
    if not _ANY_NUMERAL.search(sentence.text):
        return sentence
    for pattern in (_FRACTION, _FRACTION_SIGN):
        sentence = sentence.sub(pattern, lambda found: _as_decimal(found, marks))
    numbers = _number(lang, marks.decimal).finditer(sentence.text)
    return sentence.edited(edit for found in numbers for edit in _edits_of(found, lang, marks))


def value_of(word: str) -> str | None:
    """Return the number that a word in its normal form begins with, if it begins with one."""
    found = _LEADING_NUMBER.match(word)
    return found and found[1].replace("+", "") + (found[2].lstrip("0") or "0")


@cache
def scales_of(lang: str) -> dict[str, int]:
    """Return the power of ten of each word such as "million", in small letters, from CLDR."""
    if lang == "en":
        return ENGLISH_SCALES | _MORE_ENGLISH_SCALES
    scales: dict[str, int] = {}
    formats = Locale(lang).compact_decimal_formats if localedata.exists(lang) else {}
    for by_plural in formats.values():
        for by_size in by_plural.values():
            for size, pattern in by_size.items():
                found = regex.fullmatch(r"0\s?([\p{L}\p{M}]+)('\.')?", pattern.pattern)
                if found and not regex.fullmatch(r"\p{Latin}", found[1]):
                    spellings = found[1].lower(), found[1].lower() + "." * bool(found[2])
                    scales |= dict.fromkeys(spellings, len(size) - 1)
    return scales


def _edits_of(found: Any, lang: str, marks: NumberMarks) -> Iterator[Edit]:
    """Respell one number with its scale, and part it from a unit that is written against it."""
    text, digits, end = found.string, found["digits"], found.end("digits")
    power = scales_of(lang).get((found["scale"] or "").lower(), 0)
    if not power and lang == "en" and found["letter"]:
        power = _power_of_letter(found)
    has_unit = not power and unit_at(text, end, lang) is not None
    if power or has_unit or not _is_a_label(found, lang):
        value = Decimal(digits.replace(marks.decimal, ".")).scaleb(power)
        number, scale = _spelled(value, lang, marks)
        if power and text[end : found.end()] == scale:
            yield found.start(), end, number
        else:
            yield found.start(), found.end() if power else end, number + scale
    if has_unit and text[end].isascii() and text[end].isalpha():
        yield end, end, " "


def _power_of_letter(found: Any) -> int:
    """A letter is a scale in "$2B" and "5k", and none in "seat 12B" and "5m high"."""
    text, letter = found.string, found["letter"]
    has_currency = regex.match(r"\p{Sc}", text[max(found.start() - 1, 0) : found.start()])
    is_no_unit = letter.isupper() and not found["digits"].isdigit()
    is_scale = has_currency or is_no_unit or letter == "k"
    if found[0].lower() == _PENSION_PLAN and not has_currency:
        return 0
    return _SCALE_LETTERS[letter.lower()] if is_scale else 0


def _is_a_label(found: Any, lang: str) -> bool:
    """Tell whether every digit counts, as in "007", "section 3.10" and "Python 3.10"."""
    text, digits, start = found.string, found["digits"], found.start()
    if digits.isdigit():
        return digits.startswith("0")
    before = _WORD_BEFORE.search(text, max(start - 24, 0), start)
    if before is None or _PARTS_OF_A_WORK.fullmatch(before[1]):
        return bool(before or _TIME_OF_DAY.match(text, found.end("digits")))
    word = before[1]
    is_ordinary = word.lower() in STOP_WORDS or word.endswith("ly") or lang == "de"
    if before.start() == 0 and frequency_list(lang).get(word.lower(), 0) > _COMMON_WORD:
        is_ordinary = True  # its capital only opens the sentence
    is_name = word[0].isupper() and not is_ordinary and word not in CURRENCY_NAMES
    return is_name or bool(_TIME_OF_DAY.match(text, found.end("digits")))


def _spelled(value: Decimal, lang: str, marks: NumberMarks) -> tuple[str, str]:
    """Return a value's digits, and any English scale, which models read better than zeros."""
    is_round = len(value.normalize().as_tuple().digits) <= _MOST_DIGITS_BEFORE_A_SCALE
    for name, power in ENGLISH_SCALES.items() if lang == "en" and is_round else ():
        if 1 <= value.scaleb(-power) < 1000:
            return in_digits(value.scaleb(-power), marks), f" {name}"
    return in_digits(value, marks), ""


def _as_decimal(found: Any, marks: NumberMarks) -> str:
    whole, *parts = found.groups("0")
    share = int(parts[0]) / int(parts[1]) if len(parts) > 1 else unicodedata.numeric(parts[0])
    return in_digits(Decimal(int(whole) + share), marks) if share < 1 else found[0]


@cache
def _number(lang: str, decimal_mark: str) -> regex.Pattern[str]:
    """A longer run of digits is an identifier, and stays as it is."""
    mark, word_ends = regex.escape(decimal_mark), rf"(?![[\p{{L}}\p{{N}}]--[{UNSPACED}]])"
    return regex.compile(
        rf"{NUMBER_OPENS}(?<digits>\d{{1,15}}(?:{mark}\d{{1,12}})?)(?![.,]?\d)"
        rf"(?:[ -]?(?<scale>(?i:\L<scales>)){word_ends}|(?<letter>[kKmMbBT]){word_ends})?",
        regex.V1,
        scales=list(scales_of(lang)),
    )


@cache
def _grouped_number(mark: str) -> re.Pattern[str]:
    marks = "[\u00a0\u2009\u202f" + (" " if mark.isspace() else mark.replace("’", "'")) + "]"
    groups = rf"(?:(?:{marks}\d\d){{1,2}}{marks}\d{{3}}|(?:{marks}\d{{3}}){{1,8}})"
    return re.compile(rf"[1-9](?<![\d.,].)(?<!\d{marks}.)\d{{0,2}}{groups}(?!{marks}?\d)")
