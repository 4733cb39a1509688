"""Which sentences of two texts are compared with each other."""

from collections.abc import Sequence
from itertools import accumulate, product
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from . import formulas
from .record import Sentence, Text

_CELLS_AT_ONCE = 1 << 22


class Link(NamedTuple):
    pair: int
    places: tuple[int, int]  # of the two sentences, in their texts
    sentences: tuple[Sentence, Sentence]
    slots: tuple[int, int]  # of their first words, among all words of all the pairs
    is_sole: bool  # whether neither sentence has another link


class Linking(NamedTuple):
    links: list[Link]
    words: int  # the number of slots
    far_likeness: list[tuple[int, Tensor]]  # from a slot on: each word's best in the whole text


def link_sentences(pairs: Sequence[tuple[Text, Text]], cost: str) -> Linking:
    links, far_likeness, slot = [], [], 0
    for row, (first, second) in enumerate(pairs):
        ours, theirs = first.sentences, second.sentences
        starts = list(accumulate((len(one.words) for one in (*ours, *theirs)), initial=slot))
        if min(len(ours), len(theirs)) == 1:
            places = list(product(range(len(ours)), range(len(theirs))))
        else:
            places, best = _by_best_partners(ours, theirs, cost)
            far_likeness.append((slot, best))
        degrees = [0] * len(starts)
        for a, b in places:
            degrees[a] += 1
            degrees[len(ours) + b] += 1
        for a, b in places:
            slots, is_sole = (
                (starts[a], starts[len(ours) + b]),
                degrees[a] == degrees[len(ours) + b] == 1,
            )
            links.append(Link(row, (a, b), (ours[a], theirs[b]), slots, is_sole))
        slot = starts[-1]
    return Linking(links, slot, far_likeness)


def _by_best_partners(
    ours: Sequence[Sentence], theirs: Sequence[Sentence], cost: str
) -> tuple[list[tuple[int, int]], Tensor]:
    """Each sentence is linked to the one with which it trades most, so links are few."""
    first, second = (torch.cat([one.vectors for one in side]) for side in (ours, theirs))
    (best, partner), (back_best, back_partner) = _best_partners(first, second, cost)
    owner, back_owner = (
        np.repeat(np.arange(len(side)), [len(one.words) for one in side]) for side in (ours, theirs)
    )
    cells = np.concatenate(
        [
            owner * len(theirs) + back_owner[partner.cpu().numpy()],
            owner[back_partner.cpu().numpy()] * len(theirs) + back_owner,
        ]
    )
    likeness = torch.cat([best, back_best])
    flows = (torch.cat([one.mass for one in (*ours, *theirs)]) * likeness).detach().cpu().numpy()
    trading, of_word = np.unique(cells, return_inverse=True)
    largest_first = trading[np.argsort(-np.bincount(of_word, flows), kind="stable")]
    ends = np.divmod(largest_first, len(theirs))
    chosen = np.union1d(*(np.unique(end, return_index=True)[1] for end in ends))
    return sorted(zip(ends[0][chosen].tolist(), ends[1][chosen].tolist(), strict=True)), likeness


def _best_partners(first: Tensor, second: Tensor, cost: str) -> list[tuple[Tensor, Tensor]]:
    """For each side, its words' highest likeness and their partners; in blocks, to bound memory."""
    rows, step = [], max(1, _CELLS_AT_ONCE // len(second))
    least = second.new_full((len(second),), torch.inf)
    partner = torch.zeros_like(least, dtype=torch.long)
    for start in range(0, len(first), step):
        costs = formulas.word_costs(first[start : start + step], second, cost).float()
        rows.append(costs.min(dim=1))
        found = costs.min(dim=0)
        partner = torch.where(found.values < least, found.indices + start, partner)
        least = torch.minimum(found.values, least)
    values, indices = (torch.cat(parts) for parts in zip(*rows, strict=True))
    return [(formulas.likeness(values), indices), (formulas.likeness(least), partner)]
