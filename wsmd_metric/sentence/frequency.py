"""How common words are in a language, from wordfreq's lists."""

import math
from functools import cache, lru_cache

import regex

from ..notices import warn

RARE = 1e-6  # where the lists end
_PUNCTUATION = 0.05  # as common as "the"
_MEANINGFUL = regex.compile(r"[\p{L}\p{N}\p{S}%#&@]")
_LISTED_AS = {"no": "nb", "nn": "nb", "bs": "sh", "hr": "sh", "sr": "sh", "tl": "fil"}


class Lexicon:
    """Word frequencies, or a guess from word length for a language that has no list."""

    def __init__(self, lang: str) -> None:
        self._lang, self._listed = lang, _frequency_list(_LISTED_AS.get(lang, lang))
        self.frequency = lru_cache(maxsize=1 << 16)(self._look_up)
        if not self._listed:
            warn(
                f"There is no word frequency list for lang={lang!r}, so word masses follow word "
                "length, and scripts without spaces are split by the model's tokens."
            )

    def _look_up(self, word: str) -> float:
        from wordfreq.preprocess import preprocess_text

        if not _MEANINGFUL.search(word):
            return _PUNCTUATION
        if not self._listed:
            return 10 ** (-1 - 0.6 * min(len(word.encode()), 8))  # common words are short
        if word.isdigit() and len(word) > 1:  # the lists count all such numbers as one word
            return RARE
        return min(self._listed.get(preprocess_text(word, self._lang), RARE), _PUNCTUATION)

    def mass(self, word: str) -> float:
        """From 0.3 for the commonest words to 5 for rare ones."""
        return math.log10(0.1 / self.frequency(word))

    def knows(self, word: str) -> bool:
        return word in self._listed


@cache
def _frequency_list(lang: str) -> dict[str, float]:
    import wordfreq

    # wordfreq would otherwise fall back on the nearest language that it has.
    if lang not in wordfreq.available_languages("small"):
        return {}
    return wordfreq.get_frequency_dict(lang, "small")
