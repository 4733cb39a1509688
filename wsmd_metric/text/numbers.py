"""One spelling for each number: "2,400 million" and "$2.4B" both have "2.4 billion"."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import Any

import regex
from babel import Locale, localedata

from ..language.locales import NumberMarks, in_digits
from ..language.tables import language_of
from .dates import plain_dates
from .number_words import halves_in_digits, number_words_in_digits
from .traced import Edit, Traced
from .units import unit_at
from .words import NUMBER_OPENS, UNSPACED

ENGLISH_SCALES = {"trillion": 12, "billion": 9, "million": 6}  # powers of ten
_MORE_ENGLISH_SCALES = {"hundred": 2, "thousand": 3, "mn": 6, "bn": 9, "tn": 12}
SCALE_LETTERS = {"k": 3, "K": 3, "m": 6, "M": 6, "b": 9, "B": 9, "T": 12}
_MOST_DIGITS_BEFORE_A_SCALE = 6

_ANY_NUMERAL = re.compile(r"[\d¼-¾⅛-⅞]")
_FRACTION = regex.compile(r"(?<![\w/.,])(?:(\d{1,3}) )?([1357])/([248])(?![\w/]|[.,]\d)")
_FRACTION_SIGN = regex.compile(r"(?<![\d.,])(?:(\d{1,3}) ?)?([¼½¾⅛⅜⅝⅞])")
_BARE_DECIMAL = regex.compile(r"(?<=^|[\s(=$€£]|\s-)\.(?=\d+(?![.,]?\d))")
_LEADING_NUMBER = re.compile(r"([-+]?)(\d+(?:[.,]\d+)*)")


def without_groups(text: Traced, group_mark: str) -> Traced:
    """Write 12,500 and 1,25,000 in digits alone, and those that thin spaces part too."""
    return text.sub(_grouped_number(group_mark), lambda number: re.sub(r"\D", "", number[0]))


def with_leading_zeros(text: Traced, marks: NumberMarks) -> Traced:
    """Write ".5" as "0.5", before its point can be taken for a full stop."""
    return text.sub(_BARE_DECIMAL, "0.") if marks.decimal == "." else text


def with_plain_numbers(sentence: Traced, lang: str, marks: NumberMarks) -> Traced:
    """Respell a sentence's numbers, whose digits are not grouped any more."""
    sentence = sentence.edited(number_words_in_digits(sentence.text, lang, marks, scales_of(lang)))
    if any(half.split()[-1] in sentence.text for half in language_of(lang).and_a_half):
        sentence = sentence.edited(halves_in_digits(sentence.text, lang, marks))
    if not _ANY_NUMERAL.search(sentence.text):
        return sentence
    sentence = sentence.edited(plain_dates(sentence.text, lang))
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
    text, end, parts = found.string, found.end("digits"), found.captures("digits")
    amounts = [Decimal(part.replace(marks.decimal, ".")) for part in parts]
    has_currency = regex.match(r"\p{Sc}", text[max(found.start() - 1, 0) : found.start()])
    powers = [_power_of(words, lang) for words in found.captures("scale")]
    if found["letter"] and has_currency and lang == "en":  # elsewhere "5M" may be a molarity
        powers = [SCALE_LETTERS[found["letter"]]]
    if powers:
        value = sum(map(Decimal.scaleb, amounts, powers), Decimal())
        number, scale = _spelled(value, lang, marks)
        is_kept = len(parts) == 1 and text[end : found.end()] == scale
        yield found.start(), end if is_kept else found.end(), number + scale * (not is_kept)
        return
    has_unit = unit_at(text, end, lang) is not None
    if not _every_digit_counts(parts[0], bool(has_unit or has_currency)):
        yield found.start(), end, "".join(_spelled(amounts[0], lang, marks))
    is_measured = has_unit or (found["letter"] and not parts[0].isdigit())
    if is_measured and text[end].isascii() and text[end].isalpha():
        yield end, end, " "


def _power_of(words: str, lang: str) -> int:
    """Spanish has two words in "2 mil millones"."""
    return sum(scales_of(lang)[word] for word in regex.findall(r"[^ -]+", words.lower()))


def _every_digit_counts(digits: str, is_measured: bool) -> bool:
    """So it may in "007" and "3.10", but not in "3.10 kg", "0.50" and "42.0"."""
    if digits.isdigit():
        return digits.startswith("0")
    return not (is_measured or regex.search(r"^0\D|\D0$", digits))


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
    """A longer run of digits is an identifier, and stays. "1亿2000万" is one number."""
    mark, word_ends = regex.escape(decimal_mark), rf"(?![[\p{{L}}\p{{N}}]--[{UNSPACED}]])"
    digits = rf"(?<digits>\d{{1,15}}(?:{mark}\d{{1,12}})?)(?![.,]?\d)"
    scale = r"(?i:\L<scales>)"
    return regex.compile(
        rf"{NUMBER_OPENS}(?:{digits}(?<scale>(?=[{UNSPACED}]){scale})){{0,2}}{digits}"
        rf"(?<scale>[ -]?{scale}(?: {scale})?){word_ends}"
        rf"|{NUMBER_OPENS}{digits}(?:(?<letter>[{''.join(SCALE_LETTERS)}]){word_ends})?",
        regex.V1,
        scales=list(scales_of(lang)),
    )


@cache
def _grouped_number(mark: str) -> re.Pattern[str]:
    marks = "[\u00a0\u2009\u202f" + (" " if mark.isspace() else mark.replace("’", "'")) + "]"
    groups = rf"(?:(?:{marks}\d\d){{1,2}}{marks}\d{{3}}|(?:{marks}\d{{3}}){{1,8}})"
    return re.compile(rf"[1-9](?<![\d.,].)(?<!\d{marks}.)\d{{0,2}}{groups}(?!{marks}?\d)")
