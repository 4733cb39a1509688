"""What an explanation holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..methods.interface import Check, SentenceScore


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


class Finding(NamedTuple):
    """One difference. The first text counts as the prediction, the second as the reference."""

    kind: str  # added, missing, replaced, roles changed, reordered or contradicts
    texts: tuple[str, ...]  # the words, or the sentences, that it is about
    first: list[int]  # their positions in the first text's words
    second: list[int]
    share: float  # of the distance

    @property
    def description(self) -> str:
        return _WORDING[self.kind].format(*self.texts)

    def __str__(self) -> str:
        return f"{self.kind}: {self.description}"


_WORDING = {
    "added": '"{}" is only in the first text',
    "missing": '"{}" is only in the second text',
    "replaced": '"{}" stands where the second text has "{}"',
    "roles changed": '"{}" and "{}" have traded places',
    "reordered": '"{}" and "{}" stand in another order',
    "contradicts": '"{}" against "{}"',
}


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
    findings: Sequence[Finding] = ()  # largest first
    sentences: Sequence[SentenceScore] = ()  # worst first, if a text has several
    partners: Sequence[tuple[int, int]] = ()  # positions of words that stand for each other
