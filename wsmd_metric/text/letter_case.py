"""The few words whose letter case changes their meaning. An uncased model cannot see it."""

import re

from ..language.tables import ENGLISH

CASED_SYMBOL = re.compile(r"\b(?:[mM](?:W|Wh|Hz|Pa|V|J)|[kKMGT][bB](?:ps)?)\b")


def telling_case(word: str, sentence: str) -> str:
    """Return a word's spelling if its case tells its meaning, as with "US" and "mW", or nothing."""
    if word.lower() in ENGLISH.abbreviations:
        is_cased = not (sentence.islower() or sentence.isupper())
        return (word if word.isupper() else word.lower()) if is_cased else ""
    return word if 2 <= len(word) <= 4 and CASED_SYMBOL.fullmatch(word) else ""
