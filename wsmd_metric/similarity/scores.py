"""Precision and recall, as a function of an alignment."""

from typing import NamedTuple

import torch
from torch import Tensor

from . import formulas
from .alignment import Alignment
from .options import SimilarityOptions


class Credits(NamedTuple):
    """What the words and links of an alignment earn."""

    matches: Tensor  # (memberships,): the part of its share that a word earns in a link
    shares: Tensor  # (links, 2): the part of each text's mass that goes through a link
    of_words: Tensor  # (links, 2): what its words add to precision and to recall
    of_links: Tensor  # (links, 2, heads): what the link's structure leaves of that


def credits_of(alignment: Alignment, options: SimilarityOptions) -> Credits:
    """Apply the formulas of "Scores" in `docs/method.md`, up to the sums over links."""
    members, fits = alignment.memberships, alignment.fits
    capacity = formulas.capacity_factor(alignment.mass * alignment.copies, fits, alignment.partners)
    is_sole = fits.new_tensor([link.is_sole for link in alignment.links])[members.links]
    cosines = alignment.cosines.clamp(0, 1)[members.links]
    blended = formulas.blend(fits[members.slots], cosines, options.sentence_weight * is_sole)
    words = fits.new_tensor(
        [min(len(one.words) for one in link.sentences) for link in alignment.links]
    )
    under_its_heading, at_its_number = alignment.places.unbind(dim=1)
    in_place = formulas.place_factor(under_its_heading, at_its_number, words)
    of_link = in_place * formulas.conflict_factor(alignment.conflicts)
    matches = blended * capacity[members.slots] * of_link[members.links]

    def by_link_and_side(values: Tensor) -> Tensor:
        sums = values.new_zeros(2 * len(alignment.links))
        return sums.index_add(0, 2 * members.links + members.sides, values).view(-1, 2)

    of_words = by_link_and_side(members.shares * matches)
    factors = formulas.structure_factor(alignment.structure, options.structure_weight)
    of_links = of_words[:, :, None] * factors[:, None]
    return Credits(matches, by_link_and_side(members.shares), of_words, of_links)


def scores_of(alignment: Alignment, credits: Credits) -> dict[str, Tensor]:
    """Return each pair's terms, of shape (pairs, heads)."""
    pair_of_link = alignment.partners.new_tensor([link.pair for link in alignment.links])
    by_pair = pair_of_link, len(alignment.pairs)
    precision, recall = formulas.precision_and_recall(credits.of_links, *by_pair).unbind(dim=1)
    of_words = formulas.precision_and_recall(credits.of_words[:, :, None], *by_pair)
    weighted_structure = credits.shares.mean(dim=1, keepdim=True) * alignment.structure
    return {
        "distance": formulas.distance(precision, recall),
        "word": formulas.distance(*of_words.unbind(dim=1)).expand_as(precision),
        "structure": torch.zeros_like(precision).index_add(0, pair_of_link, weighted_structure),
        "precision": precision,
        "recall": recall,
    }
