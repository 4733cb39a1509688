"""From the encoder's tokens to words, on padded batches: vectors, masses and structure."""

import hashlib
from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch

from ..models.encoder import Batch
from ..text.words import NO_WORD, OPENS
from .options import EncodingOptions
from .splitting import SplitSentence

_LEAST_ATTENTION = 1e-20  # the square root has no gradient at 0


class WordBatch(NamedTuple):
    """Masses and vectors have all the words in a row, and the structure is padded."""

    sizes: list[int]  # each sentence's words
    mass: torch.Tensor  # (words,), not yet scaled to a sum of 1
    vectors: torch.Tensor  # (words, width)
    structure: torch.Tensor  # (sentences, heads, most words, most words)


def pool_words(
    splits: Sequence[SplitSentence],
    batch: Batch,
    options: EncodingOptions,
    masses: Sequence[list[float]],
    whiten: Callable[[torch.Tensor], torch.Tensor] | None,
) -> WordBatch:
    """Average a word's vectors and the attention it pays; add up the attention it gets."""
    device, (_, heads, length, _) = batch.vectors.device, batch.attention.shape
    padded_marks = (split.kept_marks.ljust(length, b"\0") for split in splits)
    marks = np.frombuffer(b"".join(padded_marks), np.uint8)
    places = np.flatnonzero(marks != NO_WORD if options.words == "whole" else marks == OPENS)
    starts = np.flatnonzero(marks[places] == OPENS)
    sizes, counts = [len(split.kept) for split in splits], np.diff(starts, append=len(places))
    is_word = np.arange(max(sizes)) < np.array(sizes)[:, None]
    cells = np.flatnonzero(is_word).repeat(counts) * length + places % length

    # Two matrices of shape (sentences, words, tokens) take the sum and the mean of a word's tokens.
    holds = np.zeros((2, is_word.size * length), np.float32)
    holds[0, cells], holds[1, cells] = 1, (1 / counts).repeat(counts)
    total, mean = torch.from_numpy(holds.reshape(2, *is_word.shape, length)).to(device)
    paid = mean @ batch.attention.transpose(1, 2).flatten(2)
    received = paid.view(len(splits), max(sizes) * heads, length) @ total.mT
    structure = received.view(*is_word.shape, heads, max(sizes)).transpose(1, 2)

    rows_of_words = torch.from_numpy(np.flatnonzero(is_word)).to(device)
    vectors = (mean @ batch.vectors).flatten(0, 1).index_select(0, rows_of_words)
    if whiten:
        vectors = whiten(vectors)
    if options.words == "whole" and any(split.unknown for split in splits):
        vectors = _spelled_out(vectors, splits)

    in_a_row = np.fromiter(chain(*masses), float, len(counts))
    mass = torch.from_numpy(in_a_row).to(device, precise_type(device))
    if options.weights == "norm":
        mass = vectors.to(mass.dtype).norm(dim=1) + 1e-20
    return WordBatch(sizes, mass, vectors, structure)


def take_root(attention: torch.Tensor) -> torch.Tensor:
    """Take the square root in place, with nothing on the diagonal."""
    attention.diagonal(dim1=-2, dim2=-1).zero_()
    return attention.clamp_min_(_LEAST_ATTENTION).sqrt_()


def unit(vectors: torch.Tensor) -> torch.Tensor:
    return vectors * vectors.norm(dim=-1, keepdim=True).clamp_min(1e-20).reciprocal()


def precise_type(device: torch.device) -> torch.dtype:
    return torch.float32 if device.type == "mps" else torch.float64  # Apple's GPUs have no float64


def _spelled_out(vectors: torch.Tensor, splits: Sequence[SplitSentence]) -> torch.Tensor:
    """Give each unknown word a direction of its own, or any two emoji would be the same word."""
    rows, noise = [], []
    words = [(split, word) for split in splits for word in split.kept]
    for row, (split, word) in enumerate(words):
        if word in split.unknown:
            spelled = hashlib.shake_128(split.words.texts[word].lower().encode())
            noise.append(np.frombuffer(spelled.digest(vectors.shape[1]), np.int8) + 0.5)
            rows.append(row)
    spelled_out = vectors.clone()
    if rows:
        lengths = vectors[rows].norm(dim=1, keepdim=True)
        spelled_out[rows] = unit(vectors.new_tensor(np.array(noise))) * lengths
    return spelled_out
