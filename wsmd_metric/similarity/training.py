"""The default's similarities with their gradients."""

from collections.abc import Sequence

import torch
from torch import Tensor

from ..encoding.record import Pair
from ..method.interface import Method
from ..method.references import triage
from .method import DefaultMethod
from .scores import credits_of, scores_of


def require_trainable(method: Method, preset: str) -> DefaultMethod:
    """Return the method if gradients can pass through it. `preset` names it in an error."""
    if method.classifier:
        raise ValueError(
            f"The entailment check of {preset} has no gradients. Train with the default preset; "
            f"the trained model can then be scored under {preset}."
        )
    if not isinstance(method, DefaultMethod):
        raise ValueError("Only the default's fusion has gradients. Train with the default preset.")
    return method


def similarities_with_gradients(method: DefaultMethod, pairs: Sequence[Pair]) -> Tensor:
    """Return a similarity for each pair of records that were read with gradients."""
    kinds = triage(pairs)
    similarities = torch.tensor(kinds.equal, dtype=torch.float32, device=method.encoder.device)
    if not kinds.rows:  # constants, on which a trainer still calls `backward`
        return similarities.requires_grad_(torch.is_grad_enabled())
    alignment = method.align([pairs[row] for row in kinds.rows])
    scores = scores_of(alignment, credits_of(alignment, method.options))
    similarities[kinds.rows] = 1 - scores["distance"].mean(dim=1)
    return similarities
