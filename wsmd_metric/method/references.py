"""A row becomes one pair for each reference, and each measure takes its best pair."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..encoding.record import Pair
from ..encoding.splitting import SplitText
from ..plumbing.notices import Trouble
from .batch import SplitRows
from .results import Scores


class RowPairs(NamedTuple):
    """A pair for each reference that counts, row after row."""

    splits: list[tuple[SplitText, SplitText]]  # the prediction, then the reference
    questions: list[SplitText | None]
    rows: np.ndarray  # (pairs,): the position of each pair's row
    references: np.ndarray  # (pairs,): its reference's position among all that the row was given

    @classmethod
    def of(cls, batch: SplitRows) -> "RowPairs":
        splits, places = [], []
        for position, row in enumerate(batch.rows):
            for index, reference in row.counted.items():
                splits.append((batch.splits[row.prediction], batch.splits[reference]))
                places.append((position, index))
        questions = [batch.question_of(position) for position, _ in places]
        return cls(splits, questions, *np.array(places, int).reshape(-1, 2).T)

    @property
    def one_is_empty(self) -> np.ndarray:
        return np.array([bool(a.sentences) != bool(b.sentences) for a, b in self.splits], bool)

    def originals(self) -> list[int]:
        """Return, for each pair, the position of the first pair with the same texts."""
        seen: dict[tuple[str, ...], int] = {}
        return [
            seen.setdefault((first.text, second.text, question.text if question else ""), at)
            for at, ((first, second), question) in enumerate(
                zip(self.splits, self.questions, strict=True)
            )
        ]

    def rivals(self) -> list[int]:
        """Give one number to the pairs of which only the best counts."""
        rivals = self.rows.tolist()
        for position, original in enumerate(self.originals()):
            if rivals[position] != rivals[original]:  # two rows want it, so it must be exact
                rivals[original] = -1 - original
        return rivals


def best_of_each_row(
    batch: SplitRows,
    pairs: RowPairs,
    terms: Mapping[str, np.ndarray],
    similarities: np.ndarray,
    probabilities: np.ndarray | None,
) -> Scores:
    """Reduce the pairs' values to the rows'. `terms` are by head, and the other two by pair."""
    means = {name: values.mean(axis=1) for name, values in terms.items()}
    starts, one_is_empty = np.searchsorted(pairs.rows, range(len(batch.rows))), pairs.one_is_empty
    closest = np.lexsort((np.where(one_is_empty, np.inf, means["distance"]), pairs.rows))[starts]

    def highest(name: str) -> np.ndarray | None:
        return np.maximum.reduceat(means[name], starts).clip(0, 1) if name in means else None

    troubles = np.array(batch.troubles, int)
    if (cut_off := highest("cut_off")) is not None:
        troubles[cut_off > 0] |= Trouble.TRUNCATED.value
    if probabilities is not None:
        probabilities = np.where(one_is_empty, 0.0, probabilities)[closest]
    return Scores(
        distances=means["distance"][closest],
        similarities=similarities[closest],
        precisions=highest("precision"),
        recalls=highest("recall"),
        contradictions=means["contradiction"][closest] if "contradiction" in means else None,
        probabilities=probabilities,
        closest=pairs.references[closest],
        troubles=troubles,
        signature=batch.signature,
    )


class Triage(NamedTuple):
    """Pairs, sorted by how they get their scores."""

    equal: np.ndarray  # (pairs,), of booleans
    one_is_empty: np.ndarray  # likewise
    rows: list[int]  # the positions of the other pairs, which a method has to compare


def triage(pairs: Sequence[Pair]) -> Triage:
    """Tell which pairs go by rule: equal texts have distance 0, and an empty one similarity 0."""
    equal = np.array([first.key == second.key for first, second in pairs], bool)
    one_is_empty = np.array([bool(first.key) != bool(second.key) for first, second in pairs], bool)
    return Triage(equal, one_is_empty, np.flatnonzero(~(equal | one_is_empty)).tolist())
