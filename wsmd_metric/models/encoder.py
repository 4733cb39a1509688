"""Runs a model over token ids in batches of similar length."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch

from ..options.declaring import Head
from ..options.signatures import digest
from ..plumbing.grouping import in_padded_batches
from ..plumbing.notices import warn
from .fingerprint import behaviour, model_state, weights_digest
from .shape import ModelShape
from .taps import Output, Taps, require_finite
from .tokens import Tokenizer, require_vocabulary, token_limit, wrong_tokenizer
from .twin import make_twin, text_encoder_of

_CPU_BATCH_TOKENS = 768  # larger batches fall out of the processor's cache
_GPU_BATCH_TOKENS = 8192
_PROBE = "The café's 12 Taps probe a model."


class Batch(NamedTuple):
    """Padded on the right, in float32, on the model's device."""

    rows: list[int]  # positions in what was asked for
    vectors: torch.Tensor  # (rows, tokens, width)
    attention: torch.Tensor  # (rows, heads, tokens, tokens)


def label_of(name: str, fingerprint: str) -> str:
    """Name a model for a signature. A folder's path is left out: it cannot change a score."""
    is_local = not name or Path(name).is_absolute() or Path(name).is_dir()
    return f"{'local' if is_local else name}@{fingerprint}"


class Encoder:
    """A model with its tokenizer, read through a twin so that the model itself stays as it is."""

    def __init__(
        self, model: Any, tokenizer: Any, name: str, device: str | None, dtype: str
    ) -> None:
        self.model, self.tokenizer, self.name = model, tokenizer, name
        self.device, self.dtype = device or self.weights_device, dtype
        require_vocabulary(tokenizer, name)
        self.tokenize = Tokenizer(tokenizer)
        twin = make_twin(model, self.device, dtype)
        self.token_limit = token_limit(twin, tokenizer)
        probe = self.tokenize([_PROBE], self.token_limit)[0].ids
        vocabulary = getattr(twin.config, "vocab_size", len(tokenizer))
        if max(probe) >= vocabulary:
            raise wrong_tokenizer(name)
        self._taps = Taps(twin, self._as_batch([probe]))
        self.shape = ModelShape(
            twin.config.model_type,
            self._taps.layers,
            self._taps.heads,
            self._taps.width,
            vocabulary,
        )
        self._state = model_state(model)
        self.outline = str((self.shape, len(tokenizer), probe))  # all but the weights
        self.fingerprint = digest(weights_digest(model), self.outline, *behaviour(model))

    @property
    def weights_device(self) -> str:
        return str(next(text_encoder_of(self.model).parameters()).device)

    @property
    def label(self) -> str:
        return label_of(self.name, self.fingerprint)

    @property
    def threads(self) -> int:
        return torch.get_num_threads()

    def rounds_products(self) -> bool:
        """Try out whether torch cuts float32 short. Its flags differ by device and version."""
        if self.dtype != "float32":
            return False
        fine = torch.full((128, 128), 1 + 2**-12, dtype=torch.float32, device=self.device)
        with torch.autocast(fine.device.type, enabled=False):
            return bool((fine @ torch.ones_like(fine))[0, 0] == len(fine))

    def is_stale(self) -> bool:
        """Tell whether the model was trained or moved since this encoder was made."""
        return self._state != model_state(self.model)

    def encode(
        self,
        rows: Sequence[Sequence[int]],
        embedding_layer: int,
        heads: Sequence[Head],
        batch_size: int | None = None,
        *,
        gradients: bool = False,
    ) -> Iterator[Batch]:
        """Yield the rows' vectors and attention in padded batches, longest rows first.

        Args:
            rows: Token ids.
            embedding_layer: The layer whose vectors are wanted.
            heads: The heads whose attention is wanted, sorted.
            batch_size: The rows in a batch; else as many as fit a budget of tokens.
            gradients: Whether the tensors carry gradients back to the model.
        """
        if self.rounds_products():
            warn(
                "torch is set to round float32 products (TF32 or bfloat16), which shifts scores. "
                'For comparable ones, call torch.set_float32_matmul_precision("highest").'
            )
        by_layer: dict[int, list[int]] = {}
        for layer, head in heads:
            by_layer.setdefault(layer, []).append(head)
        wanted = [("hidden_states", embedding_layer), *(("attentions", at) for at in by_layer)]

        def keep(output: Output, tensor: torch.Tensor) -> torch.Tensor:
            if output[0] == "attentions":
                return tensor[:, by_layer[output[1]]]
            return tensor.clone()

        for positions in self._batches(rows, batch_size):
            batch = self._as_batch([rows[at] for at in positions])
            found = self._taps.read(batch, wanted, keep, gradients)
            vectors, *layers = (found.pop(output).float() for output in wanted)
            size, tokens = vectors.shape[:2]
            # In memory a token's rows of all heads lie together, so that they pool in one product.
            layers = [
                layer.transpose(1, 2)
                for layer in layers or [vectors.new_empty(size, 0, tokens, tokens)]
            ]
            attention = torch.cat(layers, dim=2).transpose(1, 2)
            del layers
            require_finite(vectors, attention)
            yield Batch(positions, vectors, attention)

    def _batches(self, rows: Sequence[Sequence[int]], size: int | None) -> Iterator[list[int]]:
        budget = _CPU_BATCH_TOKENS if self.device == "cpu" else _GPU_BATCH_TOKENS
        positions = range(len(rows))
        return in_padded_batches(
            positions, lambda at: len(rows[at]), 0 if size else budget, size or 1
        )

    def _as_batch(self, rows: Sequence[Sequence[int]]) -> dict[str, torch.Tensor]:
        ids, mask = self.tokenize.pad(rows)
        return {
            "input_ids": torch.from_numpy(ids).to(self.device),
            "attention_mask": torch.from_numpy(mask).to(self.device),
        }
