"""Centres word vectors and evens out their spread."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import torch

from ..encoder import Encoder
from .reference_texts import REFERENCE_TEXTS

_TOKENS_PER_DIMENSION = 10  # fewer cannot estimate a covariance


class Whitening(NamedTuple):
    mean: np.ndarray  # (width,)
    scale: np.ndarray  # (width,) for each dimension alone, or (width, width)

    def __call__(self, vectors: torch.Tensor) -> torch.Tensor:
        mean, scale = (torch.from_numpy(one).to(vectors.device) for one in self)
        if scale.ndim == 1:
            return torch.addcmul(-mean * scale, vectors, scale)
        return (vectors - mean) @ scale


_measured: WeakKeyDictionary[Encoder, dict[tuple[int, bool], Whitening]] = WeakKeyDictionary()


def model_standardisation(encoder: Encoder, layer: int) -> Whitening:
    """Measured once. One that was measured under TF32 is not used without it."""
    known, key = _measured.setdefault(encoder, {}), (layer, encoder.rounds_products())
    if key not in known:
        tokenized = encoder.tokenize(REFERENCE_TEXTS, encoder.token_limit)
        known[key] = _standardisation(
            [
                vectors[np.flatnonzero([start < end for start, end in tokenized[row].spans])]
                for batch in encoder.encode([tokens.ids for tokens in tokenized], layer, ())
                for row, vectors in zip(batch.rows, batch.vectors.cpu().numpy(), strict=True)
            ]
        )
    return known[key]


def _standardisation(texts: list[np.ndarray]) -> Whitening:
    """Whiten each dimension alone, which the vectors of a few texts are enough for."""
    vectors = np.concatenate(texts)
    mean, variance = vectors.mean(axis=0), vectors.var(axis=0)
    # Part of the mean is only these texts' topics. James-Stein shrinkage takes that part out.
    noise = np.var([text.mean(axis=0) for text in texts], axis=0, ddof=1).sum() / len(texts)
    mean *= max(0.0, 1 - noise / max(mean @ mean, 1e-20))
    floor = variance.mean() / 10 or 1.0  # keeps dead dimensions from growing into noise
    return Whitening(mean, 1 / np.sqrt(variance + floor))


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
