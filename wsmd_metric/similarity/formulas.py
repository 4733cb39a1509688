"""The formulas of `docs/method.md`, in its order.

In the shapes, `n` and `m` count the words of a link's first and second sentence.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad

from ..claims.questions import MASS_OF_AN_ASKED_WORD
from ..encoding.facts import NO_ROLE, UNIT, Facts
from ..encoding.pooling import precise_type, unit
from ..text.quantities import are_equal

# A plan free to follow structure would hide a swap by pairing the swapped words crosswise.
_PLAN_WEIGHT = 0.05
_RATE = 8.0
_PULL_POWER = 4
_ATTENTION_BACK = 0.5  # the weight of the attention that a word gets, beside what it pays
_FADE = 3  # how fast structure stops counting as partners become unlike
_NEIGHBOUR_WEIGHT = 0.35  # the part of a word's fit that its neighbours have to earn
_FAR_WEIGHT = 0.7
_UNDER_ANOTHER_HEADING = 0.25  # about what an unrelated sentence earns
_LEFT_BY_A_CONFLICT = 0.7
_MOST_ALIKE = 0.99  # of two different words, which an encoder may read as one, as "año" and "ano"
_LEAST_FIT = 1e-2
_LEAST_MASS = 1e-30  # padding has none

# Words


def with_subtrees(vectors: Tensor, shares: Tensor, subtrees: Tensor) -> Tensor:
    """For `swd`, append to a word's vector the mean of its subtrees', and 1 if it has any."""
    return torch.cat([vectors, shares @ subtrees, shares.sum(dim=1, keepdim=True)], dim=1)


def mass_in_an_answer(mass: Tensor, is_asked: Tensor) -> Tensor:
    """Leave the question's words a trace of their mass, for an answer that has no others."""
    return mass * (1 - is_asked * (1 - MASS_OF_AN_ASKED_WORD))


def both_ways(attention: Tensor) -> Tensor:
    """Return a sentence's structure, `A = R + ½ Rᵀ`."""
    return attention.add(attention.mT, alpha=_ATTENTION_BACK)


def centre(mass: Tensor, vectors: Tensor) -> Tensor:
    """Return the direction of a sentence's mean vector."""
    return unit((mass[..., None, :] @ vectors).squeeze(-2))


# Likeness and fit


def word_costs(first: Tensor, second: Tensor, cost: str) -> Tensor:
    """Return `C`, of shape (..., n, m), on a scale where unrelated words cost about 1."""
    if cost == "euclidean":  # under the root, float32's rounding would grow to 1e-4
        first, second = (vectors.to(precise_type(vectors.device)) for vectors in (first, second))
        squares = first.square().sum(-1)[..., None] + second.square().sum(-1)[..., None, :]
        return (squares / 2 - first @ second.mT).clamp_min(1e-20).sqrt()
    if cost == "swd":
        in_trees = first[..., -1:] @ second[..., -1:].mT
        return (1 + in_trees - first[..., :-1] @ second[..., :-1].mT).clamp_min(0) / 2
    return (1 - first @ second.mT).clamp_min(0)


def likeness(cost: Tensor) -> Tensor:
    """Return `L`."""
    return (1 - cost).clamp_min(0)


def with_equal_words(alike: Tensor, first_spellings: Tensor, second_spellings: Tensor) -> Tensor:
    """Make the very same word only half as unlike, since a vector shifts with its sentence."""
    equal = first_spellings[..., :, None] == second_spellings[..., None, :]
    return torch.where(equal, (1 + alike) / 2, alike.clamp_max(_MOST_ALIKE))


def with_facts(
    alike: Tensor, facts: tuple[Tensor, Tensor], spellings: tuple[Tensor, Tensor]
) -> Tensor:
    """Let values decide between the words of two quantities, and case between "US" and "us".

    Equal quantities match in full however they are written, and unequal ones do not match. Few
    words have such facts, so only their cells are looked at.
    """
    has_facts = [(side[..., :2] != 0).any(dim=-1) for side in facts]
    cells = (has_facts[0][..., :, None] & has_facts[1][..., None, :]).nonzero(as_tuple=True)
    rows, columns = cells[:-1], (*cells[:-2], cells[-1])
    ours, theirs = Facts.of(facts[0][rows]), Facts.of(facts[1][columns])
    is_spelled_alike = spellings[0][rows] == spellings[1][columns]

    are_counterparts = (ours.role == theirs.role) & (ours.role != NO_ROLE)
    is_one_unit = (ours.role == UNIT) & (ours.value.unit == theirs.value.unit)
    is_one_kind = (ours.role != UNIT) | (ours.value.kind == theirs.value.kind)
    agree = (are_equal(ours.value, theirs.value) & is_one_kind) | is_one_unit
    differ_in_case = is_spelled_alike & (ours.case * theirs.case != 0) & (ours.case != theirs.case)
    found = torch.where(are_counterparts & agree & ~is_spelled_alike, 1, alike[cells])
    found = torch.where((are_counterparts & ~agree) | differ_in_case, 0, found)
    return alike.index_put(cells, found)


def with_neighbours(
    alike: Tensor, opens: tuple[Tensor, Tensor], closes: tuple[Tensor, Tensor]
) -> Tensor:
    """Return the fit `F`: a word keeps all of its likeness only if a neighbour matches too.

    `opens` and `closes` mark the first and the last word of each sentence, for each side.
    """

    def at_edges(neighbours: Tensor, edges: tuple[Tensor, Tensor]) -> Tensor:
        """An edge of a sentence matches only another."""
        first, second = edges[0][..., :, None], edges[1][..., None, :]
        return torch.where(first | second, (first & second).to(neighbours), neighbours)

    before = at_edges(pad(alike[..., :-1, :-1], (1, 0, 1, 0)), opens)
    after = at_edges(pad(alike[..., 1:, 1:], (0, 1, 0, 1)), closes)
    return alike * (1 - _NEIGHBOUR_WEIGHT + _NEIGHBOUR_WEIGHT * torch.maximum(before, after))


# Links


def pull(in_link: Tensor, in_any_link: Tensor) -> Tensor:
    """Return how far a word belongs to a link, from its best fit there and in all its links."""
    return (in_link.clamp_min(_LEAST_FIT) / in_any_link.clamp_min(_LEAST_FIT)) ** _PULL_POWER


def outside_links(fits: Tensor) -> Tensor:
    """Return what a fit counts for if the two words' sentences are not linked."""
    return _FAR_WEIGHT * fits


# Structure


def effective_words(u: Tensor, v: Tensor) -> Tensor:
    """Return `k`, of shape (links,). It makes up for attention being thinner among more words."""
    return 2 / (u.square().sum(dim=1) + v.square().sum(dim=1))


def plan_weight(k: Tensor, structure_weight: float) -> Tensor:
    """Return the weight of structure in the problem that the plan `P` solves."""
    return _PLAN_WEIGHT * structure_weight * k


def matched(plans: Tensor, alike: Tensor, u: Tensor, v: Tensor) -> Tensor:
    """Return `Q`: the plan, faded where a word is split among partners or has an unlike one."""
    masses = u[:, :, None] * v[:, None, :]  # (links, n, m)
    return plans**3 * (alike**_FADE / masses.clamp_min(_LEAST_MASS))[:, None]


def disagreement(first: Tensor, second: Tensor, couplings: Tensor) -> Tensor:
    """Return `Σ (A[i,k] - B[j,l])² Q[i,j] Q[k,l]`, of shape (links, heads)."""
    rows, columns = couplings.sum(dim=3)[..., None, :], couplings.sum(dim=2)[..., None, :]
    squares = (rows @ first.square() * rows).sum(-1) + (columns @ second.square() * columns).sum(-1)
    overlap = ((first @ couplings) * (couplings @ second)).sum(dim=(2, 3))
    return (squares[..., 0] - 2 * overlap).clamp_min(0)


def structure_factor(structure: Tensor, structure_weight: float) -> Tensor:
    """Return the part of a link's credit that its structure leaves."""
    return torch.exp(-_RATE * structure_weight * structure)


# Scores


def capacity_factor(mass: Tensor, fit: Tensor, partners: Tensor) -> Tensor:
    """Return the part of its credit that each word keeps, as a partner has only so much mass.

    All three have the shape (words,), and `partners` holds positions among those words.
    """
    loads = torch.zeros_like(mass).index_add(0, partners, mass * fit.square())
    capacity = torch.maximum(mass[partners], mass).clamp_min(_LEAST_MASS)
    return capacity / torch.maximum(loads[partners], capacity)


def place_factor(under_its_heading: Tensor, at_its_number: Tensor, words: Tensor) -> Tensor:
    """Return the part of its credit that a link keeps if its sentences stand in other places.

    The first two are shares from 0 to 1. Another number costs as two unmatched words would.
    """
    of_heading = under_its_heading + (1 - under_its_heading) * _UNDER_ANOTHER_HEADING
    return of_heading * (at_its_number + (1 - at_its_number) * words / (words + 2))


def conflict_factor(has_conflict: Tensor) -> Tensor:
    """Return the part of its credit that a link keeps if a negation or a number sets it apart."""
    return 1 - has_conflict * (1 - _LEFT_BY_A_CONFLICT)


def blend(of_words: Any, of_sentences: Any, sentence_weight: Any) -> Any:
    """Mix what the words give with what their sentences' mean vectors give."""
    return (1 - sentence_weight) * of_words + sentence_weight * of_sentences


def precision_and_recall(credits: Tensor, pair_of_link: Tensor, pairs: int) -> Tensor:
    """Add up each pair's links, from the shape (links, 2, heads) to (pairs, 2, heads)."""
    return credits.new_zeros(pairs, *credits.shape[1:]).index_add(0, pair_of_link, credits)


def distance(precision: Any, recall: Any) -> Any:
    """Return 1 less the similarity."""
    return 1 - (precision + recall) / 2
