"""Explains many rows, from one pass of the encoder."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..methods import Method
from ..methods.special_cases import Pair, triage
from ..scoring.rows import SplitRows
from ..scoring.shelf import Records, read_in_chunks
from .building import build_explanation
from .result import Explanation

MOST_WORDS = 5000  # the plan and the attention maps are dense


class Explained(NamedTuple):
    row: int
    similarity: float
    explanation: Explanation | None  # against the closest reference; none past `MOST_WORDS`


def explain_pair(method: Method, split: SplitRows, signature: str) -> Explanation:
    """Explain the only row."""
    for text in split.splits.values():
        if (words := sum(len(sentence.kept) for sentence in text.sentences)) > MOST_WORDS:
            raise ValueError(f"A text has {words:,} words; explain takes at most {MOST_WORDS:,}.")
    found: list[Explained] = []
    explain_rows(method, split, signature, found.append)
    assert found[0].explanation
    return found[0].explanation


def explain_rows(
    method: Method, split: SplitRows, signature: str, receive: Callable[[Explained], object]
) -> None:
    """Hand each row's explanation to `receive` as it is made, since they are too large to keep."""
    splits = {row: [split.splits[text] for text in texts] for row, texts in enumerate(split.rows)}

    def explain_chunk(rows: list[int], records: Records) -> None:
        candidates = [[records[text.text] for text in splits[row]] for row in rows]
        closest = _closest_references(method, candidates)
        pairs = [(texts[0], texts[at]) for texts, at in zip(candidates, closest, strict=True)]
        fitting = [at for at, pair in enumerate(pairs) if _fits(pair)]
        attributions = method.attributions([pairs[at] for at in fitting])
        attribution_of = dict(zip(fitting, attributions, strict=True))
        for at, row in enumerate(rows):
            if at in attribution_of:
                texts = splits[row][0], splits[row][closest[at]]
                built = build_explanation(method, texts, pairs[at], attribution_of[at], signature)
                receive(Explained(row, built.similarity, built))
            else:
                receive(Explained(row, float(_similarities(method, [pairs[at]])[0]), None))

    read_in_chunks(method, dict(splits), method.scoring_heads, split.statistics, explain_chunk)


def _fits(pair: Pair) -> bool:
    return all(sum(text.sentence_sizes) <= MOST_WORDS for text in pair)


def _closest_references(method: Method, rows: list[list[object]]) -> list[int]:
    """Return a position in each row, whose first record is the prediction."""
    pairs = [(row[0], reference) for row in rows if len(row) > 2 for reference in row[1:]]
    similarities = iter(_similarities(method, pairs))
    return [
        1 + int(np.argmax([next(similarities) for _ in row[1:]])) if len(row) > 2 else 1
        for row in rows
    ]


def _similarities(method: Method, pairs: list[Pair]) -> np.ndarray:
    distances = method.terms(pairs, len(method.scoring_heads))["distance"].mean(axis=1)
    return method.similarities(distances, triage(pairs).one_is_empty)
