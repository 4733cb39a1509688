"""An alignment of a batch of pairs: which words and sentences go together, and how well."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from torch import Tensor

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


class Memberships(NamedTuple):
    """Each word's part in each of its links: link after link, the first sentence's words first.

    Every field has the shape (memberships,).
    """

    links: Tensor  # the link's position
    sides: Tensor  # 0 for a word of the first text, 1 for one of the second
    slots: Tensor
    shares: Tensor  # what the word gives the link, of its text's mass


class Transport(NamedTuple):
    """What an explanation needs to know of one link, word by word."""

    cost: Tensor  # C, (n, m)
    plans: Tensor  # P, (heads, n, m)
    couplings: Tensor  # Q, likewise


@dataclass(frozen=True)
class Alignment:
    """Its tensors are on the model's device, and carry any gradients of the texts' records.

    Words and sentences are in the order of their `SplitText`, which has their spans.
    """

    pairs: Sequence[tuple[Text, Text]]
    starts: list[tuple[int, int]]  # for each pair, the slots of its two texts' first words
    memberships: Memberships

    # For each word, by its slot.
    mass: Tensor
    partners: Tensor  # the slot of the word of the other text that it fits best
    fits: Tensor  # how well it does
    copies: Tensor  # how many copies of its sentence it earns credit for; 0 in a later copy

    # For each link.
    links: list[Link]
    cosines: Tensor  # (links,), of the two sentences' mean vectors
    overlaps: Tensor  # (links, 2): how much of each sentence's words the other has, from 0 to 1
    places: Tensor  # (links, 2): how far they stand under one heading, and at one number
    conflicts: Tensor  # (links,): 1 where a negation or a number sets the two apart, and else 0
    structure: Tensor  # S, (links, heads)
    transports: list[Transport]  # empty unless asked for, since they are large
