"""A private copy of a model that shares its weights.

The twin can be put in evaluation mode, switched to eager attention and hooked, while the model
that a user lent stays exactly as it is, even while other threads use it.
"""

import copy
from typing import Any

import torch
from torch import Tensor

_ACCELERATE_MARKS = {"_original_forward", "_hf_hook"}


class _OneDnnLinear(torch.nn.Linear):
    """MKL, torch's choice for float32, has half of oneDNN's speed on AMD's AVX-512."""

    def forward(self, rows: Tensor) -> Tensor:
        # In training, the kernels that oneDNN keeps for each new shape make memory grow.
        if torch.is_grad_enabled() or torch.is_autocast_enabled("cpu"):
            return super().forward(rows)
        return _onednn(rows, self.weight, self.bias)


def _onednn(rows: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    return torch.ops.mkldnn._linear_pointwise(rows, weight, bias, "none", [], "")


def text_encoder_of(model: Any) -> Any:
    """Return the model without its task head or decoder."""
    model = model.get_base_model() if hasattr(model, "get_base_model") else model  # PEFT
    base = getattr(model, "base_model", model)
    return base.encoder if hasattr(base, "encoder") and hasattr(base, "decoder") else base


def make_twin(model: Any, device: str, dtype: str) -> Any:
    """Copy the modules, in evaluation mode and with eager attention, but share the weights."""
    source, precision = text_encoder_of(model), getattr(torch, dtype)
    shared: dict[int, Any] = {}
    for weight in source.parameters():
        if weight.is_meta:
            raise ValueError(
                "Some of the model's weights are offloaded. Load it without a device_map, or pass "
                "its name."
            )
        moved = weight.detach().to(device, precision if weight.is_floating_point() else None)
        # Gradients reach a weight that needed no copy.
        in_place = (moved.device, moved.dtype) == (weight.device, weight.dtype)
        shared[id(weight)] = weight if in_place else torch.nn.Parameter(moved, requires_grad=False)
    for buffer in source.buffers():
        shared[id(buffer)] = buffer.detach().to(device)
    # accelerate wraps `forward`, to change the precision or to move tensors.
    wrapped = [module for module in source.modules() if vars(module).keys() & _ACCELERATE_MARKS]
    shared |= {id(vars(module)["forward"]): None for module in wrapped if "forward" in vars(module)}
    twin = copy.deepcopy(source, shared).eval()
    for module in twin.modules():
        if vars(module).keys() & _ACCELERATE_MARKS:
            vars(module).pop("forward", None)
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
    """MKL is the faster on Intel, and without AVX-512. Older versions of torch name no maker."""
    about: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    is_intel = "Intel" in about.get("cpu_name", "")
    is_wide = torch.backends.cpu.get_cpu_capability() == "AVX512"
    return is_wide and not is_intel and _onednn_runs(precision)


def _onednn_runs(precision: torch.dtype) -> bool:
    try:
        ones = torch.ones(2, 2, dtype=precision)
        _onednn(ones, ones)
    except (AttributeError, RuntimeError):
        return False
    return True
