"""What a method tells an explanation about one pair."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class Block(NamedTuple):
    """A stretch of each text, compared by one transport problem for each head."""

    starts: tuple[int, int]  # positions in the two texts' words
    structures: tuple[np.ndarray, np.ndarray]  # (heads, n, n) and (heads, m, m)
    plans: np.ndarray  # (heads, n, m), scaled to the block's share of the texts
    couplings: np.ndarray  # (heads, n, m): what the structure term sums over
    likeness: np.ndarray  # (n, m): about 1 for equal words, and 0 for unrelated ones
    structure_part: np.ndarray  # (heads,), of the distance

    @property
    def places(self) -> tuple[slice, slice]:
        """The block's words in each text."""
        (first_start, second_start), (n, m) = self.starts, self.plans.shape[1:]
        return slice(first_start, first_start + n), slice(second_start, second_start + m)

    def pairs_within(self, partners: dict[int, int]) -> list[tuple[int, int]]:
        """Return the partners of which both words lie in this block."""
        ours, theirs = (range(place.start, place.stop) for place in self.places)
        return [(word, partners[word]) for word in ours if partners.get(word, -1) in theirs]

    def swapped(self) -> "Block":
        return self._replace(
            starts=self.starts[::-1],
            structures=self.structures[::-1],
            plans=self.plans.swapaxes(1, 2),
            couplings=self.couplings.swapaxes(1, 2),
            likeness=self.likeness.T,
        )


class Check(NamedTuple):
    """Whether some sentences of one text support a sentence of the other.

    Attributes:
        side: Where the hypothesis stands: 0 for the first text, 1 for the second.
        premise: The sentences of the other text that were read.
        hypothesis: The sentence that was checked.
        entailment: The classifier's probability that the premise supports it.
        contradiction: Its probability that the premise contradicts it, discounted in a long text.
        verdict: The factor on the sentence's score, for entailment and wording together.
        share: What the check adds to the distance.
        wording: How near the two are in the classifier's own vectors, from 0 to 1.
    """

    side: int
    premise: str
    hypothesis: str
    entailment: float
    contradiction: float
    verdict: float
    share: float
    wording: float


class SentenceScore(NamedTuple):
    """How well one sentence is matched.

    Attributes:
        side: 0 for the first text, 1 for the second.
        text: The sentence.
        score: Its own precision, in the first text, or recall, in the second.
    """

    side: int
    text: str
    score: float


class Attribution(NamedTuple):
    """A pair's distance, split among its words, blocks and checks."""

    word_shares: tuple[np.ndarray, np.ndarray]  # each side's add up to the word part
    blocks: list[Block]
    checks: Sequence[Check] = ()
    sentences: Sequence[SentenceScore] = ()  # the first text's in their order, then the second's

    # Positions in the two texts, of each word and the partner that it took; the best fit first.
    partners: Sequence[tuple[int, int]] = ()

    @property
    def word_part(self) -> float:
        return float(max(shares.sum() for shares in self.word_shares))

    @property
    def structure_part(self) -> float:
        return float(sum(block.structure_part.mean() for block in self.blocks))

    @property
    def entailment_part(self) -> float:
        return float(sum(check.share for check in self.checks))

    @property
    def distance(self) -> float:
        return self.word_part + self.structure_part + self.entailment_part
