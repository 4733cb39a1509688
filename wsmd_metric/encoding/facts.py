"""What a word means beyond its vector: a quantity's value, or a letter case that tells."""

from bisect import bisect_left, bisect_right
from typing import Any, NamedTuple

import numpy as np

from ..text.letter_case import telling_case
from ..text.quantities import Value, label, quantities_in
from .splitting import SplitSentence

NO_ROLE, DIGITS, SCALE, UNIT = range(4)  # a word's part in a quantity


class Facts(NamedTuple):
    """The columns of an array with a row of float32 for each word."""

    role: Any
    case: Any  # a label of the spelling where its letter case tells, and else 0
    value: Value

    @classmethod
    def of(cls, rows: Any) -> "Facts":
        return cls(
            rows[..., 0], rows[..., 1], Value(*(rows[..., at] for at in range(2, FACT_COLUMNS)))
        )


FACT_COLUMNS = 2 + len(Value._fields)


def facts_of(sentence: SplitSentence, lang: str, decimal_mark: str) -> np.ndarray:
    """Return the rows of a sentence's words that carry mass."""
    words = sentence.words
    facts = np.zeros((len(words.texts), FACT_COLUMNS), np.float32)
    for position, word in enumerate(words.texts):
        if spelling := telling_case(word, sentence.text):
            facts[position, 1] = label(spelling)
    ends = [end for _, end in words.spans]
    for quantity in quantities_in(sentence.text, lang, decimal_mark):
        if not quantity.is_certain:
            continue
        # A word such as "5km" has two parts, and counts as its digits.
        parts = (UNIT, quantity.unit), (SCALE, quantity.scale), (DIGITS, quantity.digits)
        for role, span in parts:
            if span:
                own = slice(bisect_right(ends, span[0]), bisect_left(ends, span[1]) + 1)
                facts[own, 0], facts[own, 2:] = role, quantity.value
    return facts if len(sentence.kept) == len(facts) else facts[list(sentence.kept)]
