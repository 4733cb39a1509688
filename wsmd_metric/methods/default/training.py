"""The default's similarities with their gradients."""

from collections.abc import Sequence

import torch
from torch import Tensor

from ..interface import Method
from ..special_cases import Pair, triage
from .alignment import scores_of
from .method import DefaultMethod


def require_trainable(method: Method) -> DefaultMethod:
    """Return the method if gradients can pass through it."""
    if isinstance(method, DefaultMethod):
        return method
    if method.classifier:
        preset = "grounding" if method.settings.checks_sources else "strict"
        raise ValueError(
            f"The entailment check of {preset} has no gradients. Train with the default preset; "
            f"the trained model can then be scored under {preset}."
        )
    raise ValueError("The paper's fusions have no gradients. Train with the default preset.")


def similarities_with_gradients(method: DefaultMethod, pairs: Sequence[Pair]) -> Tensor:
    """Return a similarity for each pair of records that were read with gradients."""
    kinds = triage(pairs)
    similarities = torch.tensor(kinds.equal, dtype=torch.float32, device=method.encoder.device)
    if not kinds.rows:  # constants, on which a trainer still calls `backward`
        return similarities.requires_grad_(torch.is_grad_enabled())
    similarities[kinds.rows] = 1 - scores_of(method.align(kinds.ordered))["distance"].mean(dim=1)
    return similarities
