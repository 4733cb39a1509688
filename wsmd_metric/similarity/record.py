"""A text as the default sees it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..encoding.record import Stored
from ..options.signatures import digest
from ..text.outline import Place
from . import formulas

Label = tuple[str, str, list[str]]  # a sentence's key, text and words


class Sentence(NamedTuple):
    key: str  # equal for sentences that the model cannot tell apart
    text: str  # in its normal form
    words: list[str]
    mass: Tensor  # (words,), on one scale throughout a text
    vectors: Tensor  # (words, width)
    structure: Tensor  # (heads, words, words)
    facts: np.ndarray  # (words, columns of `Facts`)
    full_mass: Tensor | None = None  # before a question took some of `mass` away

    def answering(self, is_given: Callable[[str], bool]) -> "Sentence":
        is_asked = self.mass.new_tensor(list(map(is_given, self.words)))
        mass = formulas.mass_in_an_answer(self.mass, is_asked)
        return self._replace(mass=mass, full_mass=self.mass)

    def apart(self, device: str | None) -> "Sentence":
        tensors = self.mass, self.vectors, self.structure
        mass, vectors, structure = (one.to(device or one.device, copy=True) for one in tensors)
        return self._replace(mass=mass, vectors=vectors, structure=structure)


@dataclass(frozen=True, eq=False)
class Text:
    """The default's `Record`."""

    key: str
    sentences: Sequence[Sentence]
    places: Sequence[Place]  # one for each sentence
    question: str = ""  # that it answers

    @classmethod
    def of(cls, sentences: Sequence[Sentence], places: Sequence[Place]) -> "Text":
        keys = [sentence.key for sentence in sentences]
        keys += [repr([(one.headings, one.number) for one in places])] * _has_outline(places)
        return cls(digest(*keys) if len(keys) > 1 else "".join(keys), sentences, places)

    def answering(self, question: str, is_given: Callable[[str], bool]) -> "Text":
        """Return this text as an answer, in which the words that it was given barely count."""
        sentences = [sentence.answering(is_given) for sentence in self.sentences]
        return Text(self.key, sentences, self.places, question)

    @property
    def has_outline(self) -> bool:
        """Whether a heading or a number places any of its sentences."""
        return _has_outline(self.places)

    @property
    def words(self) -> list[str]:
        return [word for sentence in self.sentences for word in sentence.words]

    @property
    def sentence_sizes(self) -> list[int]:
        return [len(sentence.words) for sentence in self.sentences]

    @property
    def mass(self) -> np.ndarray:
        mass = _joined([sentence.mass for sentence in self.sentences]).astype(np.float64)
        return mass / (mass.sum() or 1)

    @property
    def vectors(self) -> np.ndarray:
        return _joined([sentence.vectors for sentence in self.sentences])

    @property
    def nbytes(self) -> int:
        return sum(part.vectors.nbytes + part.structure.nbytes for part in self.sentences)

    def mean_attention(self) -> np.ndarray:
        """Words of different sentences pay each other none."""
        attention, start = np.zeros((len(self.words),) * 2, np.float32), 0
        for sentence in self.sentences:
            end, by_head = start + len(sentence.words), sentence.structure.cpu().numpy()
            attention[start:end, start:end] = by_head.sum(axis=0) / max(len(by_head), 1)
            start = end
        return attention

    def apart(self, device: str | None = None) -> "Text":
        return Text(self.key, [sentence.apart(device) for sentence in self.sentences], self.places)

    def stored(self) -> Stored:
        labels = [(sentence.key, sentence.text, sentence.words) for sentence in self.sentences]
        return {"sentences": labels, "places": self.places}, {
            "mass": _joined([sentence.mass for sentence in self.sentences]),
            "vectors": self.vectors,
            "facts": _joined([torch.from_numpy(sentence.facts) for sentence in self.sentences]),
            "structure": _joined([sentence.structure.flatten() for sentence in self.sentences]),
        }

    @classmethod
    def restore(cls, stored: Stored) -> "Text":
        entry, arrays = stored
        tensors = {name: torch.tensor(array) for name, array in arrays.items()}
        labels = entry["sentences"]
        sizes = [len(words) for _, _, words in labels]
        heads = tensors["structure"].numel() // max(sum(n * n for n in sizes), 1)
        parts = tensors["structure"].flatten().split([heads * n * n for n in sizes])
        structures = [part.view(heads, n, n) for part, n in zip(parts, sizes, strict=True)]
        facts = [part.numpy() for part in tensors["facts"].split(sizes)]
        sentences = as_sentences(labels, tensors["mass"], tensors["vectors"], structures, facts)
        places = [Place(tuple(headings), *more) for headings, *more in entry["places"]]
        return cls.of(sentences, places)


def as_sentences(
    labels: Sequence[Label],
    mass: Tensor,
    vectors: Tensor,
    structures: Sequence[Tensor],
    facts: Sequence[np.ndarray],
) -> list[Sentence]:
    """Cut masses and vectors, which have all words in a row, into sentences."""
    sizes = [len(words) for _, _, words in labels]
    parts = zip(labels, mass.split(sizes), vectors.split(sizes), structures, facts, strict=True)
    return [Sentence(*label, *tensors) for label, *tensors in parts]


def _has_outline(places: Sequence[Place]) -> bool:
    return any(place.headings or place.number for place in places)


def _joined(tensors: list[Tensor]) -> np.ndarray:
    arrays = [tensor.cpu().numpy() for tensor in tensors]
    return np.concatenate(arrays) if arrays else np.zeros(0, np.float32)
