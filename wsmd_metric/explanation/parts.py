"""What an explanation holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..methods.interface import Check


class Side(NamedTuple):
    """One text. Its words' two shares add up to the word part and the structure part."""

    text: str
    words: list[str]
    masses: np.ndarray
    word_shares: np.ndarray
    structure_shares: np.ndarray
    attention: np.ndarray  # (words, words), as compared, averaged over the heads


class Relation(NamedTuple):
    """Attention from one word to another in the first text, and between their partners."""

    first: tuple[int, int]  # positions in the first text's words
    second: tuple[int, int]
    first_words: tuple[str, str]
    second_words: tuple[str, str]
    before: float  # at the head where it changed most
    after: float
    share: float  # of the distance


@dataclass(frozen=True, eq=False, repr=False)
class Parts:
    first: Side
    second: Side
    distance: float
    similarity: float
    word_part: float
    structure_part: float
    plan: np.ndarray  # (first's words, second's words), averaged over the heads
    relations: list[Relation]  # those that changed most, first
    signature: str
    entailment_part: float = 0.0  # the strict preset's third part of the distance
    checks: Sequence[Check] = ()  # its verdicts, sentence by sentence
