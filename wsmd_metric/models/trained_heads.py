"""The heads that a model was trained on. They are in its config, so every checkpoint has them."""

from typing import Any

from ..options.declaring import Head
from ..options.values import checked, head_list
from ..plumbing.notices import warn

_KEY, _VERSION = "wsmd_training", 1


def keep_trained_heads(model: Any, heads: tuple[Head, ...]) -> None:
    setattr(model.config, _KEY, {"format_version": _VERSION, "heads": list(map(list, heads))})
    if getattr(model, "peft_config", None):
        warn(
            "An adapter is saved without its model's config, which holds the heads. When you open "
            f"it or resume, pass heads={list(heads)}."
        )


def trained_heads(model: Any) -> tuple[Head, ...] | None:
    entry = getattr(model.config, _KEY, None)
    if entry is None:
        return None
    if not isinstance(entry, dict) or entry.get("format_version") != _VERSION:
        raise ValueError(
            f"This release of wsmd-metric reads version {_VERSION} of {_KEY} in a model's config, "
            "and this model has another. Upgrade the package, or pass heads."
        )
    return checked(f"heads in the config's {_KEY}", entry.get("heads"), head_list)
