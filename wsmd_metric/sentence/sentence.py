"""A text as transport sees it."""

import hashlib
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..settings import Settings
from .corpus_masses import MassTable
from .frequency import Lexicon
from .stop_words import STOP_WORDS
from .syntax import subtree_members
from .whitening import Whitening
from .words import Words


class SplitText(NamedTuple):
    """A text before the encoder."""

    text: str
    ids: list[int]
    words: Words
    first_pieces: list[str]  # each word's first token, as written
    unknown: list[int]  # words that the vocabulary cannot spell
    truncated: bool
    parse: list[int]


@dataclass(frozen=True, eq=False)
class Sentence:
    """The words that carry mass. An empty text has none."""

    key: str  # equal for texts that the model cannot tell apart
    words: list[str]
    mass: np.ndarray  # (words,), sums to 1
    vectors: np.ndarray  # (words, width)
    centre: np.ndarray  # the vectors' mean, by mass
    structure: np.ndarray  # (heads, words, words)
    # The published scale k averages over dropped tokens too, which the next two make possible.
    positions: int  # tokens, dropped ones included; or words, when they are whole
    moments: np.ndarray  # (2, heads): the mean of attention and of its square, over positions
    subtrees: np.ndarray  # (subtrees, width), unit length
    in_subtrees: np.ndarray  # (words + 1, subtrees): each word's share, then the mean position's

    @property
    def nbytes(self) -> int:
        return self.vectors.nbytes + self.structure.nbytes + self.subtrees.nbytes


def unit(vectors: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))
    return vectors / np.maximum(lengths, 1e-20)[..., None]


def empty_sentence(width: int, heads: int) -> Sentence:
    def zeros(*shape: int) -> np.ndarray:
        return np.zeros(shape, np.float32)

    return Sentence(
        "", [], np.zeros(0), zeros(0, width), zeros(width), zeros(heads, 0, 0), 0,
        np.zeros((2, heads)), zeros(0, width), zeros(1, 0),
    )  # fmt: skip


def build_sentence(
    split: SplitText,
    vectors: np.ndarray,
    attention: np.ndarray,
    settings: Settings,
    masses: Lexicon | MassTable | None,
    whitening: Whitening | None,
) -> Sentence:
    """`vectors` and `attention` are the encoder's, for all of the text's tokens."""
    kept = _kept_words(split, settings)
    words = [split.words.texts[word] for word in kept]
    tokens = [split.words.tokens[word] for word in kept]
    whole = settings.words == "whole"
    if whole:
        vectors, attention = _pool_words(tokens, vectors, attention)
    if settings.attention == "root":
        attention = np.sqrt(attention)
        np.einsum("hii->hi", attention)[:] = 0
    positions = attention.shape[1]
    moments = np.zeros((2, len(attention)))
    if settings.fusion == "sum":
        moments[0] = attention.mean(axis=(1, 2), dtype=np.float64)
        moments[1] = np.square(attention).mean(axis=(1, 2), dtype=np.float64)
    if not whole:
        firsts = np.array([of_word[0] for of_word in tokens])
        vectors, attention = vectors[firsts], attention[:, firsts[:, None], firsts]
    if whitening:
        vectors = whitening(vectors)
    if settings.whitening_offset:  # corpus whitening puts the direction of least variance first
        vectors[:, 0] = settings.whitening_offset * vectors.shape[1] ** 0.5
    if whole and split.unknown:
        _spell_out(vectors, words, [row for row, word in enumerate(kept) if word in split.unknown])

    if settings.weights == "norm":
        mass = np.linalg.norm(vectors.astype(np.float64), axis=1) + 1e-20
    else:
        mass = np.array([masses.mass(word) if masses else 1.0 for word in words])
    mass /= mass.sum()
    if settings.cost != "euclidean" or settings.fusion == "matched":
        vectors = unit(vectors)

    subtrees = np.zeros((0, vectors.shape[1]), np.float32)
    in_subtrees = np.zeros((len(words) + 1, 0), np.float32)
    if settings.cost == "swd":
        members = subtree_members(split.parse)
        subtrees = unit((members[kept].T * mass).astype(np.float32) @ vectors)
        in_subtrees = _subtree_shares(members, split, kept, whole, positions)
    return Sentence(
        key=hashlib.sha256(repr((split.ids, [w.lower() for w in words])).encode()).hexdigest()[:32],
        words=words,
        mass=mass,
        vectors=vectors,
        centre=mass.astype(np.float32) @ vectors,
        structure=np.ascontiguousarray(attention),
        positions=positions,
        moments=moments,
        subtrees=subtrees,
        in_subtrees=in_subtrees,
    )


def _kept_words(split: SplitText, settings: Settings) -> list[int]:
    every = list(range(len(split.words.texts)))
    if not settings.drop_stop_words:
        return every
    whole = settings.words == "whole"
    tested = [word.lower() for word in split.words.texts] if whole else split.first_pieces
    return [word for word in every if tested[word] not in STOP_WORDS] or every


def _pool_words(
    tokens: list[tuple[int, ...]], vectors: np.ndarray, attention: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Average a word's vectors and the attention it pays; add up the attention it gets."""
    holds = np.zeros((len(tokens), len(vectors)), np.float32)
    rows = [word for word, of_word in enumerate(tokens) for _ in of_word]
    holds[rows, [position for of_word in tokens for position in of_word]] = 1
    mean = holds / holds.sum(axis=1, keepdims=True)
    return mean @ vectors, mean @ attention @ holds.T


def _subtree_shares(
    members: np.ndarray, split: SplitText, kept: list[int], whole: bool, positions: int
) -> np.ndarray:
    shares = members / np.maximum(members.sum(axis=1, keepdims=True), 1)
    sizes = np.array([len(of_word) for of_word in split.words.tokens])
    mean_share = (shares[kept].sum(axis=0) if whole else sizes @ shares) / positions
    return np.vstack([shares[kept], mean_share], dtype=np.float32)


def _spell_out(vectors: np.ndarray, words: list[str], rows: list[int]) -> None:
    """Give each unknown word a direction of its own, or any two emoji would be the same word."""
    width = vectors.shape[1]
    for row in rows:
        noise = np.frombuffer(hashlib.shake_128(words[row].lower().encode()).digest(width), np.int8)
        vectors[row] = unit(noise + 0.5) * np.linalg.norm(vectors[row])
