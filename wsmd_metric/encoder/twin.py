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
        if torch.is_grad_enabled():  # oneDNN's call has no derivative
            return super().forward(rows)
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
        # Gradients reach a weight that needed no copy.
        in_place = (moved.device, moved.dtype) == (weight.device, weight.dtype)
        shared[id(weight)] = weight if in_place else torch.nn.Parameter(moved, requires_grad=False)
    for buffer in source.buffers():
        shared[id(buffer)] = buffer.detach().to(device)
    twin = copy.deepcopy(source, shared).eval()
    for module in twin.modules():
        if hasattr(getattr(module, "config", None), "_attn_implementation"):
            module.config._attn_implementation = "eager"
            module.config.use_cache = False
            module.config.output_attentions = module.config.output_hidden_states = False
    speed_up(twin, device, dtype)
    return twin


def speed_up(model: Any, device: str, dtype: str) -> None:
    if device == "cpu" and _onednn_helps(getattr(torch, dtype)):
        for module in model.modules():
            if type(module) is torch.nn.Linear:
                module.__class__ = _OneDnnLinear


def _onednn_helps(precision: torch.dtype) -> bool:
    if torch.backends.cpu.get_cpu_capability() != "AVX512":  # without it, MKL is the faster
        return False
    try:
        ones = torch.ones(2, 2, dtype=precision)
        torch.ops.mkldnn._linear_pointwise(ones, ones, None, "none", [], "")
    except (AttributeError, RuntimeError):
        return False
    return True


def _used_weights(model: Any) -> list[torch.Tensor]:
    # The pooler is unused, and random when the checkpoint has none.
    named = text_encoder_of(model).named_parameters()
    return [weight.detach() for name, weight in named if "pooler" not in name]


def weights_digest(model: Any) -> str:
    """Changes with any weight, and is the same on every machine."""
    hashed = xxhash.xxh3_128()
    for weight in _used_weights(model):
        hashed.update(weight.float().cpu().contiguous().numpy())
    return hashed.hexdigest()


def weights_state(model: Any) -> tuple[Any, ...]:
    """Changes when a model is trained or moved, and copies no weight to find out.

    torch's own counters would miss a write through `.data`.
    """
    weights = _used_weights(model)
    places = [(weight.device, weight.data_ptr()) for weight in weights]
    raw = [weight.reshape(-1).view(torch.uint8) for weight in weights]
    if all(one.is_cpu for one in raw):
        return places, [xxhash.xxh3_64_intdigest(one.numpy()) for one in raw]
    return places, torch.stack([one.sum().to(raw[0].device) for one in raw]).tolist()
