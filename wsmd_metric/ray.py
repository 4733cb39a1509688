"""WSMD on Ray Data, for more than one machine."""

from typing import Any

from .jobs.on_ray import for_workers, worker_pool
from .notices import Trouble
from .scorer import WSMD

__all__ = ["ScoreBatch", "score_dataset"]


class ScoreBatch:
    """A stage for `map_batches`. Each worker loads the model once; fitted statistics come along."""

    def __init__(
        self, scorer: WSMD, predictions: str = "predictions", references: str = "references"
    ) -> None:
        _require_fitted(scorer)
        self._scorer, self._columns = scorer.replace(progress=False), (predictions, references)

    def __call__(self, batch: dict[str, Any]) -> dict[str, Any]:
        for column in self._columns:
            if column not in batch:
                raise ValueError(f"There is no column {column!r}; there are: {', '.join(batch)}.")
        scores = self._scorer.score(*(batch[column] for column in self._columns), quiet=True)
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
    workers: int | None = None,
    batch_size: int = 512,
    **ray_arguments: Any,
) -> Any:
    """A Ray dataset with score columns added. Rows may come in another order."""
    _require_fitted(scorer)
    return dataset.map_batches(
        ScoreBatch,
        fn_constructor_args=(
            scorer if ray_arguments.get("num_gpus") else for_workers(scorer),
            predictions,
            references,
        ),
        batch_size=batch_size,
        **worker_pool(scorer, workers) | ray_arguments,
    )


def _require_fitted(scorer: WSMD) -> None:
    if scorer.needs_fit:
        raise ValueError(
            "These settings use corpus statistics: call fit before scoring in batches."
        )
