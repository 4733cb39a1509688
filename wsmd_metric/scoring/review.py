"""Finds the rows whose texts cannot be scored as they stand, and says why."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import regex
from babel import Locale

from ..encoding.options import EncodingOptions
from ..encoding.splitting import SplitText
from ..inputs.reasoning import answer_span
from ..inputs.rows import Row
from ..language.detection import other_language
from ..plumbing.notices import ROWS_NAMED, LongTextError, Trouble, name_rows, warn
from ..text.leftovers import find_leftover, is_garbled, is_word_list

_WORDS_OF_A_SURE_GUESS = 10  # a dish or a title is no sign of the texts' language
_WORD_OR_SIGN = regex.compile(r"\p{Latin}+|\p{L}")  # another script is sign enough


def find_troubles(
    options: EncodingOptions, rows: Sequence[Row], splits: Mapping[str, SplitText]
) -> list[int]:
    """Return each row's `Trouble` flags."""
    of_text = {text: _troubles_of(split, options) for text, split in splits.items()}
    troubles = []
    for row in rows:
        texts = row.texts
        is_split_up = len(texts) > 3 and is_word_list(row.prediction, texts[1:])
        flags = Trouble.WORD_LIST.value if is_split_up else 0
        for text in texts:
            flags |= of_text[text]
        if row.references and all(of_text[text] & Trouble.EMPTY.value for text in texts):
            flags |= Trouble.ALL_EMPTY.value
        troubles.append(flags)
    return troubles


def require_the_language(rows: Iterable[Row]) -> None:
    """Refuse rows of which most texts are in one other language than English."""
    guesses: Counter[str | None] = Counter()
    words: dict[str | None, set[str]] = defaultdict(set)
    for text in (text[slice(*answer_span(text))] for row in rows for text in row.texts):
        guesses[lang := other_language(text)] += 1
        if lang is not None and len(words[lang]) < _WORDS_OF_A_SURE_GUESS:
            words[lang].update(_WORD_OR_SIGN.findall(text.lower()))
    for lang, count in guesses.most_common(1):
        if len(words[lang]) >= _WORDS_OF_A_SURE_GUESS and 2 * count > guesses.total():
            named = Locale("en").languages.get(lang, "another language")
            way_out = f'Pass lang="{lang}"' if lang else "Set lang"
            raise ValueError(
                f"Most of these texts are in {named}, and would be ranked "
                f'wrongly as English. {way_out}, or pass lang="en" to score them as they are.'
            )


def require_whole(troubles: Sequence[int], max_tokens: int) -> None:
    """Refuse the rows that were truncated."""
    if rows := [row for row, flags in enumerate(troubles) if flags & Trouble.TRUNCATED.value]:
        raise LongTextError(max_tokens, rows)


def _troubles_of(split: SplitText, options: EncodingOptions) -> int:
    text, flags = split.given[slice(*split.scored)], 0
    words = sum(len(sentence.words.texts) for sentence in split.sentences)
    unknown = sum(len(sentence.unknown) for sentence in split.sentences)
    if split.truncated:
        flags |= Trouble.TRUNCATED.value
    if len(text) < len(split.given):
        flags |= Trouble.REASONING.value
    if not words:
        flags |= Trouble.EMPTY.value
    if unknown > max(2, words // 3):
        flags |= Trouble.UNKNOWN_WORDS.value
    if find_leftover(text):
        flags |= Trouble.MARKUP.value
    if is_garbled(text):
        flags |= Trouble.GARBLED.value
    if options.lang == "en" and options.needs_language and other_language(text) is not None:
        flags |= Trouble.OTHER_LANGUAGE.value
    return flags


def advice(kind: Trouble, texts: Sequence[str], max_tokens: int) -> str:
    """Say what to do about a trouble. `texts` are those of some rows that have it."""
    found = ""
    if kind is Trouble.MARKUP:
        found = ", ".join(list(dict.fromkeys(filter(None, map(find_leftover, texts))))[:5])
    elif kind is Trouble.OTHER_LANGUAGE:
        guesses = Counter(filter(None, map(other_language, texts))).most_common(1)
        found = guesses[0][0] if guesses else ""
    return kind.advice(max_tokens, found)


def warn_of_troubles(
    rows: Iterable[tuple[int, int, Sequence[str]]],
    max_tokens: int,
    *,
    noun: str = "row",
    prefix: str = "",
) -> None:
    """Warn once of each kind of trouble. A row is its number, its flags and its texts."""
    counts: Counter[Trouble] = Counter()
    named: dict[Trouble, dict[int, Sequence[str]]] = {kind: {} for kind in Trouble}
    for number, flags, texts in rows:
        for kind in Trouble(flags).kinds if flags else ():
            counts[kind] += 1
            if counts[kind] <= ROWS_NAMED:
                named[kind][number] = texts
    for kind, first in named.items():
        if first:
            told = advice(kind, [text for texts in first.values() for text in texts], max_tokens)
            warn(f"{prefix}{name_rows(list(first), counts[kind], noun)}: {told}")


def beside_the_mean(troubles: np.ndarray) -> list[str]:
    """Say how many rows a mean leaves out, and why."""
    names = {
        Trouble.REFUSED: "Refusals",
        Trouble.NO_CLAIMS: "Bare greetings",
        Trouble.ALL_EMPTY: "Rows without any text",
    }
    counts = {name: np.count_nonzero(troubles & kind.value) for kind, name in names.items()}
    return [
        f"{name}, which the mean leaves out: {count:,} ({count / len(troubles):.1%})."
        for name, count in counts.items()
        if count
    ]
