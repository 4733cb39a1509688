"""One side of a batch of links, as padded tensors."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from .record import Sentence


class Side(NamedTuple):
    """Of shape (links, words). Padding has no mass, and the one spare slot."""

    sizes: np.ndarray  # (links,)
    mass: Tensor
    slots: Tensor  # each word's place among all words of all the pairs
    spellings: Tensor


def pad_side(
    sentences: Sequence[Sentence], starts: Sequence[int], spare: int, like: Tensor
) -> Side:
    """On the device of `like`, and with masses of its type."""
    sizes = np.array([len(one.words) for one in sentences])
    places = np.arange(sizes.max())
    is_word = places < sizes[:, None]
    slots, spelled = (
        np.where(is_word, np.array(starts)[:, None] + places, spare),
        np.zeros(is_word.shape, int),
    )
    spelled[is_word] = spellings(one.words for one in sentences)
    mass = pad_sequence([one.mass for one in sentences], batch_first=True).to(like)
    return Side(sizes, mass, *(torch.from_numpy(one).to(like.device) for one in (slots, spelled)))


def pad_vectors(sentences: Sequence[Sentence], like: Tensor) -> Tensor:
    return pad_sequence([one.vectors for one in sentences], batch_first=True).to(like)


def pad_structures(sentences: Sequence[Sentence], device: torch.device) -> Tensor:
    """Of shape (links, heads, words, words). Without heads there is one, which is blank."""
    first, most = sentences[0].structure, max(len(one.words) for one in sentences)
    padded = first.new_zeros(len(sentences), max(len(first), 1), most, most)
    strides = padded.stride()
    for at, one in enumerate(sentences if len(first) else ()):
        # A third of the time of slicing.
        padded.as_strided(one.structure.shape, strides[1:], at * strides[0]).copy_(one.structure)
    return padded.to(device)


def unpad_structures(padded: Tensor, sizes: Sequence[int]) -> list[Tensor]:
    strides, heads = padded.stride(), padded.shape[1]
    return [
        padded.as_strided((heads, n, n), strides[1:], at * strides[0]) for at, n in enumerate(sizes)
    ]


def spellings(sentences: Iterable[list[str]]) -> np.ndarray:
    """A number for each word, which equal words share in any letter case."""
    words = "\0".join(chain.from_iterable(sentences)).casefold().split("\0")  # texts have no NUL
    return np.fromiter(map(hash, words), int, len(words))
