"""Tells a claim from a courtesy, a refusal or a frame, by a small network over an encoder.

`python -m benchmarks.fit_roles` fits its weights.
"""

import enum
from collections.abc import Sequence
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load

from ..models.encoder import Encoder

_MOST_TOKENS = 64  # a role shows early


class Role(enum.StrEnum):
    """What a part of an answer does. The values are the reasons that users see."""

    CLAIM = "claim"
    COURTESY = "pleasantry"
    REFUSAL = "refusal"
    FRAME = "lead-in"  # such as a title, "Here are the steps:" or "However,"


class Guess(NamedTuple):
    claim: float  # the probability that a text is one
    otherwise: Role  # the likeliest of the other roles


class RoleModel:
    """Its encoder is the preset's own for the language, whichever one scores the texts."""

    def __init__(self, encoder: Encoder, lang: str) -> None:
        self.encoder, self.lang = encoder, lang
        self._weights = load((files(__package__) / weights_file(lang)).read_bytes())

    def guess(self, texts: Sequence[str]) -> dict[str, Guess]:
        """Return a guess for each distinct text."""
        distinct, weights = list(dict.fromkeys(texts)), self._weights
        vectors = mean_vectors(self.encoder, distinct, int(weights["layer"][0]))
        hidden = np.maximum(vectors @ weights["hidden"] + weights["hidden_bias"], 0)
        logits = hidden @ weights["output"] + weights["output_bias"]  # in the order of `Role`
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        others = list(Role)[1:]
        return {
            text: Guess(float(row[0] / row.sum()), others[int(row[1:].argmax())])
            for text, row in zip(distinct, odds, strict=True)
        }


def weights_file(lang: str) -> str:
    return f"roles-{'english' if lang == 'en' else 'multilingual'}.safetensors"


def mean_vectors(encoder: Encoder, texts: Sequence[str], layer: int) -> np.ndarray:
    """Return the mean of each text's token vectors, as (texts, width)."""
    rows = [tokens.ids for tokens in encoder.tokenize(texts, _MOST_TOKENS)] if texts else []
    means = np.zeros((len(rows), encoder.shape.width), np.float32)
    for batch in encoder.encode(rows, layer, ()):
        for row, padded in zip(batch.rows, batch.vectors.cpu().numpy(), strict=True):
            means[row] = padded[: len(rows[row])].mean(axis=0)
    return means
