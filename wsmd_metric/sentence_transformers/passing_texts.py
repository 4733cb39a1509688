"""Takes texts through the stock data collator, which passes on only what `preprocess` returns."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

_TEXTS, _PROMPTS = "wsmd_texts", "wsmd_prompts"
_PADDING = b"\xff"  # never part of UTF-8


class _WithTexts:
    def __init__(self, preprocess: Callable[..., dict[str, Any]]) -> None:
        self._preprocess = preprocess

    def __call__(self, inputs: Any, prompt: str | None = None, **more: Any) -> dict[str, Any]:
        features = self._preprocess(inputs, prompt=prompt, **more)
        if len(inputs) and all(isinstance(one, str) for one in inputs):
            features[_TEXTS] = _as_tensor(inputs)
            if prompt is not None:
                features[_PROMPTS] = _as_tensor([prompt] * len(inputs))
        return features


def pass_texts_on(model: Any) -> None:
    """From now on, the model's features also hold their texts. Its forward pass ignores them."""
    if not hasattr(model, "preprocess"):
        raise ImportError("WSMDLoss needs sentence-transformers 5.4 or later. Upgrade it.")
    if not isinstance(model.preprocess, _WithTexts):
        model.preprocess = _WithTexts(model.preprocess)


def texts_of(features: Mapping[str, Any]) -> tuple[list[str], str | None]:
    """One column's texts, and its prompt."""
    if _TEXTS not in features:
        raise ValueError(
            "WSMDLoss got token ids without their texts. Make the loss before the trainer, pass "
            "it as loss=WSMDLoss(model), and keep the stock data collator. Columns must hold "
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
