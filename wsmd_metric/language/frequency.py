"""How common words are in a language, from wordfreq's lists."""

import math
from functools import cache, lru_cache

import regex

from ..plumbing.notices import warn

RARE = 1e-6  # where the lists end
_PUNCTUATION = 0.05  # as common as "the"
_ADDRESSES = ("http://", "https://", "www.")
_ADDRESS = 0.01  # a link that only one text has should cost little
_MEANINGFUL = regex.compile(r"[\p{L}\p{N}\p{S}%#&@]")
_LONGEST_KOREAN_WORD = 12
_LISTED_AS = {"no": "nb", "nn": "nb", "bs": "sh", "hr": "sh", "sr": "sh", "tl": "fil"}


class Lexicon:
    """Word frequencies, or a guess from word length for a language that has no list."""

    def __init__(self, lang: str) -> None:
        self._lang, self._listed = lang, frequency_list(_LISTED_AS.get(lang, lang))
        self.frequency = lru_cache(maxsize=1 << 16)(self._look_up)
        self.mass = lru_cache(maxsize=1 << 16)(self._mass)
        if not self._listed:
            warn(
                f"There is no word frequency list for lang={lang!r}, so word masses follow word "
                "length, and scripts without spaces are split by the model's tokens."
            )

    def _look_up(self, word: str) -> float:
        if not _MEANINGFUL.search(word):
            return _PUNCTUATION
        if not self._listed:
            return 10 ** (-1 - 0.6 * min(len(word.encode()), 8))  # common words are short
        if word.isdigit() and len(word) > 1:  # the lists count all such numbers as one word
            return RARE
        return min(self._listed.get(self._as_listed(word), RARE), _PUNCTUATION)

    def _as_listed(self, word: str) -> str:
        if word.isascii() and "I" not in word:  # Turkish lowers it to a dotless i
            return word.lower()
        from wordfreq.preprocess import preprocess_text

        return str(preprocess_text(word, self._lang))

    def _mass(self, word: str) -> float:
        """It runs from 0.3 for the commonest words to 5 for rare ones."""
        return math.log10(0.1 / self.frequency(word))

    def knows(self, word: str) -> bool:
        return word in self._listed


class WholeWordLexicon(Lexicon):
    """For words that hold apostrophes and decimal marks, or that the list holds only in parts."""

    def _look_up(self, word: str) -> float:
        if word.startswith(_ADDRESSES):
            return _ADDRESS
        if word[0].isdigit() and len(word) > 1 and not any(map(str.isalpha, word)):
            return RARE
        found = super()._look_up(word.rstrip("'") or word)
        if self._lang == "ko" and found == RARE and len(word) <= _LONGEST_KOREAN_WORD:
            return max(self._from_morphemes(word), RARE)
        return found

    def _from_morphemes(self, word: str) -> float:
        """wordfreq's rule for a word that it has to split: rarer than each part, tenfold a cut."""
        rarity = [0.0]  # of each prefix: the sum of its parts' 1 / frequency, with the cuts
        for end in range(1, len(word) + 1):
            rarity.append(
                min(
                    (10 if start else 1)
                    * (rarity[start] + 1 / self._listed.get(word[start:end], RARE))
                    for start in range(end)
                )
            )
        return 1 / rarity[-1]


@cache
def frequency_list(lang: str) -> dict[str, float]:
    import wordfreq

    # wordfreq would otherwise fall back on the nearest language that it has.
    if lang not in wordfreq.available_languages("small"):
        return {}
    return wordfreq.get_frequency_dict(lang, "small")
