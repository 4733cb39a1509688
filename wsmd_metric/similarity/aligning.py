"""Makes an `Alignment`: links sentences, finds each word's partner, and compares structure."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..plumbing.grouping import in_padded_batches
from . import formulas
from .alignment import Alignment, Link, Memberships, Transport
from .conflicts import conflicts_in
from .links import Candidates, Linking, joined, link_sentences
from .options import SimilarityOptions
from .placing import agreement_of_places
from .record import Sentence, Text
from .structure import Structure, compare_structure
from .words import Words, fit_between

_CPU_CELLS, _GPU_CELLS = 200_000, 4_000_000  # of plans, over all heads


class Aligner(NamedTuple):
    """The options, and where and how finely to compute."""

    options: SimilarityOptions
    width: int  # of the model's vectors
    device: torch.device
    dtype: torch.dtype
    threads: int


class _LinkBatch(NamedTuple):
    """Padded links before transport. A list has the first texts' side, then the second's."""

    links: list[Link]
    best: list[Candidates]  # (links, words): each word's best partner within the link
    overlaps: Tensor  # (links, 2)
    cost: Tensor  # (links, n, m)
    cosine: Tensor  # (links,), of the sentences' mean vectors


def align(
    pairs: Sequence[tuple[Text, Text]], aligner: Aligner, with_transports: bool = False
) -> Alignment:
    """Align pairs of texts that have words."""
    sentences = [sentence for pair in pairs for text in pair for sentence in text.sentences]
    words = Words.of(sentences, aligner.device)
    words = words._replace(mass=words.mass.to(aligner.dtype))
    linking = link_sentences(pairs, words, aligner.options.cost, aligner.dtype)
    batches = [_compare_words(links, words, aligner) for links in _in_batches(linking, aligner)]

    # A word takes the best partner in its links, or one elsewhere that fits better still.
    linked = joined([side for batch in batches for side in batch.best])
    far = [found._replace(fits=formulas.outside_links(found.fits)) for found in linking.anywhere]
    fits, partners = _best_of(joined([linked, *far]), len(words.mass))

    # Its mass is divided among its links, by their pull.
    in_any_link = torch.zeros_like(fits).scatter_reduce(0, linked.slots, linked.fits, "amax")
    pulls = [
        [formulas.pull(side.fits, in_any_link[side.slots]) for side in batch.best]
        for batch in batches
    ]
    copies = torch.from_numpy(linking.copies).to(words.mass)
    shares_of_text = words.mass * copies / _masses_of_texts(words.mass, linking)

    # Who did what to whom counts among all words, also those of a question.
    full_mass = _full_mass(sentences).to(words.mass)
    structures, transports = [], []
    for batch, of_batch in zip(batches, pulls, strict=True):
        masses = [
            full_mass[side.slots] * pull for side, pull in zip(batch.best, of_batch, strict=True)
        ]
        solved = compare_structure(
            batch.links, batch.cost, masses, aligner.options, aligner.threads
        )
        structures.append(solved.disagreement)
        transports += _transports(batch, solved) if with_transports else []
    links = [link for batch in batches for link in batch.links]
    overlaps = torch.cat([batch.overlaps for batch in batches])
    return Alignment(
        pairs=pairs,
        starts=linking.starts,
        memberships=_memberships(batches, pulls, shares_of_text),
        mass=words.mass,
        partners=partners,
        fits=fits,
        copies=copies,
        links=links,
        cosines=torch.cat([batch.cosine for batch in batches]),
        overlaps=overlaps,
        places=overlaps.new_tensor(agreement_of_places(pairs, links, overlaps)),
        conflicts=overlaps.new_tensor(conflicts_in(links, partners, fits, aligner.options.lang)),
        structure=torch.cat(structures),
        transports=transports,
    )


def _full_mass(sentences: Sequence[Sentence]) -> Tensor:
    """Return each slot's mass without regard to a question, and 0 for the blank slot."""
    masses = [one.mass if one.full_mass is None else one.full_mass for one in sentences]
    return torch.cat([*masses, torch.zeros_like(masses[0][:1])])


def _in_batches(linking: Linking, aligner: Aligner) -> list[list[Link]]:
    heads = len(linking.links[0].sentences[0].structure)

    def cells(link: Link) -> int:
        first, second = link.sentences
        return (heads + 1) * max(len(first.words), len(second.words)) ** 2

    budget = _CPU_CELLS if aligner.device.type == "cpu" else _GPU_CELLS
    return list(in_padded_batches(linking.links, cells, budget, aligner.threads))


def _compare_words(links: list[Link], words: Words, aligner: Aligner) -> _LinkBatch:
    slots = [_padded_slots(links, side, len(words.mass) - 1).to(aligner.device) for side in (0, 1)]
    sides = [words.take(of_side) for of_side in slots]
    found = fit_between(sides[0], sides[1], aligner.options.cost, aligner.dtype)

    best, overlaps, centres = [], [], []
    for side, other_axis in ((0, 2), (1, 1)):
        mass, vectors = sides[side].mass, sides[side].vectors[..., : aligner.width]
        fits, places = found.fit.max(dim=other_axis)
        best.append(Candidates(slots[side], fits, slots[1 - side].gather(1, places)))
        overlaps.append((mass * found.likeness.amax(dim=other_axis)).sum(1) / mass.sum(1))
        centres.append(formulas.centre(mass, vectors.to(mass)))
    cosine = (centres[0] * centres[1]).sum(dim=1)
    return _LinkBatch(links, best, torch.stack(overlaps, dim=1), found.cost, cosine)


def _padded_slots(links: list[Link], side: int, blank_slot: int) -> Tensor:
    starts = np.array([link.slots[side] for link in links])[:, None]
    sizes = np.array([len(link.sentences[side].words) for link in links])[:, None]
    places = np.arange(sizes.max())
    return torch.from_numpy(np.where(places < sizes, starts + places, blank_slot))


def _best_of(candidates: Candidates, slots: int) -> tuple[Tensor, Tensor]:
    """Return each word's highest fit, and the first partner that gives it."""
    fits = candidates.fits.new_zeros(slots)
    fits = fits.scatter_reduce(0, candidates.slots, candidates.fits, "amax")
    blank = candidates.partners.new_full((slots,), slots - 1)
    winners = torch.where(candidates.fits == fits[candidates.slots], candidates.partners, slots - 1)
    return fits, blank.scatter_reduce(0, candidates.slots, winners, "amin")


def _masses_of_texts(mass: Tensor, linking: Linking) -> Tensor:
    """Return, for each slot, the mass of its whole text."""
    sizes = np.diff([*np.ravel(linking.starts), len(mass)])
    text = torch.from_numpy(np.arange(len(sizes)).repeat(sizes)).to(mass.device)
    return mass.new_zeros(len(sizes)).index_add(0, text, mass)[text]


def _memberships(
    batches: list[_LinkBatch], pulls: list[list[Tensor]], shares_of_text: Tensor
) -> Memberships:
    """Drop the batches' padding, and divide each word's share of its text among its links."""
    blank_slot, slots, of_words = len(shares_of_text) - 1, [], []
    for batch, of_batch in zip(batches, pulls, strict=True):
        padded = torch.cat([side.slots for side in batch.best], dim=1)
        slots.append(padded[padded != blank_slot])
        of_words.append(torch.cat(of_batch, dim=1)[padded != blank_slot])
    slot, pull = torch.cat(slots), torch.cat(of_words)
    total_pull = torch.zeros_like(shares_of_text).index_add(0, slot, pull).clamp_min(1)
    sentences = (one for batch in batches for link in batch.links for one in link.sentences)
    sentence = torch.repeat_interleave(slot.new_tensor([len(one.words) for one in sentences]))
    shares = (shares_of_text / total_pull)[slot] * pull
    return Memberships(links=sentence // 2, sides=sentence % 2, slots=slot, shares=shares)


def _transports(batch: _LinkBatch, solved: Structure) -> list[Transport]:
    transports = []
    for row, link in enumerate(batch.links):
        n, m = (len(sentence.words) for sentence in link.sentences)
        padded = batch.cost[row], solved.plans[row], solved.couplings[row]
        transports.append(Transport(*(tensor[..., :n, :m] for tensor in padded)))
    return transports
