"""Makes an `Alignment`: links sentences, finds each word's partner, and compares structure."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...grouping import in_padded_batches
from ...settings import Settings
from . import formulas
from .alignment import Alignment, Link, Transport
from .links import Candidates, Linking, joined, link_sentences
from .record import Text
from .structure import Structure, compare_structure
from .words import Words, fit_between

_CPU_CELLS, _GPU_CELLS = 200_000, 4_000_000  # of plans, over all heads


class Aligner(NamedTuple):
    """The settings, and where and how finely to compute."""

    settings: Settings
    width: int  # of the model's vectors
    device: torch.device
    dtype: torch.dtype
    threads: int


class _LinkBatch(NamedTuple):
    """Padded links before transport. A list has the first texts' side, then the second's."""

    links: list[Link]
    masses: list[Tensor]  # (links, words)
    best: list[Candidates]  # (links, words): each word's best partner within the link
    overlaps: Tensor  # (links, 2)
    cost: Tensor  # (links, n, m)
    cosine: Tensor  # (links,), of the sentences' mean vectors


class _ByWord(NamedTuple):
    """What is known of each word from all of its links, by its slot."""

    fits: Tensor
    room: Tensor | None
    in_any_link: Tensor  # its best fit there
    share_per_pull: Tensor  # of its text's mass


class _Earned(NamedTuple):
    """What a batch of links adds to an alignment."""

    shares: Tensor
    credits: Tensor
    structure: Tensor
    transports: list[Transport]


def align(
    pairs: Sequence[tuple[Text, Text]], aligner: Aligner, with_transports: bool = False
) -> Alignment:
    """Align pairs of texts that have words."""
    settings, steps = aligner.settings, aligner.settings.steps
    sentences = [sentence for pair in pairs for text in pair for sentence in text.sentences]
    words = Words.of(sentences, aligner.device)
    words = words._replace(mass=words.mass.to(aligner.dtype))
    linking = link_sentences(pairs, words, settings, aligner.dtype)
    batches = [_compare_words(links, words, aligner) for links in _in_batches(linking, aligner)]

    # A word takes the best partner in its links, or one elsewhere that fits better still.
    linked = joined([side for batch in batches for side in batch.best])
    far = [found._replace(fits=steps.far_weight * found.fits) for found in linking.anywhere]
    fits, partners = _best_of(joined([linked, *far]), len(words.mass))
    copies = torch.from_numpy(linking.copies).to(words.mass)
    counted_mass = words.mass * copies
    room = formulas.room(counted_mass, fits, partners) if steps.limits_credit else None

    # Its mass is divided among its links, by their pull.
    in_any_link = torch.zeros_like(fits).scatter_reduce(0, linked.slots, linked.fits, "amax")
    pulls = formulas.pull(linked.fits, in_any_link[linked.slots])
    total_pull = torch.zeros_like(fits).index_add(0, linked.slots, pulls).clamp_min(1)
    share_per_pull = counted_mass / _masses_of_texts(words.mass, linking) / total_pull

    by_word = _ByWord(fits, room, in_any_link, share_per_pull)
    earned = [_earn(batch, by_word, aligner, with_transports) for batch in batches]
    structure = torch.cat([part.structure for part in earned])
    return Alignment(
        pairs=pairs,
        starts=linking.starts,
        partners=partners,
        fits=fits,
        copies=copies,
        links=[link for batch in batches for link in batch.links],
        shares=torch.cat([part.shares for part in earned]),
        credits=torch.cat([part.credits for part in earned]),
        overlaps=torch.cat([batch.overlaps for batch in batches]),
        structure=structure,
        keep=formulas.keep(structure, settings.structure_weight),
        transports=[transport for part in earned for transport in part.transports],
    )


def _in_batches(linking: Linking, aligner: Aligner) -> list[list[Link]]:
    heads = len(linking.links[0].sentences[0].structure)

    def cells(link: Link) -> int:
        first, second = link.sentences
        return (heads + 1) * max(len(first.words), len(second.words)) ** 2

    budget = _CPU_CELLS if aligner.device.type == "cpu" else _GPU_CELLS
    return list(in_padded_batches(linking.links, cells, budget, aligner.threads))


def _compare_words(links: list[Link], words: Words, aligner: Aligner) -> _LinkBatch:
    settings = aligner.settings
    slots = [_padded_slots(links, side, len(words.mass) - 1).to(aligner.device) for side in (0, 1)]
    sides = [words.take(of_side) for of_side in slots]
    found = fit_between(sides[0], sides[1], settings.cost, settings.steps, aligner.dtype)

    best, overlaps, centres = [], [], []
    for side, other_axis in ((0, 2), (1, 1)):
        mass, vectors = sides[side].mass, sides[side].vectors[..., : aligner.width]
        fits, places = found.fit.max(dim=other_axis)
        best.append(Candidates(slots[side], fits, slots[1 - side].gather(1, places)))
        overlaps.append((mass * found.likeness.amax(dim=other_axis)).sum(1) / mass.sum(1))
        centres.append(formulas.centre(mass, vectors.to(mass)))
    cosine = (centres[0] * centres[1]).sum(dim=1)
    masses = [side.mass for side in sides]
    return _LinkBatch(links, masses, best, torch.stack(overlaps, dim=1), found.cost, cosine)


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


def _earn(batch: _LinkBatch, by_word: _ByWord, aligner: Aligner, with_transports: bool) -> _Earned:
    pulls = [formulas.pull(side.fits, by_word.in_any_link[side.slots]) for side in batch.best]
    masses = [mass * pull for mass, pull in zip(batch.masses, pulls, strict=True)]
    solved = compare_structure(batch.links, batch.cost, masses, aligner.settings, aligner.threads)
    shares = [
        by_word.share_per_pull[side.slots] * pull
        for side, pull in zip(batch.best, pulls, strict=True)
    ]
    if aligner.settings.steps.best_partners:
        matches = _matches(batch, by_word, aligner.settings.sentence_weight)
    else:
        matches = _matches_of_version_1(batch, solved.plans, aligner.settings.sentence_weight)
    credits = [(shares[side][:, None] * matches[side]).sum(dim=2) for side in (0, 1)]
    return _Earned(
        shares=torch.stack([share.sum(dim=1) for share in shares], dim=1),
        credits=torch.stack(credits, dim=1),
        structure=solved.disagreement,
        transports=_transports(batch, shares, matches, solved) if with_transports else [],
    )


def _matches(batch: _LinkBatch, by_word: _ByWord, sentence_weight: float) -> list[Tensor]:
    """Return how well each word is matched, as (links, 1, words) for each side."""
    weights = sentence_weight * batch.cosine.new_tensor([[link.is_sole] for link in batch.links])
    cosine, matches = batch.cosine.clamp(0, 1)[:, None], []
    for side in batch.best:
        match = formulas.blend(by_word.fits[side.slots], cosine, weights)
        matches.append(match if by_word.room is None else match * by_word.room[side.slots])
    return [match[:, None] for match in matches]


def _matches_of_version_1(batch: _LinkBatch, plans: Tensor, sentence_weight: float) -> list[Tensor]:
    """All words of both sides have one match, from the plan's cost: (links, heads, 1)."""
    moved = (plans * batch.cost[:, None]).sum(dim=(2, 3))
    apart = (1 - batch.cosine).clamp_min(0)[:, None]
    match = 1 - formulas.below_one(formulas.blend(moved, apart, sentence_weight))[..., None]
    return [match, match]


def _transports(
    batch: _LinkBatch, shares: list[Tensor], matches: list[Tensor], solved: Structure
) -> list[Transport]:
    transports = []
    for row, link in enumerate(batch.links):
        n, m = (len(sentence.words) for sentence in link.sentences)
        transports.append(
            Transport(
                shares=(shares[0][row, :n], shares[1][row, :m]),
                matches=(matches[0][row, :, :n], matches[1][row, :, :m]),
                cost=batch.cost[row, :n, :m],
                cosine=batch.cosine[row],
                plans=solved.plans[row, :, :n, :m],
                couplings=solved.couplings[row, :, :n, :m],
            )
        )
    return transports
