"""An assertion on meaning, for pytest and its kin."""

from collections.abc import Iterable
from typing import Any

from . import inputs
from .scorer import WSMD
from .settings.values import checked, fraction

__all__ = ["assert_similar"]

_scorers: dict[str, WSMD] = {}


def assert_similar(
    prediction: str,
    reference: str | Iterable[str],
    at_least: float = 0.8,
    measure: str = "similarity",
    *,
    preset: str = "default",
    **options: Any,
) -> None:
    """Fails with the score and an explanation. Each model loads once in a process."""
    __tracebackhide__ = True
    at_least, key = checked("at_least", at_least, fraction), repr((preset, sorted(options.items())))
    if "tokenizer" in options:  # a loaded model has no name to know it by
        scorer = WSMD(preset, **options)
    else:
        scorer = _scorers[key] = _scorers.get(key) or WSMD(preset, **options)
    inputs.require_measure(measure, scorer.measures)
    [references] = inputs.as_references([reference])
    scores: Any = scorer.score([prediction], [references])
    if (found := scores.measure(measure)[0]) < at_least:
        explanation = scorer.explain(prediction, references[scores.closest[0]])
        raise AssertionError(f"The {measure} is {found:.3f}, below {at_least}.\n{explanation}")
