"""A private copy of a model that shares its weights.

The twin can be put in evaluation mode, switched to eager attention and hooked, while the model
that a user lent stays exactly as it is, even while other threads use it.
"""

import copy
from typing import Any

import torch
import xxhash


class _OneDnnLinear(torch.nn.Linear):
    """MKL, torch's choice for float32, has half of oneDNN's speed on AMD's AVX-512."""

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        return torch.ops.mkldnn._linear_pointwise(rows, self.weight, self.bias, "none", [], "")


def text_encoder_of(model: Any) -> Any:
    """The model without its task head or decoder."""
    base = getattr(model, "base_model", model)
    return base.encoder if hasattr(base, "encoder") and hasattr(base, "decoder") else base


def make_twin(model: Any, device: str, dtype: str) -> Any:
    source, precision = text_encoder_of(model), getattr(torch, dtype)
    shared: dict[int, Any] = {}
    for weight in source.parameters():
        moved = weight.detach().to(device, precision if weight.is_floating_point() else None)
        shared[id(weight)] = torch.nn.Parameter(moved, requires_grad=False)
    for buffer in source.buffers():
        shared[id(buffer)] = buffer.detach().to(device)
    twin = copy.deepcopy(source, shared).eval()
    use_onednn = device == "cpu" and _onednn_helps(precision)
    for module in twin.modules():
        if hasattr(getattr(module, "config", None), "_attn_implementation"):
            module.config._attn_implementation = "eager"
            module.config.use_cache = False
            module.config.output_attentions = module.config.output_hidden_states = False
        if use_onednn and type(module) is torch.nn.Linear:
            module.__class__ = _OneDnnLinear
    return twin


def _onednn_helps(precision: torch.dtype) -> bool:
    if torch.backends.cpu.get_cpu_capability() != "AVX512":  # without it, MKL is the faster
        return False
    try:
        ones = torch.ones(2, 2, dtype=precision)
        torch.ops.mkldnn._linear_pointwise(ones, ones, None, "none", [], "")
    except (AttributeError, RuntimeError):
        return False
    return True


def weights_digest(model: Any) -> str:
    """Changes with any weight, is the same on every machine, and is quick enough to repeat."""
    hashed = xxhash.xxh3_128()
    for name, weight in text_encoder_of(model).named_parameters():
        if "pooler" not in name:  # unused, and random when the checkpoint has none
            hashed.update(weight.detach().float().cpu().contiguous().numpy())
    return hashed.hexdigest()
