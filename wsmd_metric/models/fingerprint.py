"""What tells one model from another: its weights, its active adapters and its config."""

from collections.abc import Sequence
from typing import Any

import torch
import xxhash

from .twin import text_encoder_of

# transformers 5 registers their position embeddings later than transformers 4 does.
_REORDERED = {
    "roberta",
    "xlm-roberta",
    "camembert",
    "data2vec-text",
    "roberta-prelayernorm",
    "xmod",
}
_EMBEDDING_ORDER = ("word_embeddings", "token_type_embeddings", "LayerNorm", "position_embeddings")
# Entries of a config that change the output and no weight, with the values that go unmentioned.
_USUAL: dict[str, tuple[Any, ...]] = {
    **dict.fromkeys(("hidden_act", "hidden_activation", "activation"), ("gelu",)),
    **dict.fromkeys(("is_decoder", "use_bidirectional_attention"), (False,)),
    **dict.fromkeys(("layer_norm_eps", "norm_eps", "rms_norm_eps"), (1e-12, 1e-7, 1e-6, 1e-5)),
    **dict.fromkeys(("is_causal", "local_attention", "query_pre_attn_scalar"), ()),
    "activation_function": ("gelu", "gelu_new"),
    "position_embedding_type": ("absolute",),
    "rope_theta": (10_000,),
}


def weights_digest(model: Any, embedding_order: Sequence[str] = _EMBEDDING_ORDER) -> str:
    """Hash the weights, alike on every machine and under every version of transformers."""
    named = _used_weights(model)
    if text_encoder_of(model).config.model_type in _REORDERED:
        places = {f"embeddings.{part}": at for at, part in enumerate(embedding_order)}
        named.sort(key=lambda entry: places.get(entry[0].rpartition(".")[0], len(places)))
    hashed = xxhash.xxh3_128()
    for _, weight in named:
        hashed.update(weight.float().cpu().contiguous().numpy())
    return hashed.hexdigest()


def behaviour(model: Any) -> list[str]:
    """Return what else changes the output. For a usual model there is nothing."""
    encoder = text_encoder_of(model)
    config = vars(encoder.config) | (getattr(encoder.config, "rope_parameters", None) or {})
    found = {
        f"{name}={config[name]}"
        for name, usual in _USUAL.items()
        if config.get(name) not in (None, *usual)
    }
    for layer in encoder.modules():
        if hasattr(type(layer), "adapter_layer_names"):  # PEFT
            active = [] if layer.disable_adapters else layer.active_adapters
            found.add(str([(name, getattr(layer, "scaling", {}).get(name)) for name in active]))
    return sorted(found)


def model_state(model: Any) -> tuple[Any, ...]:
    """Changes when a model is trained, moved or switched, and copies no weight to find out.

    torch's own counters would miss a write through `.data`.
    """
    weights = [weight for _, weight in _used_weights(model)]
    places = [(weight.device, weight.data_ptr()) for weight in weights]
    raw = [weight.reshape(-1).view(torch.uint8) for weight in weights]
    if all(part.is_cpu for part in raw):
        sums = [xxhash.xxh3_64_intdigest(part.numpy()) for part in raw]
    else:
        sums = torch.stack([part.sum().to(raw[0].device) for part in raw]).tolist()
    return places, sums, behaviour(model)


def _used_weights(model: Any) -> list[tuple[str, torch.Tensor]]:
    # The pooler is unused, and random when the checkpoint has none.
    named = text_encoder_of(model).named_parameters()
    return [(name, weight.detach()) for name, weight in named if "pooler" not in name]
