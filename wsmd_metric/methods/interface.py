"""What every method offers: it compares the records that its reader makes."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from ..encoder import Classifier
from ..reading import Reader
from ..settings import Head
from .attribution import Attribution
from .bounds import Bounds
from .special_cases import Pair, triage

# Arrays of shape (pairs, heads), by name. Every method gives distance, word and structure.
Terms = dict[str, np.ndarray]
_OPPOSITE = {"precision": "recall", "recall": "precision"}


class Method(ABC):
    """A subclass compares pairs of different texts with words. The other pairs go by rule."""

    term_names: tuple[str, ...] = ("distance", "word", "structure")
    empty_distance = 1.0
    bounds = Bounds()
    classifier: Classifier | None = None
    probed_heads: tuple[Head, ...] | None = None

    def __init__(self, reader: Reader, heads: tuple[Head, ...]) -> None:
        self.reader, self.heads = reader, heads
        self.settings, self.encoder = reader.settings, reader.encoder
        self.scoring_heads = heads if self.settings.structure_weight else ()

    @property
    def threads(self) -> int:
        """How many the solver may use."""
        return self.settings.threads or self.encoder.threads

    def terms(self, pairs: Sequence[Pair], heads: int, repeatable: bool = False) -> Terms:
        """Compare pairs of records.

        Args:
            pairs: A prediction and its reference each.
            heads: How many the records hold. Without any, the arrays have one column.
            repeatable: Take longer, and give the same records the very same digits in any batch.
        """
        kinds = triage(pairs)
        terms = {name: np.zeros((len(pairs), max(heads, 1))) for name in self.term_names}
        for name in ("distance", "word"):
            terms[name][kinds.one_is_empty] = self.empty_distance
        for name in _OPPOSITE.keys() & terms.keys():
            terms[name][kinds.equal] = 1
        if kinds.rows:
            compared = self.compare(kinds.ordered, repeatable)
            for name, values in terms.items():
                if_swapped = compared[_OPPOSITE.get(name, name)]
                values[kinds.rows] = np.where(kinds.swapped[:, None], if_swapped, compared[name])
        return terms

    def best_terms(self, pairs: Sequence[Pair], heads: int, rivals: Sequence[int]) -> Terms:
        """Do as `terms`, but of pairs with one number in `rivals` only the best must be right."""
        return self.terms(pairs, heads)

    def similarities(self, distances: np.ndarray, one_is_empty: np.ndarray) -> np.ndarray:
        """Turn distances into similarities in [0, 1]."""
        return np.where(one_is_empty, 0.0, self._similarities(distances))

    def attributions(self, pairs: Sequence[Pair]) -> list[Attribution]:
        """Split each pair's distance among its words."""
        kinds = triage(pairs)
        by_rule = np.where(kinds.one_is_empty, self.empty_distance, 0)
        attributions = [
            Attribution((distance * first.mass, distance * second.mass), [])
            for (first, second), distance in zip(pairs, by_rule, strict=True)
        ]
        compared = self._attributions(kinds.ordered) if kinds.rows else []
        for row, found, is_swapped in zip(kinds.rows, compared, kinds.swapped, strict=True):
            attributions[row] = found.swapped() if is_swapped else found
        return attributions

    @abstractmethod
    def compare(self, pairs: Sequence[Pair], repeatable: bool) -> Terms:
        """Give the terms of pairs of different texts with words."""

    @abstractmethod
    def _attributions(self, pairs: Sequence[Pair]) -> list[Attribution]:
        """Split the distances of such pairs."""

    def _similarities(self, distances: np.ndarray) -> np.ndarray:
        return np.maximum(1 - distances, 0)
