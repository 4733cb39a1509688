"""The formulas of `docs/method.md`, in its order. The first axis runs over links."""

from typing import Any

import torch
from torch import Tensor

from ..pooling import precise_type, unit

# A plan free to follow structure would hide a swap by pairing the swapped words crosswise.
_PLAN_WEIGHT = 0.05
_RATE = 8.0
_PULL_POWER = 4
_LEAST_LIKENESS = 1e-2
_LEAST_MASSES = 1e-30  # padding has none


def both_ways(attention: Tensor, back: float) -> Tensor:
    return attention.add(attention.mT, alpha=back) if back else attention


def with_subtrees(vectors: Tensor, shares: Tensor, subtrees: Tensor) -> Tensor:
    """For `swd`: after a word's vector, the mean of its subtrees' vectors, and 1 if it has any."""
    return torch.cat([vectors, shares @ subtrees, shares.sum(dim=1, keepdim=True)], dim=1)


def word_costs(first: Tensor, second: Tensor, cost: str) -> Tensor:
    """`C`, on a scale where unrelated words cost about 1."""
    if cost == "euclidean":  # under the root, float32's rounding would grow to 1e-4
        first, second = (one.to(precise_type(one.device)) for one in (first, second))
        squares = first.square().sum(-1)[..., None] + second.square().sum(-1)[..., None, :]
        return (squares / 2 - first @ second.mT).clamp_min(1e-20).sqrt()
    if cost == "swd":
        in_trees = first[..., -1:] @ second[..., -1:].mT
        return (1 + in_trees - first[..., :-1] @ second[..., :-1].mT).clamp_min(0) / 2
    return (1 - first @ second.mT).clamp_min(0)


def likeness(cost: Tensor) -> Tensor:
    return (1 - cost).clamp_min(0)


def with_equal_words(alike: Tensor, equal: Tensor) -> Tensor:
    """A word's vector shifts with its sentence, so the very same word is only half as unlike."""
    return alike + equal * (1 - alike) / 2


def centre(mass: Tensor, vectors: Tensor) -> Tensor:
    """The direction of a sentence's mean vector."""
    return unit((mass[..., None, :] @ vectors).squeeze(-2))


def pull(in_link: Tensor, in_any_link: Tensor) -> Tensor:
    """How far a word belongs to a link, from its best likeness there and in all of its links."""
    ratio = in_link.clamp_min(_LEAST_LIKENESS) / in_any_link.clamp_min(_LEAST_LIKENESS)
    return ratio**_PULL_POWER


def effective_words(u: Tensor, v: Tensor) -> Tensor:
    """`k`: attention among more words is thinner."""
    return 2 / (u.square().sum(dim=1) + v.square().sum(dim=1))


def plan_weight(k: Tensor, structure_weight: float) -> Tensor:
    return _PLAN_WEIGHT * structure_weight * k


def matched(plans: Tensor, alike: Tensor, u: Tensor, v: Tensor, fade: int) -> Tensor:
    """`Q`: the plan, faded where a word is split among partners or its partner is unlike it."""
    masses = u[:, :, None] * v[:, None, :]
    return plans**3 * (alike**fade / masses.clamp_min(_LEAST_MASSES))[:, None]


def disagreement(first: Tensor, second: Tensor, couplings: Tensor) -> Tensor:
    """`Σ (A[i,k] - B[j,l])² Q[i,j] Q[k,l]` for each head."""
    rows, columns = couplings.sum(dim=3)[..., None, :], couplings.sum(dim=2)[..., None, :]
    squares = (rows @ first.square() * rows).sum(-1) + (columns @ second.square() * columns).sum(-1)
    overlap = ((first @ couplings) * (couplings @ second)).sum(dim=(2, 3))
    return (squares[..., 0] - 2 * overlap).clamp_min(0)


def keep(structure: Tensor, structure_weight: float) -> Tensor:
    return torch.exp(-_RATE * structure_weight * structure)


def blend(of_words: Any, of_sentences: Any, sentence_weight: Any) -> Any:
    return (1 - sentence_weight) * of_words + sentence_weight * of_sentences


def below_one(cost: Tensor) -> Tensor:
    """Version 1's `W` bends toward 1 from 0.9. A plain cap would tie many unrelated pairs."""
    return torch.where(cost <= 0.9, cost, 1 - 0.1 * torch.exp(9 - 10 * cost))
