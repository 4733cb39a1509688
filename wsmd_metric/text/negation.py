"""The commonest words that negate, in some languages. They only label findings."""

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
_WORDS = {lang: frozenset(words.split()) for lang, words in _NEGATIONS.items()}


def is_negation(word: str, lang: str) -> bool:
    word = word.lower()
    return word in _WORDS.get(lang, ()) or (lang == "en" and word.endswith("n't"))
