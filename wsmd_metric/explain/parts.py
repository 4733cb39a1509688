"""What an explanation holds."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..text.traced import Span
from .attribution import Check, SentenceScore


class Side(NamedTuple):
    """One text of an explained pair.

    Attributes:
        text: As it was given.
        words: Those that carry mass, in their normal form.
        masses: Each word's share of the text.
        word_shares: Each word's share of the word part.
        structure_shares: Each word's share of the structure part.
        attention: Of shape (words, words), as compared, averaged over the heads.
    """

    text: str
    words: list[str]
    masses: np.ndarray
    word_shares: np.ndarray
    structure_shares: np.ndarray
    attention: np.ndarray


class Relation(NamedTuple):
    """Attention from one word to another in the first text, and between their partners.

    Attributes:
        first: The two words' positions in the first text's words.
        second: Their partners' positions in the second's.
        first_words: The two words.
        second_words: Their partners.
        before: The attention in the first text, at the head where it changed most.
        after: That in the second.
        share: What the change adds to the distance.
    """

    first: tuple[int, int]
    second: tuple[int, int]
    first_words: tuple[str, str]
    second_words: tuple[str, str]
    before: float
    after: float
    share: float


class Finding(NamedTuple):
    """One difference. The first text counts as the prediction, the second as the reference.

    Attributes:
        kind: `added`, `missing`, `replaced`, `roles changed`, `reordered` or `contradicts`.
        texts: The words, or the sentences, that it is about.
        first: Their positions in the first text's words.
        second: Those in the second's.
        share: What it adds to the distance.
    """

    kind: str
    texts: tuple[str, ...]
    first: list[int]
    second: list[int]
    share: float

    @property
    def title(self) -> str:
        """The kind as it is shown. A classifier can be wrong about a contradiction."""
        return "may contradict" if self.kind == "contradicts" else self.kind

    @property
    def description(self) -> str:
        """The difference in plain words."""
        return self.described_between(("the first text", "the second text"))

    def described_between(self, names: tuple[str, str]) -> str:
        """Return the description, with these `names` for the two texts."""
        return _WORDING[self.kind].format(*self.texts, first=names[0], second=names[1])

    def __str__(self) -> str:
        return f"{self.title}: {self.description}"


_WORDING = {
    "added": '"{}" is only in {first}',
    "missing": '"{}" is only in {second}',
    "replaced": '"{}" stands where {second} has "{}"',
    "roles changed": '"{}" and "{}" have traded places',
    "reordered": '"{}" and "{}" stand in another order',
    "contradicts": '"{}" against "{}"',
}


class Layout(NamedTuple):
    """Where things lie. A field with two parts has the first text's, then the second's."""

    word_spans: tuple[list[Span], list[Span]]  # in the texts as they were given
    sentence_spans: tuple[list[Span], list[Span]]  # likewise
    sentence_starts: tuple[list[int], list[int]]  # among the words, and last their number
    links: list[tuple[int, int]]  # the sentences that were compared

    def words_of(self, side: int, sentence: int) -> range:
        starts = self.sentence_starts[side]
        return range(starts[sentence], starts[sentence + 1])

    def stretches(self, side: int, words: Iterable[int]) -> list[Span]:
        """Return the parts of the text that some words of one sentence take up.

        That is one part in prose. A table's row also has names, which stand in the header.
        """
        stretches: list[Span] = []
        for word in words:
            start, end = self.word_spans[side][word]
            sentence = bisect_right(self.sentence_starts[side], word) - 1
            own_start = self.sentence_spans[side][sentence][0]
            goes_on = stretches and own_start <= stretches[-1][0] <= start
            if goes_on:
                stretches[-1] = stretches[-1][0], max(end, stretches[-1][1])
            elif start < end:
                stretches.append((start, end))
        return stretches

    def sentence_count(self, side: int) -> int:
        return len(self.sentence_starts[side]) - 1


@dataclass(frozen=True, eq=False, repr=False)
class Parts:
    """The fields of an `Explanation`, which describes them."""

    first: Side
    second: Side
    distance: float
    similarity: float
    word_part: float
    structure_part: float
    plan: np.ndarray
    relations: list[Relation]
    signature: str
    entailment_part: float = 0.0
    checks: Sequence[Check] = ()
    findings: Sequence[Finding] = ()
    sentences: Sequence[SentenceScore] = ()
    partners: Sequence[tuple[int, int]] = ()
    remarks: Sequence[str] = ()
    layout: Layout = Layout(([], []), ([], []), ([0], [0]), [])
    lang: str = "en"
    question: str = ""

    @property
    def sides(self) -> tuple[Side, Side]:
        """`first` and `second`."""
        return self.first, self.second
