"""Which sentences of two texts are compared with each other."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, product
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..plumbing.grouping import in_groups
from .alignment import Link
from .record import Sentence, Text
from .words import Words, fit_between

_CELLS_AT_ONCE = 1 << 21


class Candidates(NamedTuple):
    """For some words, the best partner that each has found. All fields have one shape."""

    slots: Tensor
    fits: Tensor
    partners: Tensor  # slots too


class Linking(NamedTuple):
    links: list[Link]
    starts: list[tuple[int, int]]  # for each pair, the slots of its two texts' first words
    copies: np.ndarray  # (slots,): for how many copies of its sentence a word earns credit
    anywhere: list[Candidates]  # from the whole other text, where the links leave some of it out


class _Side(NamedTuple):
    """One text of a pair."""

    sentences: Sequence[Sentence]
    starts: list[int]  # the slot of each sentence's first word, and the slot after the last word
    repeats: dict[int, int]  # for each sentence that is aligned, how often the text has it

    def slots_of(self, places: Sequence[int]) -> np.ndarray:
        return np.concatenate([np.arange(self.starts[at], self.starts[at + 1]) for at in places])


def link_sentences(
    pairs: Sequence[tuple[Text, Text]], words: Words, cost: str, dtype: torch.dtype
) -> Linking:
    """Link each pair's sentences. `words` has all the pairs' words, in their order."""
    linking = Linking([], [], np.ones(len(words.mass)), [])
    slot = 0
    for row, (first_text, second_text) in enumerate(pairs):
        first = _side_of(first_text, slot)
        second = _side_of(second_text, first.starts[-1])
        slot = second.starts[-1]
        if min(len(first.repeats), len(second.repeats)) == 1:
            places = list(product(first.repeats, second.repeats))
        else:
            outward, inward = _best_partners(first, second, words, cost, dtype)
            places = _trading_most(first, second, outward, inward, words.mass)
            linking.anywhere.extend([outward, inward])
        linking.starts.append((first.starts[0], second.starts[0]))
        linking.links.extend(_as_links(row, places, first, second))
        for side, other, turn in ((first, second, 1), (second, first, -1)):
            if len(side.repeats) < len(side.sentences):
                _count_copies(linking.copies, side, other, [both[::turn] for both in places])
    return linking


def _side_of(text: Text, first_slot: int) -> _Side:
    """Only the first copy of a sentence is aligned."""
    sentences = text.sentences
    starts = list(accumulate((len(sentence.words) for sentence in sentences), initial=first_slot))
    first_places: dict[str, int] = {}
    places = [first_places.setdefault(sentence.key, at) for at, sentence in enumerate(sentences)]
    return _Side(sentences, starts, Counter(places))


def _as_links(row: int, places: list[tuple[int, int]], first: _Side, second: _Side) -> list[Link]:
    first_links, second_links = (Counter(side) for side in zip(*places, strict=True))
    return [
        Link(
            pair=row,
            places=(ours, theirs),
            sentences=(first.sentences[ours], second.sentences[theirs]),
            slots=(first.starts[ours], second.starts[theirs]),
            is_sole=first_links[ours] == second_links[theirs] == 1,
        )
        for ours, theirs in places
    ]


def _count_copies(
    copies: np.ndarray, side: _Side, other: _Side, places: list[tuple[int, ...]]
) -> None:
    """A sentence earns credit for no more copies than a sentence that it is linked to has."""
    copies[side.starts[0] : side.starts[-1]] = 0
    for ours, theirs in places:
        of_sentence = copies[side.starts[ours] : side.starts[ours + 1]]
        of_sentence[:] = max(of_sentence[0], min(side.repeats[ours], other.repeats[theirs]))


def _best_partners(
    first: _Side, second: _Side, words: Words, cost: str, dtype: torch.dtype
) -> tuple[Candidates, Candidates]:
    """Find each word's partner in the whole other text: outward, and inward.

    The first text goes a few sentences at a time, which bounds the memory.
    """
    device = words.mass.device
    our_slots, their_slots = (
        torch.from_numpy(side.slots_of(list(side.repeats))).to(device) for side in (first, second)
    )
    theirs, inward, done = words.take(their_slots), None, 0
    # Made ahead: small results left between the large blocks would keep those from being reused.
    fits = torch.empty(len(our_slots), dtype=dtype, device=device)
    outward = Candidates(our_slots, fits, torch.empty_like(our_slots))

    def cells(place: int) -> int:
        return len(first.sentences[place].words) * len(their_slots)

    for places in in_groups(first.repeats, cells, _CELLS_AT_ONCE):
        block = slice(done, done + sum(len(first.sentences[place].words) for place in places))
        ours, done = words.take(our_slots[block]), block.stop
        fit = fit_between(ours, theirs, cost, dtype).fit
        by_row, by_column = fit.max(dim=1), fit.max(dim=0)
        outward.fits[block], outward.partners[block] = by_row.values, their_slots[by_row.indices]
        latest = Candidates(their_slots, by_column.values, our_slots[block][by_column.indices])
        inward = latest if inward is None else _better_of(inward, latest)
    assert inward is not None
    return outward, inward


def _better_of(earlier: Candidates, later: Candidates) -> Candidates:
    is_better = later.fits > earlier.fits
    return Candidates(*(torch.where(is_better, *both) for both in zip(later, earlier, strict=True)))


def joined(parts: Sequence[Candidates]) -> Candidates:
    """Put candidates of any shapes in one row."""
    fields = zip(*parts, strict=True)
    return Candidates(*(torch.cat([tensor.flatten() for tensor in field]) for field in fields))


def _trading_most(
    first: _Side, second: _Side, outward: Candidates, inward: Candidates, mass: Tensor
) -> list[tuple[int, int]]:
    """Link each sentence to the one with which it trades most mass, so that links are few."""
    both = joined([outward, inward])
    flows = (mass[both.slots] * both.fits).detach().cpu().numpy()
    ends = torch.stack([both.slots, both.partners]).cpu().numpy()
    # Of a word and its partner, the one in the first text has the lower slot.
    ours = np.searchsorted(first.starts, ends.min(axis=0), side="right") - 1
    theirs = np.searchsorted(second.starts, ends.max(axis=0), side="right") - 1

    trading, of_word = np.unique(ours * len(second.sentences) + theirs, return_inverse=True)
    largest_first = trading[np.argsort(-np.bincount(of_word, flows), kind="stable")]
    ours, theirs = np.divmod(largest_first, len(second.sentences))
    chosen = np.union1d(*(np.unique(side, return_index=True)[1] for side in (ours, theirs)))
    return sorted(zip(ours[chosen].tolist(), theirs[chosen].tolist(), strict=True))
