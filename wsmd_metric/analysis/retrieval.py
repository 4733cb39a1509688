"""Was it the retrieval or the answer? Both are held against the answer that was expected."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from ..grounding.claims import SUPPORTED
from ..grounding.result import Grounding
from ..inputs.rows import Row
from ..scorer import WSMD, engine_of

# What the second scorer takes over from the checker: how to read texts, and where models are.
_SHARED_OPTIONS = (
    "lang", "region", "keep_reasoning", "device", "dtype", "cache_dir", "local_files_only", "token",
)  # fmt: skip


class AgainstExpected(NamedTuple):
    """One row's figures."""

    context_recall: float | None  # none if the expected answer claims nothing
    answer_score: float  # under `strict`
    answer_signature: str

    def __str__(self) -> str:
        recall = (
            "" if self.context_recall is None else f"context recall {self.context_recall:.2f}, "
        )
        return f"{recall}answer score {self.answer_score:.3f}"


def against_expected(rows: Sequence[Row], checker: WSMD) -> list[AgainstExpected | None]:
    """Return the figures of each row that has an expected answer."""
    expected = {at: row.expected for at, row in enumerate(rows) if row.expected}
    if not expected:
        return [None] * len(rows)
    as_answers = [rows[at]._replace(prediction=text) for at, text in expected.items()]
    recalls = map(_share_supported, engine_of(checker).ground(as_answers, quiet=True))
    pairs = [
        Row(rows[at].prediction, [text], question=rows[at].question)
        for at, text in expected.items()
    ]
    scores = engine_of(_strict_scorer(checker)).score(pairs, quiet=True)
    found = {
        at: AgainstExpected(recall, score, scores.signature)
        for at, recall, score in zip(expected, recalls, scores.similarities.tolist(), strict=True)
    }
    return [found.get(at) for at in range(len(rows))]


def mean_figures(rows: Iterable[AgainstExpected]) -> dict[str, float]:
    """Return the mean context recall and answer score, as far as any row has them."""
    rows = list(rows)
    columns = {
        "context recall": [row.context_recall for row in rows if row.context_recall is not None],
        "answer score": [row.answer_score for row in rows],
    }
    return {name: fmean(values) for name, values in columns.items() if values}


def _share_supported(grounding: Grounding) -> float | None:
    supported = [claim.verdict == SUPPORTED for claim in grounding.claims]
    return fmean(supported) if supported else None


@lru_cache(maxsize=1)
def _strict_scorer(checker: WSMD) -> WSMD:
    """It is kept, since a job asks again for each chunk."""
    shared = {name: getattr(checker.settings, name) for name in _SHARED_OPTIONS}
    return WSMD("strict", progress=False, **shared)
