"""The other metrics, from their own packages and as their users call them."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import bert_score
import numpy as np
import transformers

from .measuring import remembered
from .suite import Task

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def bertscore_model(lang: str) -> str:
    """The model that `bert_score.score(lang=...)` picks."""
    return str(bert_score.utils.lang2model[lang])


@lru_cache(maxsize=1)
def bert_scorer(model: str) -> Any:
    """At the layer that `bert-score` lists for the model, or else at the last."""
    listed = bert_score.utils.model2layers.get(model.rpartition("/")[2])
    layer = listed or transformers.AutoConfig.from_pretrained(model).num_hidden_layers
    return bert_score.BERTScorer(model_type=model, num_layers=layer)


def bertscore(task: Task, model: str) -> np.ndarray:
    """Precision, recall and F1."""
    return np.array(
        [p.numpy() for p in bert_scorer(model).score(task.predictions, task.references)]
    )


@lru_cache(maxsize=1)
def _sentence_encoder(model: str) -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(model)


def cosine(task: Task, model: str) -> np.ndarray:
    texts = list(dict.fromkeys([*task.predictions, *(t for row in task.references for t in row)]))
    encoded = _sentence_encoder(model).encode(texts, normalize_embeddings=True)
    vectors = dict(zip(texts, encoded, strict=True))
    rows = zip(task.predictions, task.references, strict=True)
    return np.array([max(vectors[text] @ vectors[one] for one in others) for text, others in rows])


def chrf(task: Task) -> np.ndarray:
    import sacrebleu

    metric, rows = sacrebleu.CHRF(), zip(task.predictions, task.references, strict=True)
    return np.array([metric.sentence_score(text, others).score for text, others in rows])


def kept(peer: Callable[..., np.ndarray], task: Task, *arguments: str) -> np.ndarray:
    key = (peer.__name__, arguments, task.predictions, task.references)
    return remembered(key, lambda: peer(task, *arguments))
