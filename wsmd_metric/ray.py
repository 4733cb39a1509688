"""WSMD on Ray Data, for more than one machine."""

from typing import Any

from .jobs.on_ray import for_workers, worker_pool
from .plumbing.notices import Trouble
from .scorer import WSMD, for_parts

__all__ = ["ScoreBatch", "score_dataset"]


class ScoreBatch:
    """A stage for `map_batches`. Each worker loads the model once; fitted statistics come along.

    Args:
        scorer: The scorer.
        predictions: The name of the column of predictions.
        references: That of the references, or of the sources under `grounding`.
        questions: That of the questions, if there is one.

    Raises:
        ValueError: The scorer needs corpus statistics that are not fixed.
    """

    def __init__(
        self,
        scorer: WSMD,
        predictions: str = "predictions",
        references: str = "references",
        questions: str | None = None,
    ) -> None:
        _require_fitted(scorer)
        self._scorer, self._columns = for_parts(scorer), (predictions, references, questions)

    def __call__(self, batch: dict[str, Any]) -> dict[str, Any]:
        for column in filter(None, self._columns):
            if column not in batch:
                raise ValueError(f"There is no column {column!r}; there are: {', '.join(batch)}.")
        predictions, references, questions = self._columns
        asked = batch[questions] if questions else None
        scores = self._scorer.score(
            batch[predictions], batch[references], questions=asked, quiet=True
        )
        added = {"wsmd_distance": scores.distances, "wsmd_similarity": scores.similarities}
        if scores.probabilities is not None:
            added["wsmd_probability"] = scores.probabilities
        notes = [Trouble(int(flags)).note for flags in scores.troubles]
        return {
            **batch,
            **added,
            "wsmd_note": notes,
            "wsmd_signature": [scores.signature] * len(notes),
            **{f"wsmd_{name}": values for name, values in scores.optional_measures().items()},
        }


def score_dataset(
    dataset: Any,
    scorer: WSMD,
    *,
    predictions: str = "predictions",
    references: str = "references",
    questions: str | None = None,
    workers: int | None = None,
    batch_size: int = 512,
    **ray_arguments: Any,
) -> Any:
    """Score a Ray data set.

    Args:
        dataset: The rows.
        scorer: The scorer.
        predictions: The name of the column of predictions.
        references: That of the references, or of the sources under `grounding`.
        questions: That of the questions, if there is one.
        workers: How many; else one for each processor or, with a CUDA device, each GPU.
        batch_size: The rows that a worker gets at a time.
        **ray_arguments: Any more for `map_batches`.

    Returns:
        A data set with the `wsmd_` columns added. Its rows may come in another order.

    Raises:
        ValueError: The scorer is not fitted, or Ray has too few resources.
    """
    _require_fitted(scorer)
    return dataset.map_batches(
        ScoreBatch,
        fn_constructor_args=(
            scorer if ray_arguments.get("num_gpus") else for_workers(scorer),
            predictions,
            references,
            questions,
        ),
        batch_size=batch_size,
        **worker_pool(scorer, workers) | ray_arguments,
    )


def _require_fitted(scorer: WSMD) -> None:
    if scorer.needs_fit:
        raise ValueError(
            "These settings use corpus statistics: call fit before scoring in batches."
        )
