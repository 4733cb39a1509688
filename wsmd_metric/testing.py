"""Assertions on meaning, for pytest and its kin. Each model loads once in a process."""

from collections.abc import Iterable
from typing import Any

from .grounding.claims import LEAST_SUPPORT
from .grounding.view import claims_as_text
from .inputs.chats import text_of
from .inputs.rows import Against, as_others
from .integrations.shared_scorers import shared_scorer
from .method.results import falls_short
from .options.values import checked, flag, fraction
from .plumbing.notices import Trouble
from .scorer import WSMD, engine_of
from .scoring.gate import Gate, contradiction_limit, require_measure
from .scoring.presets import GATE_PRESET, LEAST_STRICT_SCORE, LEAST_UNCHECKED_SCORE

__all__ = ["assert_grounded", "assert_similar"]


def assert_similar(
    prediction: str,
    reference: str | Iterable[str],
    at_least: float | None = None,
    measure: str = "similarity",
    *,
    question: str | None = None,
    preset: str = GATE_PRESET,
    max_contradiction: float | None = None,
    **options: Any,
) -> None:
    """Assert that a text means what its reference does.

    Args:
        prediction: The text to judge.
        reference: A text, or a list of texts of which the best counts.
        at_least: The lowest score that passes; else 0.4, or 0.8 for a preset that checks no facts.
            `docs/scores.md` has the error rates.
        measure: `similarity`, `precision` or `recall`.
        question: The one that both texts answer. Give it for short answers.
        preset: A name in `PRESETS`, or a saved scorer's folder.
        max_contradiction: Under `strict`, the highest probability of a contradiction that passes;
            else 0.5.
        **options: Any that `WSMD` takes.

    Raises:
        AssertionError: It does not. The message has the score and an explanation.
        ValueError: The preset has no such measure.

    Example:
        >>> assert_similar("24 months.", "It lasts two years.", question="How long does it last?")
    """
    __tracebackhide__ = True
    scorer = shared_scorer(preset, options)
    require_measure(measure, scorer.measures)
    if at_least is None:
        at_least = _usual_threshold(scorer)
    if max_contradiction is not None:
        max_contradiction = checked("max_contradiction", max_contradiction, fraction)
    most = contradiction_limit(max_contradiction, scorer.measures)
    gate = Gate(measure, checked("at_least", at_least, fraction), most)

    prediction, reference = text_of(prediction), text_of(reference)
    [references] = as_others([reference], engine_of(scorer).against)
    scores: Any = scorer.score([prediction], [references], questions=[question])
    values = {name: scores.measure(name)[0] for name in scorer.measures}
    if fault := gate.fault(values, Trouble(int(scores.troubles[0]))):
        compared = references if scores.closest is None else references[scores.closest[0]]
        why = _explained(scorer, prediction, compared, question)
        raise AssertionError(f"{fault.in_full}\n{why}")


def assert_grounded(
    answer: Any,
    source: Any,
    at_least: float = LEAST_SUPPORT,
    *,
    question: str | None = None,
    allow_refusal: bool = False,
    preset: str = "grounding",
    **options: Any,
) -> None:
    """Assert that a source supports each claim of an answer.

    Args:
        answer: The generated text.
        source: A text, or a list of passages that count together.
        at_least: The lowest support that passes. `docs/grounding.md` has the error rates.
        question: The one that was answered. Give it for short answers.
        allow_refusal: Whether an answer passes that only declines.
        preset: `grounding`, or the folder of such a scorer.
        **options: Any that `WSMD` takes.

    Raises:
        AssertionError: It does not. The message has the doubtful claims and their evidence.
    """
    __tracebackhide__ = True
    at_least = checked("at_least", at_least, fraction)
    gate = Gate("support", at_least, None, checked("allow_refusal", allow_refusal, flag))
    [grounding] = shared_scorer(preset, options).ground([answer], [source], questions=[question])
    if fault := gate.fault({"support": grounding.support}, grounding.troubles):
        failing = [claim for claim in grounding.claims if falls_short(claim.support, at_least)]
        claims = claims_as_text(grounding, sorted(failing, key=lambda claim: claim.support))
        raise AssertionError(f"{fault.in_full}\n{claims}")


def _usual_threshold(scorer: WSMD) -> float:
    if engine_of(scorer).against is Against.PASSAGES:
        return LEAST_SUPPORT
    return LEAST_STRICT_SCORE if "contradiction" in scorer.measures else LEAST_UNCHECKED_SCORE


def _explained(scorer: WSMD, prediction: str, reference: Any, question: str | None) -> str:
    try:
        return str(scorer.explain(prediction, reference, question=question))
    except ValueError as too_long:
        return f"There is no explanation. {too_long}"
