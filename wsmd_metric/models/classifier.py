"""Runs a Hugging Face NLI classifier over pairs of a premise and a hypothesis."""

import copy
import re
import threading
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch
import xxhash

from ..options.signatures import digest
from ..plumbing.grouping import in_padded_batches
from .encoder import Encoder, label_of
from .taps import require_finite
from .tokens import require_vocabulary, token_limit
from .twin import speed_up

_CPU_BATCH_TOKENS, _GPU_BATCH_TOKENS = 1024, 8192
_MOST_SPECIAL_TOKENS = 8
_SUPPORT = r"entail|support|consistent|faithful|grounded|factual"


class Classifier:
    def __init__(self, model: Any, tokenizer: Any, name: str, device: str, dtype: str) -> None:
        labels = [str(label).lower() for _, label in sorted(model.config.id2label.items())]
        self._order = _order_of(labels, name)
        require_vocabulary(tokenizer, name)
        hashed = xxhash.xxh3_128()
        for _, weight in sorted(model.named_parameters()):
            hashed.update(weight.detach().contiguous().numpy())
        self.fingerprint = digest(hashed.hexdigest(), str((labels, len(tokenizer))))
        self.name, self.label = name, label_of(name, self.fingerprint)
        self._limit = token_limit(model.base_model, tokenizer)
        self._model, self._device = model.to(device, getattr(torch, dtype)).eval(), device
        self._dtype = dtype
        self._tokenizer, self._tokenizing = tokenizer, threading.Lock()
        pad_ids = tokenizer.pad_token_id, getattr(model.config, "pad_token_id", None)
        self._can_pad = None not in pad_ids
        speed_up(self._model, device, dtype)
        for module in self._model.modules():
            if type(module).__name__ == "DisentangledSelfAttention" and hasattr(
                module, "pos_ebd_size"
            ):
                _read_near_positions_only(module)

    @cached_property
    def encoder(self) -> Encoder:
        """The same weights without their head, to read a sentence alone."""
        with self._tokenizing:
            return Encoder(self._model, self._tokenizer, self.name, self._device, self._dtype)

    def is_too_long(self, premise: str, hypothesis: str) -> bool:
        """Tell whether `logits` has to cut this pair short."""
        if len((premise + hypothesis).encode()) < self._limit - _MOST_SPECIAL_TOKENS:
            return False
        with self._tokenizing:
            tokens = self._tokenizer(premise, hypothesis, split_special_tokens=True, verbose=False)
        return len(tokens["input_ids"]) > self._limit

    def logits(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """Return a row for each pair: entailment, contradiction, then any other labels.

        A checker with two labels knows no contradiction, which is then minus infinity.
        """
        logits = np.full((len(pairs), len(self._order)), -np.inf)
        if not pairs:
            return logits
        with self._tokenizing:
            encoded = self._tokenizer(
                *map(list, zip(*pairs, strict=True)),
                truncation=True,
                max_length=self._limit,
                split_special_tokens=True,
            )
        budget = _CPU_BATCH_TOKENS if self._device == "cpu" else _GPU_BATCH_TOKENS
        lengths = [len(ids) for ids in encoded["input_ids"]]
        for rows in in_padded_batches(
            range(len(pairs)), lengths.__getitem__, budget * self._can_pad
        ):
            part = {name: [values[row] for row in rows] for name, values in encoded.items()}
            batch = self._tokenizer.pad(part, padding=self._can_pad, return_tensors="pt")
            batch = batch.to(self._device)
            with (
                torch.inference_mode(),
                torch.autocast(batch["input_ids"].device.type, enabled=False),
            ):
                found = self._model(**batch).logits.float()
            require_finite(found)
            for column, label in enumerate(self._order):
                if label is not None:
                    logits[rows, column] = found[:, label].cpu().numpy()
        return logits


def _order_of(labels: list[str], name: str) -> list[int | None]:
    """Return the positions of entailment, of contradiction if there is one, and of the rest.

    Two labels without names are read as checkers are trained: 1 is supported.
    """
    supports = [at for at, label in enumerate(labels) if re.match(_SUPPORT, label)]
    denials = [at for at, label in enumerate(labels) if re.match("contradict|refut", label)]
    if [label.removeprefix("label_") for label in labels] == ["0", "1"]:
        supports = [1]
    if len(supports) != 1 or len(denials) != 1 and len(labels) != 2:
        raise ValueError(
            f"entailment_model {name!r} has the labels {', '.join(labels)}. Its config's id2label "
            "must name entailment and contradiction, or two labels such as supported and "
            "unsupported."
        )
    rest = [at for at in range(len(labels)) if at not in supports + denials]
    return [supports[0], denials[0] if denials else None, *rest]


def _read_near_positions_only(attention: Any) -> None:
    """DeBERTa scores all 512 relative positions, and then picks the few that a short text has."""
    stock = type(attention).disentangled_attention_bias

    def bias(query: Any, key: Any, positions: Any, embeddings: Any, *more: Any) -> Any:
        span, near = attention.pos_ebd_size, copy.copy(attention)
        near.pos_ebd_size = reach = min(key.shape[-2], span)
        return stock(near, query, key, positions, embeddings[span - reach : span + reach], *more)

    attention.disentangled_attention_bias = bias
