"""A text as the default sees it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...settings import digest
from ..interface import Stored
from .formulas import with_subtrees


class Sentence(NamedTuple):
    key: str
    text: str
    words: list[str]
    mass: Tensor  # (words,), on one scale throughout a text
    vectors: Tensor  # (words, width)
    structure: Tensor  # (heads, words, words)


@dataclass(frozen=True, eq=False)
class Text:
    key: str
    sentences: Sequence[Sentence]

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> "Text":
        keys = [one.key for one in sentences]
        return cls(digest(*keys) if len(keys) > 1 else "".join(keys), sentences)

    @property
    def words(self) -> list[str]:
        return [word for one in self.sentences for word in one.words]

    @property
    def mass(self) -> np.ndarray:
        mass = self._joined("mass").astype(np.float64)
        return mass / (mass.sum() or 1)

    @property
    def vectors(self) -> np.ndarray:
        return self._joined("vectors")

    @property
    def nbytes(self) -> int:
        return sum(one.vectors.nbytes + one.structure.nbytes for one in self.sentences)

    def mean_attention(self) -> np.ndarray:
        """Words of different sentences pay each other none."""
        attention, start = np.zeros((len(self.words),) * 2, np.float32), 0
        for one in self.sentences:
            n, heads = len(one.words), one.structure.cpu().numpy()
            mean = heads.sum(axis=0) / max(len(heads), 1)
            attention[start : start + n, start : start + n] = mean
            start += n
        return attention

    def apart(self, device: str | None = None) -> "Text":
        copied = [
            Sentence(*one[:3], *(part.to(device or part.device, copy=True) for part in one[3:]))
            for one in self.sentences
        ]
        return Text(self.key, copied)

    def stored(self) -> Stored:
        structure = [one.structure.flatten().numpy() for one in self.sentences]
        arrays = {"mass": self._joined("mass"), "vectors": self.vectors}
        arrays["structure"] = np.concatenate([np.zeros(0, np.float32), *structure])
        return {"sentences": [one[:3] for one in self.sentences]}, arrays

    @classmethod
    def restore(cls, stored: Stored) -> "Text":
        entry, arrays = stored[0], {name: torch.tensor(one) for name, one in stored[1].items()}
        labels = entry.get("sentences")
        if labels is None:  # the first corpus format had the paper's record
            labels = [(entry["key"], entry["text"], entry["words"])] if entry["words"] else []
            if "cost:swd" in entry["signature"]:
                trees = arrays["in_subtrees"][:-1], arrays["subtrees"]
                arrays["vectors"] = with_subtrees(arrays["vectors"], *trees)
        sizes = [len(words) for _, _, words in labels]
        heads = arrays["structure"].numel() // max(sum(n * n for n in sizes), 1)
        flat = arrays["structure"].flatten().split([heads * n * n for n in sizes])
        structures = [one.view(heads, n, n) for one, n in zip(flat, sizes, strict=True)]
        return cls.of(as_sentences(labels, arrays["mass"], arrays["vectors"], structures))

    def _joined(self, name: str) -> np.ndarray:
        parts = [getattr(one, name).cpu().numpy() for one in self.sentences]
        return np.concatenate(parts) if parts else np.zeros(0, np.float32)


def as_sentences(
    labels: Sequence[tuple[str, str, list[str]]],
    mass: Tensor,
    vectors: Tensor,
    structures: Sequence[Tensor],
) -> list[Sentence]:
    """A label is a sentence's key, text and words. Masses and vectors have all words in a row."""
    sizes = [len(words) for _, _, words in labels]
    parts = zip(labels, mass.split(sizes), vectors.split(sizes), structures, strict=True)
    return [Sentence(*label, *tensors) for label, *tensors in parts]
