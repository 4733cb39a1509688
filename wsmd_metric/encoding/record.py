"""What search, storage and explanations may ask of an encoded text."""

from typing import Any, Protocol

import numpy as np

from .reader import Cacheable

Stored = tuple[dict[str, Any], dict[str, np.ndarray]]  # for JSON, and for safetensors


class Record(Cacheable, Protocol):
    """An encoded text, as a method that compares texts holds it."""

    @property
    def key(self) -> str:
        """Equal for texts that the model cannot tell apart, and "" for a text without words."""

    @property
    def words(self) -> list[str]: ...

    @property
    def sentence_sizes(self) -> list[int]:
        """The number of words in each sentence."""

    @property
    def mass(self) -> np.ndarray:
        """Each word's share of the text."""

    @property
    def vectors(self) -> np.ndarray: ...

    def mean_attention(self) -> np.ndarray:
        """Return the attention among the words, averaged over the heads."""

    def stored(self) -> Stored: ...


Pair = tuple[Any, Any]  # of records: the prediction, then the reference
