"""Rows of an answer and the passages of its source, from checked input to claims and scores."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..methods import Method
from ..methods.grounding.claims import Claim
from ..methods.grounding.method import GroundingMethod, Passage
from ..notices import Trouble
from .rows import SplitRows
from .shelf import Records, read_in_chunks


def ground_rows(method: Method, split: SplitRows) -> list[list[Claim]]:
    """Return each row's claims. A passage that many rows share is encoded once."""
    assert isinstance(method, GroundingMethod)
    splits = {row: [split.splits[text] for text in texts] for row, texts in enumerate(split.rows)}
    examples = method.small_talk_examples(split.statistics)
    claims: list[list[Claim]] = [[] for _ in splits]
    troubles = [0] * len(splits)

    def ground_chunk(rows: list[int], records: Records) -> None:
        texts = {part.given: part for row in rows for part in splits[row]}
        read = {given: Passage(part, records[part.text]) for given, part in texts.items()}
        asked = [
            (read[answer], [read[passage] for passage in passages])
            for answer, *passages in (split.rows[row] for row in rows)
        ]
        for row, grounded in zip(rows, method.ground(asked, examples), strict=True):
            claims[row] = grounded.claims
            if grounded.is_cut_off:
                troubles[row] |= Trouble.TRUNCATED.value
            if splits[row][0].sentences and not grounded.claims:
                troubles[row] |= Trouble.NO_CLAIMS.value

    read_in_chunks(method, dict(splits), (), split.statistics, ground_chunk)
    split.add_troubles(method, troubles)
    return claims


def weakest_support(claims: Sequence[Claim], troubles: int) -> float:
    """Return an answer's score. One that claims nothing invents nothing, but an empty one fails."""
    by_rule = 1.0 if troubles & Trouble.NO_CLAIMS.value else 0.0
    return min((claim.support for claim in claims), default=by_rule)


def score_claims(claims: list[list[Claim]], troubles: list[int]) -> dict[str, Any]:
    """Return the fields of `Scores` but the signature."""
    weakest = np.array(list(map(weakest_support, claims, troubles)))
    by_mass = [sum(claim.mass * claim.support for claim in of_row) for of_row in claims]
    highest = [max((claim.contradiction for claim in of_row), default=0.0) for of_row in claims]
    return {
        "distances": 1 - weakest,
        "similarities": weakest,
        "probabilities": None,
        "troubles": np.array(troubles, int),
        "precisions": np.clip(by_mass, weakest, 1),
        "contradictions": np.array(highest),
    }
