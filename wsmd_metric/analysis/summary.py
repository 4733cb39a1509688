"""The dictionary that `evaluate` and `wsmd score --json` give."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..inputs import validation
from ..inputs.rows import as_rows
from ..method.results import Scores
from ..plumbing.notices import Trouble
from ..scorer import WSMD, engine_of
from ..scoring.choosing import against_of
from .agreement import agreement

# BERTScore's keys, and ours in their place.
_COUNTERPARTS = {
    "f1": "similarities",
    "precision": "wsmd_precisions",
    "recall": "wsmd_recalls",
    "hashcode": "signature",
}


class Summary(dict[str, Any]):
    """A dictionary that names the right key where a caller expects another metric's."""

    def __missing__(self, key: str) -> Any:
        hint = f"Its counterpart is {_COUNTERPARTS[key]!r}. " if key in _COUNTERPARTS else ""
        raise KeyError(f"The result has no {key!r}. {hint}Its keys are: {', '.join(self)}.")


def score(
    predictions: Iterable[str],
    references: Iterable[str | Iterable[str]],
    *,
    questions: Iterable[str | None] | None = None,
    labels: Iterable[float] | None = None,
    preset: str = "default",
    per_row: bool = True,
    **options: Any,
) -> dict[str, Any]:
    """Score in one call, without `evaluate`. To score again, keep a `WSMD` instead.

    Args:
        predictions: The texts to judge.
        references: For each, a text or a list of texts.
        questions: For each row, the question that its texts answer, or `None`.
        labels: For each row, 0 or 1 or a graded rating, to measure agreement with.
        preset: A name in `PRESETS`, or a saved scorer's folder.
        per_row: `False` for numbers only, without the lists and the signature.
        **options: Any that `WSMD` takes.

    Returns:
        What `evaluate`'s `compute` does: `similarities`, `wsmd_similarity`, `signature` and more.

    Raises:
        ValueError: There are no rows, or the labels cannot rank them.

    Example:
        >>> score(["The ferry leaves at noon."], ["The ferry leaves at noon."])["similarities"]
        [1.0]
    """
    rows = as_rows(predictions, references, against_of(preset), questions)
    checked = None if labels is None else validation.as_labels(labels)
    if checked is not None:
        validation.require_same_length(predictions=rows, labels=checked)
    scorer = WSMD(preset, **options)
    return summary_of(engine_of(scorer).score(rows), checked, scorer.threshold, per_row)


def summary_of(
    scores: Scores, labels: np.ndarray | None, threshold: float | None, per_row: bool = True
) -> dict[str, Any]:
    """Return plain values. Without `per_row` they are numbers only, as trainers need."""
    if not len(scores.distances):
        raise ValueError("predictions is empty: there is nothing to score.")
    result: dict[str, Any] = {
        "wsmd": scores.mean("distance"),
        "distances": scores.distances.tolist(),
        "similarities": scores.similarities.tolist(),
        "signature": scores.signature,
        **means(scores),
        **beside_the_means(scores),
        **{f"wsmd_{name}s": rows.tolist() for name, rows in scores.optional_measures().items()},
    }
    if scores.probabilities is not None:
        result |= {"probabilities": scores.probabilities.tolist(), "threshold": threshold}
    result |= label_figures(scores, labels, threshold)
    return Summary(
        {name: value for name, value in result.items() if per_row or isinstance(value, float)}
    )


def means(scores: Scores) -> dict[str, float]:
    """Return the mean of each measure but the distance, by its key in `compute`."""
    names = ("similarity", *scores.optional_measures())
    return {f"wsmd_{name}": scores.mean(name) for name in names}


def beside_the_means(scores: Scores) -> dict[str, float]:
    """Count the rows that the means leave out."""
    figures = {} if scores.refused is None else {"wsmd_refusal_rate": float(scores.refused.mean())}
    for name, kind in (("empty", Trouble.ALL_EMPTY), ("greeting", Trouble.NO_CLAIMS)):
        if count := np.count_nonzero(scores.troubles & kind.value):
            figures[f"wsmd_{name}_rows"] = float(count)
    return figures


def label_figures(
    scores: Scores, labels: np.ndarray | None, threshold: float | None
) -> dict[str, float]:
    """Return how well the scores agree with the labels, if there are any."""
    if labels is None:
        return {}
    figures = agreement(scores.similarities, labels)
    if scores.probabilities is not None and validation.is_binary(labels):
        calibrated = agreement(scores.probabilities, labels)
        calibrated["accuracy"] = float(np.mean((scores.probabilities >= threshold) == labels))
        figures |= {f"calibrated_{name}": value for name, value in calibrated.items()}
    return figures
