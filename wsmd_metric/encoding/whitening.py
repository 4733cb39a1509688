"""Centres word vectors and evens out their spread."""

from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import torch

from ..models.encoder import Encoder

# A model's typical vector and its spread are measured on these, so they are part of the method.
REFERENCE_TEXTS = (
    "The council approved a new bridge over the river, although few residents wanted it.",
    "She opened the window and listened to the rain for a while.",
    "How much does a ticket to the coast cost in winter?",
    "In 1987, the company moved its offices to Toronto and hired 240 engineers.",
    "Mix the flour with two eggs, then bake the dough until it turns brown.",
    "Nobody knows why the old king left his army at the border.",
    "These cells produce a protein that protects the plant against cold.",
    "I don't think we should have paid so much for that car.",
    "The visitors scored twice in the second half and won the match.",
    "If the program fails to start, check whether your disk is full.",
    "Her third novel, published after the war, was translated into eleven languages.",
    "Prices fell sharply on Tuesday as banks reported heavy losses.",
    "Two children are playing with a dog in the garden.",
    '"We will appeal," the lawyer told reporters outside the court.',
    "Mount Kenya lies just south of the equator, about 150 kilometres from Nairobi.",
    "You can learn to play most songs by ear, but it takes years of practice.",
)

_TOKENS_PER_DIMENSION = 10  # fewer cannot estimate a covariance


class Whitening(NamedTuple):
    """A shift and a scale for vectors. The two fields are arrays or tensors."""

    mean: Any  # (width,)
    scale: Any  # (width,) for each dimension alone, or (width, width)

    def apply(self, vectors: torch.Tensor) -> torch.Tensor:
        mean, scale = (torch.as_tensor(part, device=vectors.device) for part in self)
        if scale.ndim == 1:
            return torch.addcmul(-mean * scale, vectors, scale)
        return (vectors - mean) @ scale


_measured: WeakKeyDictionary[Encoder, dict[tuple[int, bool], Whitening]] = WeakKeyDictionary()


def model_standardisation(encoder: Encoder, layer: int, gradients: bool = False) -> Whitening:
    """Measure a layer's standardisation once, or anew at each step of training.

    One that was measured under TF32 is not used without it.
    """
    known = {} if gradients else _measured.setdefault(encoder, {})
    key = layer, encoder.rounds_products()
    if key not in known:
        tokenized = encoder.tokenize(REFERENCE_TEXTS, encoder.token_limit)
        rows = [tokens.ids for tokens in tokenized]
        known[key] = _standardisation(
            [
                vectors[tokenized[row].positions_of_text]
                for batch in encoder.encode(rows, layer, (), gradients=gradients)
                for row, vectors in zip(batch.rows, batch.vectors, strict=True)
            ]
        )
    return known[key]


def _standardisation(texts: list[torch.Tensor]) -> Whitening:
    """Whiten each dimension alone, which the vectors of a few texts are enough for."""
    variance, mean = torch.var_mean(torch.cat(texts), dim=0, correction=0)
    # Part of the mean is only these texts' topics. James-Stein shrinkage takes that part out.
    noise = torch.stack([text.mean(dim=0) for text in texts]).var(dim=0).sum() / len(texts)
    mean = mean * (1 - noise / mean.square().sum().clamp_min(1e-20)).clamp_min(0)
    floor = variance.mean() / 10  # keeps dead dimensions from growing into noise
    return Whitening(mean, (variance + torch.where(floor > 0, floor, 1)).rsqrt())


class Covariance:
    """The covariance of a corpus's token vectors, gathered in constant memory."""

    def __init__(self, width: int) -> None:
        self._count, self._distinct_tokens = 0, 0
        self._sum, self._products = np.zeros(width), np.zeros((width, width))
        self._enough = _TOKENS_PER_DIMENSION * width
        self._seen: set[str] = set()

    def add(self, texts: list[str], vectors: list[np.ndarray], repeats: list[int]) -> None:
        for text, of_text in zip(texts, vectors, strict=True):
            if self._distinct_tokens < self._enough and text not in self._seen:
                self._seen.add(text)
                self._distinct_tokens += len(of_text)
        roots = np.sqrt(np.repeat(repeats, [len(of_text) for of_text in vectors]))
        weighted = np.concatenate(vectors) * roots[:, None]
        self._count += int(np.dot(repeats, [len(of_text) for of_text in vectors]))
        self._sum += roots @ weighted
        self._products += weighted.T @ weighted

    def whitening(self) -> Whitening:
        """Make the covariance the identity, as far as the corpus can tell what it is."""
        mean = self._sum / self._count
        variances, axes = np.linalg.eigh(self._products / self._count - np.outer(mean, mean))
        typical = variances.mean() if variances.mean() > 1e-12 else 1.0
        # Full whitening would put a small corpus's tokens all at one distance from each other.
        trust = min(1.0, self._distinct_tokens / self._enough)
        variances = trust * variances + (1 - trust) * typical
        variances[variances < 1e-8 * typical] = typical  # LayerNorm leaves one such direction
        scale = np.ascontiguousarray(axes / np.sqrt(variances), np.float32)
        return Whitening(mean.astype(np.float32), scale)
