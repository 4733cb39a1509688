"""WSMD as the `process_results` of a task in lm-evaluation-harness."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ..analysis.summary import means
from ..inputs import chats
from .shared_scorers import for_a_loop, require_fitted, shared_scorer


def harness_metrics(
    reference_column: str = "reference",
    preset: str = "default",
    *,
    question_column: str | None = None,
    **options: Any,
) -> Callable[[Mapping[str, Any], Sequence[Any]], dict[str, float]]:
    """Make a `process_results` for a `generate_until` task of lm-evaluation-harness.

    The harness would round a plain metric to 0 or 1 wherever a row has several targets.

    Args:
        reference_column: The data set's column with each row's reference, or list of them. Under
            `grounding`, it has the source.
        preset: A name in `PRESETS`, or a saved scorer's folder.
        question_column: The column with each row's question, if there is one.
        **options: Any that `WSMD` takes.

    Returns:
        A function of a row and its generated texts. It gives `wsmd_similarity`, `wsmd_precision`
        and `wsmd_recall`, as far as the preset has them; higher is better. Its attribute
        `signature` is the scorer's, for the task's metadata.

    Raises:
        ValueError: An option is wrong. The models load here, so that shows before any generation.
    """
    scorer = shared_scorer(preset, for_a_loop(preset, options))
    require_fitted(scorer)

    def process_results(doc: Mapping[str, Any], results: Sequence[Any]) -> dict[str, float]:
        for column in filter(None, (reference_column, question_column)):
            if column not in doc:
                raise ValueError(f"There is no column {column!r}; there are: {', '.join(doc)}.")
        reference, question = chats.text_of(doc[reference_column]), doc.get(question_column or "")
        found = means(scorer.score(results[:1], [reference], questions=[question]))
        return {name: value for name, value in found.items() if name != "wsmd_contradiction"}

    vars(process_results)["signature"] = scorer.signature
    return process_results
