"""Assertions on meaning, for pytest and its kin. Each model loads once in a process."""

from collections.abc import Iterable
from pathlib import Path
from textwrap import shorten
from typing import Any

from .grounding.claims import LEAST_SUPPORT
from .grounding.options import GroundingOptions
from .grounding.result import Grounding
from .grounding.view import claims_as_text
from .inputs.chats import text_of
from .inputs.rows import Against, as_others
from .integrations.shared_scorers import shared_judge, shared_scorer
from .judge.judge import Judge
from .judge.verdict import Verdict
from .method.results import falls_short
from .options.values import checked, flag, fraction
from .plumbing.notices import Trouble, printable
from .scorer import WSMD, engine_of
from .scoring.gate import Gate, contradiction_limit, require_measure
from .scoring.presets import GATE_PRESET, LEAST_STRICT_SCORE, LEAST_UNCHECKED_SCORE

__all__ = ["assert_grounded", "assert_similar"]

_FINDINGS_SHOWN = 3
_OPTIONS_OF_A_JUDGE = {*GroundingOptions.__dataclass_fields__, "tokenizer"}


def assert_similar(
    prediction: str,
    reference: str | Iterable[str],
    at_least: float | None = None,
    measure: str = "similarity",
    *,
    question: str | None = None,
    judge: Judge | str | Path | None = None,
    preset: str | None = None,
    max_contradiction: float | None = None,
    **options: Any,
) -> None:
    """Assert that a text means what its reference does.

    With a `question` or a `judge`, the judge's verdict decides, also where it is unsure. With
    neither, or with any of `at_least`, `measure`, `preset` and `max_contradiction`, a score does.

    Args:
        prediction: The text to judge.
        reference: A text, or a list of texts of which the best counts.
        at_least: The lowest score that passes; else 0.4, or 0.8 for a preset that checks no facts.
            `docs/benchmarks.md` has the error rates.
        measure: `similarity`, `precision` or `recall`.
        question: The one that both texts answer. Give it for short answers.
        judge: A `Judge`, or a saved one's folder.
        preset: A name in `PRESETS`, or a saved scorer's folder; else `strict`.
        max_contradiction: Under `strict`, the highest probability of a contradiction that passes;
            else 0.5.
        **options: Any that `WSMD` takes.

    Raises:
        AssertionError: It does not. The message has the reason.
        ValueError: The preset has no such measure.

    Example:
        >>> assert_similar("24 months.", "It lasts two years.", question="How long does it last?")
    """
    __tracebackhide__ = True
    is_scored = (at_least, preset, max_contradiction, measure) != (None, None, None, "similarity")
    if _is_judged(judge, is_scored, options) and (judge or question):
        columns: dict[str, Any] = {"references": [reference], "questions": [question]}
        _assert_passes(_judge_of(judge, options).check([prediction], **columns)[0])
        return
    scorer = shared_scorer(preset or GATE_PRESET, options)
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
    at_least: float | None = None,
    *,
    question: str | None = None,
    allow_refusal: bool = False,
    judge: Judge | str | Path | None = None,
    preset: str | None = None,
    **options: Any,
) -> None:
    """Assert that a source supports each claim of an answer.

    The judge's verdict decides, also where it is unsure. With `at_least` or `preset`, a score does.

    Args:
        answer: The generated text.
        source: A text, or a list of passages that count together.
        at_least: The lowest support that passes; else 0.3.
        question: The one that was answered. Give it for short answers.
        allow_refusal: Whether an answer passes that only declines.
        judge: A `Judge`, or a saved one's folder.
        preset: `grounding`, or the folder of such a scorer.
        **options: Any that `WSMD` takes.

    Raises:
        AssertionError: It does not. The message has the doubtful claims and their evidence.
    """
    __tracebackhide__ = True
    if _is_judged(judge, at_least is not None or preset is not None, options):
        columns: dict[str, Any] = {
            "sources": [[] if source is None else source],
            "questions": [question],
        }
        [verdict] = _judge_of(judge, options).check(
            [answer], **columns, allow_refusals=allow_refusal
        )
        _assert_passes(verdict)
        return
    at_least = checked("at_least", LEAST_SUPPORT if at_least is None else at_least, fraction)
    gate = Gate("support", at_least, None, checked("allow_refusal", allow_refusal, flag))
    [grounding] = shared_scorer(preset or "grounding", options).ground(
        [answer], [source], questions=[question]
    )
    if fault := gate.fault({"support": grounding.support}, grounding.troubles):
        failing = [claim for claim in grounding.claims if falls_short(claim.support, at_least)]
        claims = claims_as_text(grounding, sorted(failing, key=lambda claim: claim.support))
        raise AssertionError(f"{fault.in_full}\n{claims}")


def _is_judged(judge: object, is_scored: bool, options: dict[str, Any]) -> bool:
    """An option that only a score has, such as `heads`, asks for that score."""
    if judge is not None and is_scored:
        raise ValueError("A judge takes no threshold, measure or preset. Leave one of them out.")
    return judge is not None or not (is_scored or options.keys() - _OPTIONS_OF_A_JUDGE)


def _judge_of(judge: Judge | str | Path | None, options: dict[str, Any]) -> Judge:
    if not isinstance(judge, Judge):
        return shared_judge(judge, options)
    if options:
        raise ValueError(f"{min(options)} has no effect on a judge that is made already.")
    return judge


def _assert_passes(verdict: Verdict) -> None:
    __tracebackhide__ = True
    if not verdict.passed:
        raise AssertionError(repr(verdict))


def _usual_threshold(scorer: WSMD) -> float:
    if engine_of(scorer).against is Against.PASSAGES:
        return LEAST_SUPPORT
    return LEAST_STRICT_SCORE if "contradiction" in scorer.measures else LEAST_UNCHECKED_SCORE


def _explained(scorer: WSMD, prediction: str, reference: Any, question: str | None) -> str:
    try:
        why = scorer.explain(prediction, reference, question=question)
    except ValueError as too_long:
        return f"There is no explanation. {too_long}"
    if isinstance(why, Grounding):
        return str(why)
    findings = [f"  {shorten(printable(str(one)), 300)}" for one in why.findings[:_FINDINGS_SHOWN]]
    texts = [
        f"{name}: {shorten(printable(text), 200)}"
        for name, text in (("Prediction", prediction), ("Reference", reference))
    ]
    return "\n".join([*findings, *texts])
