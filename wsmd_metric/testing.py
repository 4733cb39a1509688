"""Assertions on meaning, for pytest and its kin. Each model loads once in a process."""

from collections.abc import Iterable
from typing import Any

from .common.rows import as_others
from .common.values import checked, fraction
from .grounding.claims import LEAST_SUPPORT
from .grounding.view import claims_as_text
from .integrations.shared_scorers import shared_scorer
from .presets.measures import require_contradiction, require_measure
from .scorer import WSMD, engine_of
from .scoring.results import beside_threshold, falls_short

__all__ = ["assert_grounded", "assert_similar"]


def assert_similar(
    prediction: str,
    reference: str | Iterable[str],
    at_least: float = 0.8,
    measure: str = "similarity",
    *,
    preset: str = "default",
    max_contradiction: float | None = None,
    **options: Any,
) -> None:
    """Assert that a text means what its reference does.

    Args:
        prediction: The text to judge.
        reference: A text, or a list of texts of which the best counts.
        at_least: The lowest score that passes. `docs/gates.md` has measured ones.
        measure: `similarity`, `precision` or `recall`.
        preset: A name in `PRESETS`, or a saved scorer's folder.
        max_contradiction: Under `strict`, the highest probability of a contradiction that passes.
        **options: Any that `WSMD` takes.

    Raises:
        AssertionError: It does not. The message has the score and an explanation.
        ValueError: The preset has no such measure.

    Example:
        >>> assert_similar("It is in Paris, France.", "Paris", 0.3, "recall", preset="strict")
    """
    __tracebackhide__ = True
    at_least, scorer = checked("at_least", at_least, fraction), shared_scorer(preset, options)
    require_measure(measure, scorer.measures)
    if max_contradiction is not None:
        max_contradiction = checked("max_contradiction", max_contradiction, fraction)
        require_contradiction(scorer.measures)
    [references] = as_others([reference], engine_of(scorer).against)
    scores: Any = scorer.score([prediction], [references])

    if falls_short(found := scores.measure(measure)[0], at_least):
        cause = f"The {measure} is {beside_threshold(found, at_least)}, below {at_least}."
    elif max_contradiction is not None and scores.contradictions[0] > max_contradiction:
        found = beside_threshold(scores.contradictions[0], max_contradiction)
        cause = f"The contradiction is {found}, above {max_contradiction}."
    else:
        return
    compared = references if scores.closest is None else references[scores.closest[0]]
    raise AssertionError(f"{cause}\n{_explained(scorer, prediction, compared)}")


def assert_grounded(
    answer: str,
    source: str | Iterable[str],
    at_least: float = LEAST_SUPPORT,
    *,
    preset: str = "grounding",
    **options: Any,
) -> None:
    """Assert that a source supports each claim of an answer.

    Args:
        answer: The generated text.
        source: A text, or a list of passages that count together.
        at_least: The lowest support that passes. `docs/grounding.md` has the error rates.
        preset: `grounding`, or the folder of such a scorer.
        **options: Any that `WSMD` takes.

    Raises:
        AssertionError: It does not. The message has the doubtful claims and their evidence.
    """
    __tracebackhide__ = True
    at_least = checked("at_least", at_least, fraction)
    [grounding] = shared_scorer(preset, options).ground([answer], [source])
    if falls_short(grounding.support, at_least):
        failing = [claim for claim in grounding.claims if falls_short(claim.support, at_least)]
        claims = claims_as_text(grounding, sorted(failing, key=lambda claim: claim.support))
        found = beside_threshold(grounding.support, at_least)
        raise AssertionError(f"The support is {found}, below {at_least}.\n{claims}")


def _explained(scorer: WSMD, prediction: str, reference: str | list[str]) -> str:
    try:
        return str(scorer.explain(prediction, reference))
    except ValueError as too_long:
        return f"There is no explanation. {too_long}"
