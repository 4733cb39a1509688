"""Takes texts through the stock data collator, which passes on only what `preprocess` returns."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

_TEXTS, _PROMPTS = "wsmd_texts", "wsmd_prompts"
_PADDING = b"\xff"  # never part of UTF-8


class _WithTexts:
    """Stands in for the `preprocess` of a model's input module.

    It keeps the module and no bound method, which a spawned data worker could not unpickle.
    """

    def __init__(self, module: Any) -> None:
        self._module = module

    def __call__(self, inputs: Any, prompt: str | None = None, **more: Any) -> dict[str, Any]:
        features = type(self._module).preprocess(self._module, inputs, prompt=prompt, **more)
        if len(inputs) and all(isinstance(text, str) for text in inputs):
            features[_TEXTS] = _as_tensor(inputs)
            if prompt is not None:
                features[_PROMPTS] = _as_tensor([prompt] * len(inputs))
        return features


def pass_texts_on(model: Any) -> None:
    """Make the model's features hold their texts too. Its forward pass ignores them.

    The input module is changed, and not the model: a trainer may have taken the model's own
    `preprocess` for its collator already.
    """
    if not hasattr(model, "preprocess"):
        raise ImportError("WSMDLoss needs sentence-transformers 5.4 or later. Upgrade it.")
    model[0].preprocess = _WithTexts(model[0])


def texts_of(features: Mapping[str, Any]) -> tuple[list[str], str | None]:
    """Return one column's texts, and its prompt."""
    if _TEXTS not in features:
        raise ValueError(
            "WSMDLoss got token ids without their texts. Make the loss from the trainer's own "
            "model, as loss=WSMDLoss(model), and keep the stock data collator. Columns must hold "
            "plain texts."
        )
    prompt = _as_texts(features[_PROMPTS])[0] if _PROMPTS in features else None
    return _as_texts(features[_TEXTS]), prompt


def _as_tensor(texts: Sequence[str]) -> torch.Tensor:
    """Trainers move, split and join batches, and can do that to tensors only."""
    rows = [
        torch.frombuffer(bytearray(text.encode() + _PADDING), dtype=torch.uint8) for text in texts
    ]
    return pad_sequence(rows, batch_first=True, padding_value=_PADDING[0])


def _as_texts(rows: torch.Tensor) -> list[str]:
    return [row.tobytes().partition(_PADDING)[0].decode() for row in rows.cpu().numpy()]
