"""Was it the retrieval or the answer? Both are held against the answer that was expected."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from statistics import fmean
from typing import Any, NamedTuple

from ..grounding.claims import SUPPORTED
from ..grounding.result import Grounding
from ..inputs.chats import tool_results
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
    context_precision: float | None = None  # none likewise

    def __str__(self) -> str:
        return ", ".join(f"{name} {value:.2f}" for name, value in mean_figures([self]).items())


def against_expected(rows: Sequence[Row], checker: WSMD) -> list[AgainstExpected | None]:
    """Return the figures of each row that has an expected answer."""
    expected = {at: row.expected for at, row in enumerate(rows) if row.expected}
    if not expected:
        return [None] * len(rows)
    as_answers = [
        rows[at]._replace(prediction=text, chat=(), passages=_retrieved(rows[at]))
        for at, text in expected.items()
    ]
    grounded = engine_of(checker).ground(as_answers, quiet=True)
    pairs = [
        Row(rows[at].prediction, [text], question=rows[at].question)
        for at, text in expected.items()
    ]
    scores = engine_of(_strict_scorer(checker)).score(pairs, quiet=True)
    found = {
        at: AgainstExpected(_share_supported(one), score, scores.signature, _average_precision(one))
        for at, one, score in zip(expected, grounded, scores.similarities.tolist(), strict=True)
    }
    return [found.get(at) for at in range(len(rows))]


def mean_figures(rows: Iterable[AgainstExpected]) -> dict[str, float]:
    """Return the mean of each figure that any row has."""
    rows = list(rows)
    columns = {
        "context recall": [row.context_recall for row in rows if row.context_recall is not None],
        "context precision": [
            row.context_precision for row in rows if row.context_precision is not None
        ],
        "answer score": [row.answer_score for row in rows],
    }
    return {name: fmean(values) for name, values in columns.items() if values}


def citation_figures(claims: Iterable[Mapping[str, Any]]) -> dict[str, float]:
    """Return the precision and recall of citations, or nothing if no claim has any.

    Precision is the share of citations whose passage helps to support their claim. Recall is the
    share of claims that their citations support. A claim is given as `to_dict` has it.
    """
    counts: Counter[str] = Counter()
    for claim in claims:
        is_backed = bool(claim["cited"]) and not claim["miscited"]
        right = set(claim["cited"]) & set(claim["supported_by"]) if is_backed else ()
        cited = len(claim["cited"]) or claim["miscited"]
        counts.update(claims=1, backed=is_backed, cited=cited, right=len(right))
    if not counts["cited"]:
        return {}
    return {
        "citation precision": counts["right"] / counts["cited"],
        "citation recall": counts["backed"] / counts["claims"],
    }


def _retrieved(row: Row) -> list[str]:
    return [*row.passages, *tool_results(row.chat)]


def _average_precision(expected: Grounding) -> float | None:
    """Rate the order of the passages: 1 if those that support the expected answer come first."""
    if not expected.claims:
        return None
    useful = sorted({index for claim in expected.claims for index in claim.supported_by[:1]})
    return fmean([found / (index + 1) for found, index in enumerate(useful, 1)] or [0])


def _share_supported(grounding: Grounding) -> float | None:
    supported = [claim.verdict == SUPPORTED for claim in grounding.claims]
    return fmean(supported) if supported else None


@lru_cache(maxsize=1)
def _strict_scorer(checker: WSMD) -> WSMD:
    """It is kept, since a job asks again for each chunk."""
    shared = {name: getattr(checker.settings, name) for name in _SHARED_OPTIONS}
    return WSMD("strict", progress=False, **shared)
