"""One form for texts that differ only in how they were typed."""

import re
import unicodedata

import regex

from ..language.locales import NumberMarks
from .numbers import with_leading_zeros, without_groups
from .traced import Traced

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
_AFTER_MANY_MARKS = regex.compile(r"\p{M}{30}\K(?=\p{M})")
_LISTING_COMMA = re.compile(r"(?<=[0-9])，(?=[0-9])")
_DASH_BEFORE_A_NUMBER = re.compile(r"−|[‒–](?=\d)")
_OTHER_DIGIT = re.compile(r"(?![0-9])\d")
_CJK = r"\p{Han}\p{Hiragana}\p{Katakana}ー。、「」『』《》"
_SPACE_BY_CJK = regex.compile(rf"(?<=[{_CJK}]) | (?=[{_CJK}])")
_SPACE_WITHIN_CJK = regex.compile(rf"(?<=[{_CJK}]) (?=[{_CJK}\P{{L}}])|(?<=\P{{L}}) (?=[{_CJK}])")
# Six capitals with no small letter or digit among them: shorter runs are mostly abbreviations.
_CAPITALS = regex.compile(r"\b\p{Lu}(?:[^\p{Ll}\p{Lu}\p{Lo}\d]{0,8}\p{Lu}|ß){5,}\b")
# Persian, the Indian scripts and emoji need their joiners.
_ALPHABET = r"[\p{Latin}\p{Greek}\p{Cyrillic}0-9]"
_JOINER_IN_ALPHABET = regex.compile(rf"(?<={_ALPHABET})[\u200c\u200d]+")
_SPACE_BEFORE_CLITIC = re.compile(r"(?<=\w) (?=(?:n't|'(?:s|re|ve|ll|d|m))(?![\w'-]))", re.I)
# Quick signs that the slower patterns could match.
_THREE_DIGITS, _TWO_CAPITALS = re.compile("[0-9]{3}"), re.compile("[A-Z][^a-z]{0,8}[A-Z]")


_NOT_PLAIN = re.compile(f"[{''.join(map(chr, _PLAIN))}]")
_CLUSTER = regex.compile(r"\X")
_ODD_SPACE = re.compile(r"\s{2,}|[^\S ]")
_LINE_ENDING = re.compile(r"\r\n?|[\x85\u2028\u2029]")
_ARABIC_MARK = re.compile("[٫٬]")
_MICRO_SIGN = re.compile("\u00b5")


def plain_characters(text: Traced) -> Traced:
    """Even out Unicode forms and quotes, and drop invisible characters."""
    text = text.sub(_NOT_PLAIN, lambda found: found[0].translate(_PLAIN))
    if text.text.isascii():
        return text
    text = text.edited((*found.span(), "\u034f") for found in _AFTER_MANY_MARKS.finditer(text.text))
    if unicodedata.is_normalized("NFC", text.text):
        return text
    return text.sub(_CLUSTER, lambda found: unicodedata.normalize("NFC", found[0]))


def single_spaces(text: Traced) -> Traced:
    return text.sub(_ODD_SPACE, " ").strip()


def normalised(given: str) -> Traced:
    """Even out characters and spaces, and nothing else."""
    return single_spaces(plain_characters(Traced.of(given)))


def without_typing_marks(text: Traced, lang: str, marks: NumberMarks) -> Traced:
    """Undo what keyboards and tokenizers leave in a text. Its lines and its layout stay."""
    if not text.text.isascii():
        text = text.sub(_LISTING_COMMA, ", ").sub(_DASH_BEFORE_A_NUMBER, "-")
    text = plain_characters(text).sub(_LINE_ENDING, "\n")
    if not text.text.isascii():
        text = text.sub(_JOINER_IN_ALPHABET, "").sub(_MICRO_SIGN, "\u03bc")
        text = text.sub(_ARABIC_MARK, lambda mark: marks.decimal if mark[0] == "٫" else marks.group)
        text = text.sub(_OTHER_DIGIT, lambda digit: str(int(digit[0])))
    return text.sub(_SPACE_BEFORE_CLITIC, "") if lang == "en" and "'" in text.text else text


def plain_spelling(text: Traced, lang: str, marks: NumberMarks) -> Traced:
    """Even out the groups of digits, the spaces and the capitals in one block of a text."""
    if _THREE_DIGITS.search(text.text):
        text = without_groups(text, marks.group)
    text = with_leading_zeros(single_spaces(text), marks)
    if not text.text.isascii():
        text = text.sub(_SPACE_BY_CJK if lang in ("zh", "ja") else _SPACE_WITHIN_CJK, "")
    elif not _TWO_CAPITALS.search(text.text):
        return text
    return text.sub(_CAPITALS, lambda run: run[0].replace("İ", "i").lower())
