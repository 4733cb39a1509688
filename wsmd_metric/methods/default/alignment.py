"""An alignment of a batch of pairs. Scores, checks, explanations and the loss are read off it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from . import formulas
from .record import Sentence, Text


class Link(NamedTuple):
    """Two sentences that are compared with each other.

    A field with two parts has the first text's side, then the second's. A *slot* is a word's
    position among all words of all the pairs.
    """

    pair: int
    places: tuple[int, int]  # of the two sentences, in their texts
    sentences: tuple[Sentence, Sentence]
    slots: tuple[int, int]  # of their first words
    is_sole: bool  # whether neither sentence has another link


class Transport(NamedTuple):
    """What an explanation needs to know of one link, word by word."""

    shares: tuple[Tensor, Tensor]  # (n,) and (m,): what a word gives the link, of its text's mass
    matches: tuple[Tensor, Tensor]  # (heads or 1, n or m or 1): how well each word is matched
    cost: Tensor  # C, (n, m)
    cosine: Tensor  # of the two sentences' mean vectors
    plans: Tensor  # P, (heads, n, m)
    couplings: Tensor  # Q, likewise


@dataclass(frozen=True)
class Alignment:
    """Its tensors are on the model's device, and carry any gradients of the texts' records.

    Words and sentences are in the order of their `SplitText`, which has their spans.
    """

    pairs: Sequence[tuple[Text, Text]]
    starts: list[tuple[int, int]]  # for each pair, the slots of its two texts' first words

    # For each word, by its slot.
    partners: Tensor  # the slot of the word of the other text that it fits best
    fits: Tensor  # how well it does
    copies: Tensor  # how many copies of its sentence it earns credit for; 0 in a later copy

    # For each link.
    links: list[Link]
    shares: Tensor  # (links, 2): the part of each text's mass that goes through it
    credits: Tensor  # (links, 2, heads or 1): what it adds to precision and recall, before `keep`
    overlaps: Tensor  # (links, 2): how much of each sentence's words the other has, from 0 to 1
    structure: Tensor  # S, (links, heads)
    keep: Tensor  # (links, heads)
    transports: list[Transport]  # empty unless asked for, since they are large


def scores_of(alignment: Alignment) -> dict[str, Tensor]:
    """Return each pair's terms, of shape (pairs, heads)."""
    credits, keep = alignment.credits, alignment.keep
    pair_of_link = torch.tensor([link.pair for link in alignment.links], device=keep.device)
    by_pair = pair_of_link, len(alignment.pairs)
    precision, recall = formulas.precision_and_recall(credits, keep, *by_pair).unbind(dim=1)
    of_words = formulas.precision_and_recall(credits, torch.ones_like(keep), *by_pair)
    weighted_structure = alignment.shares.mean(dim=1, keepdim=True) * alignment.structure
    return {
        "distance": formulas.distance(precision, recall),
        "word": formulas.distance(*of_words.unbind(dim=1)),
        "structure": torch.zeros_like(precision).index_add(0, pair_of_link, weighted_structure),
        "precision": precision,
        "recall": recall,
    }
