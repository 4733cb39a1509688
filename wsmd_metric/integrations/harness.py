"""WSMD as the `process_results` of a task in lm-evaluation-harness."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ..analysis.summary import means
from .shared_scorers import for_a_loop, require_fitted, shared_scorer


def harness_metrics(
    reference_column: str = "reference", preset: str = "default", **options: Any
) -> Callable[[Mapping[str, Any], Sequence[Any]], dict[str, float]]:
    """Make a `process_results` for a `generate_until` task of lm-evaluation-harness.

    The harness would round a plain metric to 0 or 1 wherever a row has several targets.

    Args:
        reference_column: The data set's column with each row's reference, or list of them. Under
            `grounding`, it has the source.
        preset: A name in `PRESETS`, or a saved scorer's folder.
        **options: Any that `WSMD` takes.

    Returns:
        A function of a row and its generated texts. It gives `wsmd_similarity`, `wsmd_precision`
        and `wsmd_recall`, as far as the preset has them; higher is better.

    Raises:
        ValueError: An option is wrong. The models load here, so that shows before any generation.
    """
    scorer = shared_scorer(preset, for_a_loop(preset, options))
    require_fitted(scorer)

    def process_results(doc: Mapping[str, Any], results: Sequence[Any]) -> dict[str, float]:
        if reference_column not in doc:
            raise ValueError(
                f"There is no column {reference_column!r}; there are: {', '.join(doc)}."
            )
        found = means(scorer.score(results[:1], [doc[reference_column]]))
        return {name: value for name, value in found.items() if name != "wsmd_contradiction"}

    return process_results
