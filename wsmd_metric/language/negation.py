"""The commonest words that negate, in some languages, and the words that they deny."""

from collections.abc import Sequence
from itertools import takewhile

from .stems import has_content

_NEGATIONS = {
    "en": "no not never none nobody nothing nowhere neither nor without cannot",
    "de": "nein nicht nichts nie niemals niemand kein keine keinen keinem keiner keines ohne weder",
    "es": "no nunca jamás nada nadie ningún ninguno ninguna ni sin tampoco",
    "fr": "non pas jamais rien aucun aucune ni sans",
    "it": "no non mai niente nulla nessuno nessuna né senza",
    "ja": "ない ません なかった ず",
    "nl": "nee niet nooit niets niemand geen zonder",
    "pt": "não nunca jamais nada ninguém nenhum nenhuma nem sem",
    "ru": "не нет никогда ничего никто ни без",
    "zh": "不 没 没有 不是 不会 不能 无 未 非 别",
}
_REACH = 4  # words
_ADDING = frozenset(["only", "just", "until", "nur", "seulement", "solo", "только", "仅", "但"])
_WORDS = {lang: frozenset(words.split()) for lang, words in _NEGATIONS.items()}


def is_negation(word: str, lang: str) -> bool:
    word = word.lower()
    return word in _WORDS.get(lang, ()) or (lang == "en" and word.endswith("n't"))


def denied_words(words: Sequence[str], lang: str) -> list[int]:
    """Return the position of the word that each negation bears on.

    That is the next one with content or, at the end of a clause, the one before the negation.
    """
    denied = []
    for at, word in enumerate(words):
        following = words[at + 1 : at + 1 + _REACH]
        if not is_negation(word, lang) or _ADDING.intersection(following[:1]):
            continue
        clause = list(takewhile(lambda word: any(map(str.isalnum, word)), following))
        content = [step for step, word in enumerate(clause, 1) if has_content(word)]
        if clause:
            denied.append(at + (content[0] if content else 1))
        elif at and words[at - 1].isalnum():
            denied.append(at - 1)
    return denied
