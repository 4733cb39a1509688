"""Many sentences' words as tensors, and how well those of two sides fit each other."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..encoding.facts import FACT_COLUMNS
from . import formulas
from .record import Sentence


class Words(NamedTuple):
    """Each field has the shape (words,) or, for padded sentences, (sentences, words)."""

    mass: Tensor  # 0 for padding
    vectors: Tensor  # with one more axis, for the width
    spellings: Tensor  # a number that equal words share, in any letter case
    facts: Tensor  # with one more axis, for the columns of `Facts`
    opens: Tensor  # whether a word is its sentence's first
    closes: Tensor  # or its last

    @classmethod
    def of(cls, sentences: Sequence[Sentence], device: torch.device | str) -> "Words":
        """Line up the sentences' words, and after them a blank one that padding can point to."""
        texts = list(chain.from_iterable(sentence.words for sentence in sentences))
        spellings = np.array([*map(_spelling_label, texts), 0], np.int64)
        facts = np.concatenate(
            [*(one.facts for one in sentences), np.zeros((1, FACT_COLUMNS), np.float32)]
        )
        ends = np.cumsum([len(sentence.words) for sentence in sentences])
        edges = np.zeros((2, len(texts) + 1), bool)
        edges[0, 0] = edges[0, ends] = edges[1, ends - 1] = True

        first = sentences[0]
        masses = [*(sentence.mass for sentence in sentences), torch.zeros_like(first.mass[:1])]
        blank_vector = torch.zeros_like(first.vectors[:1])
        vectors = [*(sentence.vectors for sentence in sentences), blank_vector]
        fields = (
            torch.cat(masses),
            torch.cat(vectors),
            *map(torch.from_numpy, (spellings, facts, *edges)),
        )
        return cls(*(field.to(device) for field in fields))

    def take(self, slots: Tensor | slice) -> "Words":
        """Pick words by their positions, which may have any shape."""
        if isinstance(slots, slice):
            return Words(*(field[slots] for field in self))
        picked = (field.index_select(0, slots.flatten()) for field in self)
        return Words(*(field.unflatten(0, slots.shape) for field in picked))


class Fit(NamedTuple):
    """Each field has the shape (..., n, m)."""

    cost: Tensor  # C
    likeness: Tensor  # L, raised for equal words
    fit: Tensor  # F


def fit_between(first: Words, second: Words, cost: str, dtype: torch.dtype) -> Fit:
    """Compare each word of one side with each of the other. Padding fits nothing."""
    costs = formulas.word_costs(first.vectors.to(dtype), second.vectors.to(dtype), cost)
    # From float64 this rounds off what depends on the batch, so the solver's input does not.
    costs = costs.float().to(dtype)
    alike = formulas.with_equal_words(formulas.likeness(costs), first.spellings, second.spellings)
    alike = alike * ((first.mass > 0)[..., :, None] & (second.mass > 0)[..., None, :])
    edges = (first.opens, second.opens), (first.closes, second.closes)
    fit = formulas.with_facts(
        alike, (first.facts, second.facts), (first.spellings, second.spellings)
    )
    fit = formulas.with_neighbours(fit, *edges)
    return Fit(costs, alike, fit)


@lru_cache(maxsize=1 << 16)
def _spelling_label(word: str) -> int:
    return hash(word.casefold())
