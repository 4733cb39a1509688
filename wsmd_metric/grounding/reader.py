"""Encodes answers and passages. Grounding needs their words, and no attention."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..encoding.pooling import WordBatch, unit
from ..encoding.reader import Reader
from ..encoding.splitting import SplitSentence, SplitText
from ..models.encoder import Batch


class EncodedSentence(NamedTuple):
    key: str  # equal for sentences that the model cannot tell apart
    text: str  # in its normal form
    words: list[str]
    mass: np.ndarray  # (words,), on one scale throughout a text
    vectors: np.ndarray  # (words, width), of unit length

    def take(self, positions: Sequence[int]) -> "EncodedSentence":
        """Keep only some of its words."""
        words, rows = [self.words[at] for at in positions], list(positions)
        return self._replace(words=words, mass=self.mass[rows], vectors=self.vectors[rows])

    def joined(self, other: "EncodedSentence") -> "EncodedSentence":
        """Add another's words."""
        return self._replace(
            words=self.words + other.words,
            mass=np.concatenate([self.mass, other.mass]),
            vectors=np.concatenate([self.vectors, other.vectors]),
        )


class EncodedPassage(NamedTuple):
    """An answer, or a passage of its source."""

    sentences: Sequence[EncodedSentence]

    @property
    def nbytes(self) -> int:
        return sum(sentence.vectors.nbytes for sentence in self.sentences)

    def apart(self, device: str | None = None) -> "EncodedPassage":
        return self


class PassageReader(Reader):
    def _sentence_records(
        self, splits: Sequence[SplitSentence], batch: Batch, words: WordBatch
    ) -> list[EncodedSentence]:
        ends = np.cumsum(words.sizes[:-1], dtype=int)
        masses = np.split(words.mass.cpu().numpy(), ends)
        vectors = np.split(unit(words.vectors).cpu().numpy(), ends)
        return [
            EncodedSentence(split.key, split.text, split.kept_words, mass, of_words.copy())
            for split, mass, of_words in zip(splits, masses, vectors, strict=True)
        ]

    def _text_record(
        self, split: SplitText, sentences: list[EncodedSentence], heads: int
    ) -> EncodedPassage:
        return EncodedPassage(sentences)
