"""Finds the rows whose texts cannot be scored as they stand."""

from collections.abc import Mapping, Sequence

from ..notices import LongTextError, Trouble
from ..sentence.sentence import SplitText
from .reader import Reader


def find_troubles(
    reader: Reader, rows: Sequence[Sequence[str]], splits: Mapping[str, SplitText]
) -> list[int]:
    """Each row's `Trouble` flags."""
    of_text = {text: flags for text, split in splits.items() if (flags := _troubles_of(split))}
    troubles = [0] * len(rows)
    for at, row in enumerate(rows if of_text else ()):
        for text in row:
            troubles[at] |= of_text.get(text, 0)
    if reader.settings.long_texts == "error":
        long = [at for at, flags in enumerate(troubles) if flags & Trouble.TRUNCATED.value]
        if long:
            raise LongTextError(reader.max_tokens, long)
    return troubles


def _troubles_of(split: SplitText) -> int:
    words = len(split.words.texts)
    return (
        Trouble.TRUNCATED.value * split.truncated
        | Trouble.EMPTY.value * (not words)
        | Trouble.UNKNOWN_WORDS.value * (len(split.unknown) > max(2, words // 3))
    )
