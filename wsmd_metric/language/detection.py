"""Notices text that is not English, and guesses its language from wordfreq's lists."""

import math
from functools import cache, lru_cache

import regex

from .frequency import RARE, frequency_list
from .tables import STOP_WORDS

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_LATIN, _OTHER_SCRIPT = regex.compile(r"\p{Latin}"), regex.compile(r"[\p{L}--\p{Latin}]", regex.V1)
_CHARACTERS_READ = 400
_COMMON_WORDS = 1000
_CODES = {"sh": "hr", "fil": "tl"}


def other_language(text: str) -> str | None:
    """Guess a text's language: `None` for English, and "" for one that has no list.

    Names are no evidence.
    """
    text = text[:_CHARACTERS_READ]
    foreign_letters = 0 if text.isascii() else len(_OTHER_SCRIPT.findall(text))
    if foreign_letters > 3 and foreign_letters > len(_LATIN.findall(text)):
        return _likeliest(tuple(_WORD.findall(text.lower())))
    spaced = text.split()
    if len(spaced) < 3 or 4 * len(STOP_WORDS.intersection(spaced)) > min(len(spaced), 16):
        return None
    words = _WORD.findall(text)
    plain = [word.lower() for at, word in enumerate(words) if not at or word.islower()]
    english = frequency_list("en")
    if all(word in english for word in plain[1:]) and sum(w.islower() for w in words) < 4:
        return None
    if sum(english.get(word, 0) > 1e-4 for word in plain) * 2 > len(plain):
        return None
    lang = _likeliest(tuple(word.lower() for word in words))
    if lang in ("", "en"):
        return None
    listed = frequency_list(lang)
    odds = sum(math.log10(listed.get(word, RARE) / english.get(word, RARE)) for word in plain)
    return _CODES.get(lang, lang) if odds > max(3, len(plain) / 2) else None


@lru_cache(maxsize=1024)
def _likeliest(words: tuple[str, ...]) -> str:
    """By common words; by letters where words are not spaced, or none is common."""
    letters = "".join(words)

    def fit(lang: str) -> float:
        common, alphabet = _commonest()[lang]
        spelled = sum(letter in alphabet for letter in letters) / max(len(letters), 1)
        return sum(common.get(word, 0) for word in words) + 10 * spelled

    best = max(_commonest(), key=fit)
    return best if fit(best) > 3 else ""


@cache
def _commonest() -> dict[str, tuple[dict[str, float], set[str]]]:
    """For each language, its commonest words with their log frequency, and their letters."""
    import wordfreq

    found = {}
    for lang, path in sorted(wordfreq.available_languages("small").items()):
        common: dict[str, float] = {}
        for centibels, words in enumerate(wordfreq.read_cBpack(path)):
            if len(common) < _COMMON_WORDS:
                common |= dict.fromkeys(words, 6 - centibels / 100)
        found[lang] = common, set("".join(common))
    return found
