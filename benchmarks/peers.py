"""The real `bert-score` package and sentence cosine, on a given model, and on CUDA if present."""

from collections.abc import Sequence
from typing import Any

import bert_score
import numpy as np
import transformers
from sentence_transformers import SentenceTransformer

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def bert_scorer(model: str) -> Any:
    """At the layer that `bert-score` lists for the model, or else at the last."""
    listed = bert_score.utils.model2layers.get(model.rpartition("/")[2])
    layer = listed or transformers.AutoConfig.from_pretrained(model).num_hidden_layers
    return bert_score.BERTScorer(model_type=model, num_layers=layer)


def bertscore_f1(model: str, first: Sequence[str], second: Sequence[str]) -> np.ndarray:
    return bert_scorer(model).score(list(first), list(second))[2].numpy()


def sentence_cosine(model: str, first: Sequence[str], second: Sequence[str]) -> np.ndarray:
    encoder = SentenceTransformer(model)
    place = {text: row for row, text in enumerate(dict.fromkeys([*first, *second]))}
    vectors = encoder.encode(list(place), normalize_embeddings=True)
    left, right = (vectors[[place[text] for text in side]] for side in (first, second))
    return np.einsum("ij,ij->i", left, right)
