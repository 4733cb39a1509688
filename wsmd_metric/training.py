"""WSMD as the `compute_metrics` of a `Seq2SeqTrainer`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .analysis.report import means
from .scorer import WSMD

_IGNORED = -100  # what the trainer pads with


def trainer_metrics(
    tokenizer: Any, preset: str = "default", **options: Any
) -> Callable[[Any], dict[str, float]]:
    """Gives `wsmd_similarity`, `wsmd_precision` and `wsmd_recall`; higher is better."""
    scorer = WSMD(preset, **{"progress": False, **options})
    if scorer.needs_fit:
        raise ValueError(
            "These settings use corpus statistics, so checkpoints would not be comparable. Fit "
            "and save a scorer, and pass its folder as the preset."
        )

    def decoded(ids: Any) -> list[str]:
        ids = np.asarray(ids[0] if isinstance(ids, tuple) else ids)
        if ids.ndim != 2 or ids.dtype.kind != "i":
            raise ValueError("The predictions are not token ids: set predict_with_generate=True.")
        rows = [row[row != _IGNORED].tolist() for row in ids]
        return list(tokenizer.batch_decode(rows, skip_special_tokens=True))

    def compute_metrics(evaluated: Any) -> dict[str, float]:
        found = means(scorer.score(decoded(evaluated.predictions), decoded(evaluated.label_ids)))
        return {name: value for name, value in found.items() if name != "wsmd_contradiction"}

    return compute_metrics
