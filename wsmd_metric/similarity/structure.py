"""Compares the attention of linked sentences. Only the plans come from outside torch."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..transport import Padded, solve_padded
from . import formulas
from .alignment import Link
from .options import SimilarityOptions
from .record import Sentence


class Structure(NamedTuple):
    plans: Tensor  # P, (links, heads, n, m)
    couplings: Tensor  # Q, likewise
    disagreement: Tensor  # S, (links, heads)


def compare_structure(
    links: Sequence[Link],
    cost: Tensor,
    masses: list[Tensor],
    options: SimilarityOptions,
    threads: int,
) -> Structure:
    """Solve a batch of links. `cost` is (links, n, m), and `masses` (links, n) and (links, m)."""
    u, v = (mass / mass.sum(dim=1, keepdim=True) for mass in masses)
    k = formulas.effective_words(u, v)
    first, second = (
        _padded_attention([link.sentences[side] for link in links], cost.device) for side in (0, 1)
    )
    problems = cost, first, second, u, v, formulas.plan_weight(k, options.structure_weight)
    plans = solve_plans(links, problems, options.solver, threads)
    couplings = formulas.matched(plans, formulas.likeness(cost), u, v)
    disagreement = k[:, None] * formulas.disagreement(first.to(u), second.to(u), couplings)
    return Structure(plans, couplings, disagreement)


def solve_plans(
    links: Sequence[Link], problems: Sequence[Tensor], solver: str, threads: int
) -> Tensor:
    """Solve on the CPU. `problems` has the fields of `Padded`; the plans carry no gradients."""
    sizes = np.array([[len(sentence.words) for sentence in link.sentences] for link in links])
    arrays = (tensor.detach().cpu().numpy() for tensor in problems)
    return torch.from_numpy(solve_padded(Padded(sizes, *arrays), solver, threads)).to(problems[0])


def _padded_attention(sentences: Sequence[Sentence], device: torch.device) -> Tensor:
    """Return the shape (links, heads, words, words). Without heads there is one, which is blank."""
    heads, most = len(sentences[0].structure), max(len(sentence.words) for sentence in sentences)
    padded = sentences[0].structure.new_zeros(len(sentences), max(heads, 1), most, most)
    strides = padded.stride()
    for row, sentence in enumerate(sentences if heads else ()):
        # This takes a third of the time of slicing.
        corner = padded.as_strided(sentence.structure.shape, strides[1:], row * strides[0])
        corner.copy_(sentence.structure)
    return padded.to(device)
