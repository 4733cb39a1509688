"""A text as the published method sees it."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from ..encoding.record import Stored
from ..encoding.splitting import SplitSentence
from ..text.syntax import subtree_members
from .options import PaperOptions


@dataclass(frozen=True, eq=False)
class Sentence:
    """The words that carry mass. An empty text has none."""

    key: str
    words: list[str]
    # The published scale k averages over dropped tokens too, which the next two make possible.
    positions: int  # tokens, dropped ones included; or words, when they are whole
    moments: np.ndarray  # (2, heads): the mean of attention and of its square, over positions
    mass: np.ndarray  # (words,), sums to 1
    vectors: np.ndarray  # (words, width)
    structure: np.ndarray  # (heads, words, words)
    subtrees: np.ndarray  # (subtrees, width), unit length
    in_subtrees: np.ndarray  # (words + 1, subtrees): each word's share, then the mean position's

    @property
    def nbytes(self) -> int:
        return self.vectors.nbytes + self.structure.nbytes + self.subtrees.nbytes

    @property
    def sentence_sizes(self) -> list[int]:
        return [len(self.words)] if self.words else []

    @property
    def centre(self) -> np.ndarray:
        return self.mass.astype(np.float32) @ self.vectors

    def mean_attention(self) -> np.ndarray:
        return self.structure.sum(axis=0) / max(len(self.structure), 1)

    def apart(self, device: str | None = None) -> "Sentence":
        return self

    def stored(self) -> Stored:
        arrays = {name: part for name, part in vars(self).items() if isinstance(part, np.ndarray)}
        return {name: part for name, part in vars(self).items() if name not in arrays}, arrays

    @classmethod
    def restore(cls, stored: Stored) -> "Sentence":
        parts: dict[str, Any] = stored[0] | stored[1]
        return cls(*(parts[field.name] for field in fields(cls)))

    @classmethod
    def empty(cls, width: int, heads: int) -> "Sentence":
        shapes = (0, width), (heads, 0, 0), (0, width), (1, 0)
        arrays = (np.zeros(shape, np.float32) for shape in shapes)
        return cls("", [], 0, np.zeros((2, heads)), np.zeros(0), *arrays)


def unit(vectors: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))
    return vectors / np.maximum(lengths, 1e-20)[..., None]


def build_sentence(
    split: SplitSentence,
    mass: np.ndarray,
    vectors: np.ndarray,
    structure: np.ndarray,
    all_attention: np.ndarray,
    options: PaperOptions,
) -> Sentence:
    """`all_attention` is among all positions, and `structure` among the words that are kept."""
    mass, positions = mass / mass.sum(dtype=np.float64), all_attention.shape[1]
    vectors = vectors.copy() if options.cost == "euclidean" else unit(vectors)
    powers = all_attention, np.square(all_attention)
    moments = np.array([power.mean(axis=(1, 2), dtype=np.float64) for power in powers])
    subtrees = np.zeros((0, vectors.shape[1]), np.float32)
    in_subtrees = np.zeros((len(mass) + 1, 0), np.float32)
    if options.cost == "swd":
        members, kept = subtree_members(split.parse), list(split.kept)
        subtrees = unit((members[kept].T * mass).astype(np.float32) @ vectors)
        shares = members / np.maximum(members.sum(axis=1, keepdims=True), 1)
        sizes = np.array([len(of_word) for of_word in split.words.tokens])
        total = shares[kept].sum(axis=0) if options.words == "whole" else sizes @ shares
        in_subtrees = np.vstack([shares[kept], total / positions], dtype=np.float32)
    arrays = moments, mass, vectors, structure.copy(), subtrees, in_subtrees
    return Sentence(split.key, split.kept_words, positions, *arrays)


def vector_cost(first: np.ndarray, second: np.ndarray, cost: str) -> np.ndarray:
    """Compare two sets of vectors, which are of unit length unless the cost is Euclidean."""
    if cost != "euclidean":
        return np.maximum(1 - first @ second.T, 0, dtype=np.float64)
    first, second = first.astype(np.float64), second.astype(np.float64)
    squares = np.einsum("ij,ij->i", first, first)[:, None] + np.einsum("ij,ij->i", second, second)
    return np.sqrt(np.maximum(squares - 2 * first @ second.T, 0))
