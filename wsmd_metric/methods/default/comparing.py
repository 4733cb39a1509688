"""Applies the formulas to padded batches of links. Only the plans come from outside torch."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...grouping import in_padded_batches
from ...settings import Settings
from ...transport import Padded, solve_padded
from . import formulas
from .links import Link, link_sentences
from .padding import Side, pad_side, pad_structures, pad_vectors
from .record import Text
from .versions import Steps

_CPU_CELLS, _GPU_CELLS = 200_000, 4_000_000  # of plans, over all heads


class Compared(NamedTuple):
    """A batch of links. A field with two parts has the first texts' side, then the second's."""

    links: list[Link]
    shares: list[Tensor]  # (links, words): what a word gives this link, of its text's mass
    matches: list[Tensor]  # (links, heads or 1, words): how well each word is matched
    structure: Tensor  # S, (links, heads)
    keep: Tensor  # (links, heads)
    cost: Tensor  # C, (links, n, m)
    cosine: Tensor  # (links,), of the sentences' mean vectors
    attention: list[Tensor]  # (links, heads, words, words)
    plans: Tensor  # P, (links, heads, n, m)
    couplings: Tensor  # Q, likewise

    @property
    def credits(self) -> list[Tensor]:
        """What each link adds to precision and to recall before `keep`, as (links, heads or 1)."""
        return [(s[:, None] * m).sum(dim=2) for s, m in zip(self.shares, self.matches, strict=True)]


class _Words(NamedTuple):
    """A batch of links before transport."""

    links: list[Link]
    sides: list[Side]
    nearest: list[Tensor]  # (links, words): the highest likeness within the link
    cost: Tensor
    cosine: Tensor


class Comparer(NamedTuple):
    settings: Settings
    steps: Steps
    width: int
    like: Tensor  # has the device and the type to work in
    threads: int

    def __call__(self, pairs: Sequence[tuple[Text, Text]]) -> Iterator[Compared]:
        links, slots, far_likeness = link_sentences(pairs, self.settings.cost)
        heads = len(links[0].sentences[0].structure)

        def cells(link: Link) -> int:
            return (heads + 1) * max(
                len(link.sentences[0].words), len(link.sentences[1].words)
            ) ** 2

        budget = _CPU_CELLS if self.like.is_cpu else _GPU_CELLS
        batches = [
            self._words(one, slots) for one in in_padded_batches(links, cells, budget, self.threads)
        ]
        every_slot = _flat([[side.slots for side in one.sides] for one in batches])
        blank = self.like.new_zeros(slots + 1)
        linked = blank.scatter_reduce(0, every_slot, _flat([b.nearest for b in batches]), "amax")
        best = linked.clone()
        for start, likeness in far_likeness:
            part = slice(start, start + len(likeness))
            best[part] = torch.maximum(linked[part], likeness.to(best))
        pulls = [
            [
                formulas.pull(one, linked[side.slots])
                for one, side in zip(b.nearest, b.sides, strict=True)
            ]
            for b in batches
        ]
        masses = _flat([[side.mass for side in one.sides] for one in batches])
        mass = _within_texts(blank.scatter_reduce(0, every_slot, masses, "amax"), pairs)
        share = mass / blank.index_add(0, every_slot, _flat(pulls)).clamp_min(1)
        for batch, pull in zip(batches, pulls, strict=True):
            yield self._transport(batch, pull, share, best)

    def _words(self, links: list[Link], spare_slot: int) -> _Words:
        sides, vectors, centres = [], [], []
        for at in (0, 1):
            sentences, starts = (
                [one.sentences[at] for one in links],
                [one.slots[at] for one in links],
            )
            sides.append(pad_side(sentences, starts, spare_slot, self.like))
            vectors.append(pad_vectors(sentences, self.like))
            centres.append(formulas.centre(sides[at].mass, vectors[at][..., : self.width]))
        # From float64 this rounds off what depends on the batch, so the solver's input does not.
        cost = formulas.word_costs(vectors[0], vectors[1], self.settings.cost).float().to(self.like)
        first, second = sides
        equal = first.spellings[:, :, None] == second.spellings[:, None]
        alike = formulas.with_equal_words(formulas.likeness(cost), equal)
        alike = alike * (first.mass[:, :, None] * second.mass[:, None]).sign()
        nearest = [alike.amax(dim=2), alike.amax(dim=1)]
        return _Words(links, sides, nearest, cost, (centres[0] * centres[1]).sum(dim=1))

    def _transport(
        self, batch: _Words, pulls: list[Tensor], share: Tensor, best: Tensor
    ) -> Compared:
        weight, sentence_weight = self.settings.structure_weight, self.settings.sentence_weight
        u, v = (side.mass * pull for side, pull in zip(batch.sides, pulls, strict=True))
        u, v = u / u.sum(dim=1, keepdim=True), v / v.sum(dim=1, keepdim=True)
        k = formulas.effective_words(u, v)
        both = zip(*(link.sentences for link in batch.links), strict=True)
        attention = [pad_structures(sentences, u.device) for sentences in both]
        plans = self.plans(batch, attention, u, v, formulas.plan_weight(k, weight))
        couplings = formulas.matched(plans, formulas.likeness(batch.cost), u, v, self.steps.fade)
        structure = k[:, None] * formulas.disagreement(
            attention[0].to(u), attention[1].to(u), couplings
        )
        if self.steps.best_partners:
            weights = sentence_weight * u.new_tensor([[link.is_sole] for link in batch.links])
            cosine = batch.cosine.clamp(0, 1)[:, None]
            matches = [
                formulas.blend(best[one.slots], cosine, weights)[:, None] for one in batch.sides
            ]
        else:
            moved = (plans * batch.cost[:, None]).sum(dim=(2, 3))
            apart = (1 - batch.cosine).clamp_min(0)[:, None]
            word = formulas.below_one(formulas.blend(moved, apart, sentence_weight))
            matches = [1 - word[..., None]] * 2
        shares = [share[side.slots] * pull for side, pull in zip(batch.sides, pulls, strict=True)]
        keep = formulas.keep(structure, weight)
        return Compared(
            batch.links, shares, matches, structure, keep, *batch[-2:], attention, plans, couplings
        )

    def plans(
        self, batch: _Words, attention: list[Tensor], u: Tensor, v: Tensor, weights: Tensor
    ) -> Tensor:
        """They are constants to autograd."""
        arrays = (one.detach().cpu().numpy() for one in (batch.cost, *attention, u, v, weights))
        sizes = np.column_stack([side.sizes for side in batch.sides])
        plans = solve_padded(Padded(sizes, *arrays), self.settings.solver, self.threads)
        return torch.from_numpy(plans).to(self.like)


def _flat(batches: Sequence[Sequence[Tensor]]) -> Tensor:
    return torch.cat([side.flatten() for sides in batches for side in sides])


def _within_texts(mass: Tensor, pairs: Sequence[tuple[Text, Text]]) -> Tensor:
    """Each slot's mass as a share of its text's. The spare slot is a text of its own."""
    sizes = [sum(len(one.words) for one in text.sentences) for pair in pairs for text in pair]
    text = torch.from_numpy(np.repeat(np.arange(len(sizes) + 1), [*sizes, 1])).to(mass.device)
    return mass / mass.new_zeros(len(sizes) + 1).index_add(0, text, mass).clamp_min(1e-30)[text]
