"""One form for texts that differ only in how they were typed."""

import re
import unicodedata
from functools import cache

import regex

_PLAIN: dict[int, str | None] = {
    # Ligatures and full-width ASCII. Full NFKC would also turn x² into x2.
    **{
        code: unicodedata.normalize("NFKC", chr(code))
        for code in (*range(0xFB00, 0xFB07), *range(0xFF01, 0xFF5F))
    },
    **dict.fromkeys(map(ord, "‘’‚‛"), "'"),
    **dict.fromkeys(map(ord, "“”„‟"), '"'),
    **dict.fromkeys(map(ord, "\u2010\u2011"), "-"),
    **dict.fromkeys(map(ord, "\0\u00ad\u200b\u200e\u200f\u2060\ufe0f\ufeff")),
    ord("…"): "...",
}
# Sorting marks takes quadratic time, so a joiner ends each run of 30 (Unicode's stream-safe form).
_MANY_MARKS = regex.compile(r"\p{M}{30}(?=\p{M})")
_OTHER_DIGIT = re.compile(r"(?![0-9])\d")
_CJK = r"\p{Han}\p{Hiragana}\p{Katakana}ー。、「」『』《》"
_SPACE_BY_CJK = regex.compile(rf"(?<=[{_CJK}]) | (?=[{_CJK}])")
_SPACE_WITHIN_CJK = regex.compile(rf"(?<=[{_CJK}]) (?=[{_CJK}\P{{L}}])|(?<=\P{{L}}) (?=[{_CJK}])")
# Six capitals with no small letter among them: shorter runs are mostly abbreviations.
_CAPITALS = regex.compile(r"\b\p{Lu}(?:[^\p{Ll}\p{Lu}\p{Lo}]{0,8}\p{Lu}|ß){5,}\b")
# Quick signs that the slower patterns could match.
_THREE_DIGITS, _TWO_CAPITALS = re.compile("[0-9]{3}"), re.compile("[A-Z][^a-z]{0,8}[A-Z]")


def plain_characters(text: str) -> str:
    if text.isascii():
        return text.replace("\0", "")
    return unicodedata.normalize("NFC", _MANY_MARKS.sub("\\g<0>\u034f", text.translate(_PLAIN)))


def normalise(text: str) -> str:
    return " ".join(plain_characters(text).split())


def plain_spelling(text: str, lang: str) -> str:
    """One spelling of numbers, spaces and capitals, for a text of `plain_characters`."""
    if not text.isascii():
        text = _OTHER_DIGIT.sub(lambda digit: str(int(digit[0])), text)
    if _THREE_DIGITS.search(text):
        text = _grouped_number(lang).sub(lambda number: re.sub(r"\D", "", number[0]), text)
    text = " ".join(text.split())
    if not text.isascii():
        text = (_SPACE_BY_CJK if lang in ("zh", "ja") else _SPACE_WITHIN_CJK).sub("", text)
    if text.isascii() and not _TWO_CAPITALS.search(text):
        return text
    return _CAPITALS.sub(lambda run: run[0].replace("İ", "i").lower(), text)


@cache
def _grouped_number(lang: str) -> re.Pattern[str]:
    """Digits in the language's own groups, such as 12,500 or 1,25,000, or parted by thin spaces."""
    from babel import localedata, numbers

    mark = numbers.get_group_symbol(lang) if localedata.exists(lang) else ","
    marks = "[\u00a0\u2009\u202f" + (" " if mark.isspace() else mark.replace("’", "'")) + "]"
    groups = rf"(?:(?:{marks}\d\d){{1,2}}{marks}\d{{3}}|(?:{marks}\d{{3}}){{1,8}})"
    return re.compile(rf"[1-9](?<![\d.,].)(?<!\d{marks}.)\d{{0,2}}{groups}(?!{marks}?\d)")
