"""One form for texts that differ only in how they were typed."""

import re
import unicodedata

import regex

from .locales import number_marks
from .numbers import without_groups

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
# Persian, the Indian scripts and emoji need their joiners.
_ALPHABET = r"[\p{Latin}\p{Greek}\p{Cyrillic}0-9]"
_JOINER_IN_ALPHABET = regex.compile(rf"(?<={_ALPHABET})[\u200c\u200d]+")
_SPACE_BEFORE_CLITIC = re.compile(r"(?<=\w) (?=(?:n't|'(?:s|re|ve|ll|d|m))(?![\w'-]))", re.I)
# Quick signs that the slower patterns could match.
_THREE_DIGITS, _TWO_CAPITALS = re.compile("[0-9]{3}"), re.compile("[A-Z][^a-z]{0,8}[A-Z]")


def plain_characters(text: str) -> str:
    """Even out Unicode forms and quotes, and drop invisible characters."""
    if text.isascii():
        return text.replace("\0", "")
    return unicodedata.normalize("NFC", _MANY_MARKS.sub("\\g<0>\u034f", text.translate(_PLAIN)))


def normalise(text: str) -> str:
    """Even out characters and spaces, as every method does."""
    return " ".join(plain_characters(text).split())


def without_typing_marks(text: str, lang: str) -> str:
    """Undo what keyboards and tokenizers leave in words, in a text of `plain_characters`."""
    if not text.isascii():
        text = _JOINER_IN_ALPHABET.sub("", text).replace("\u00b5", "\u03bc")  # the micro sign
    return _SPACE_BEFORE_CLITIC.sub("", text) if lang == "en" and "'" in text else text


def plain_spelling(text: str, lang: str, region: str | None = None) -> str:
    """Even out numbers, spaces and capitals, in a text of `plain_characters`."""
    if not text.isascii():
        text = _OTHER_DIGIT.sub(lambda digit: str(int(digit[0])), text)
    if _THREE_DIGITS.search(text):
        text = without_groups(text, number_marks(lang, region).group)
    text = " ".join(text.split())
    if not text.isascii():
        text = (_SPACE_BY_CJK if lang in ("zh", "ja") else _SPACE_WITHIN_CJK).sub("", text)
    if text.isascii() and not _TWO_CAPITALS.search(text):
        return text
    return _CAPITALS.sub(lambda run: run[0].replace("İ", "i").lower(), text)
