"""The default model trained on PAWS-Wiki dev: with `WSMDLoss`, and with `CoSENTLoss` on cosine.

python -m benchmarks.training [quality] [memory] [steps] [scales]
"""

import tempfile
import time
import warnings
from collections.abc import Iterator
from functools import cache, partial
from itertools import product
from statistics import median
from typing import Any

import datasets
import numpy as np
import psutil
import transformers
from scipy.sparse.csgraph import connected_components
from sentence_transformers import (
    SentenceTransformer,
    SentenceTransformerTrainer,
    SentenceTransformerTrainingArguments,
)
from sentence_transformers.sentence_transformer.losses import CoSENTLoss
from sklearn.feature_extraction.text import TfidfVectorizer

from wsmd_metric import WSMDWarning
from wsmd_metric.analysis.agreement import ranking_quality
from wsmd_metric.scoring.presets import ENGLISH_MODEL
from wsmd_metric.sentence_transformers import WSMDLoss, WSMDModel

from . import data, quality, suite
from .measuring import Table, print_tables, ratio, remembered
from .suite import Task

ARGUMENTS = {"per_device_train_batch_size": 16, "warmup_steps": 20}
_LOSSES: dict[str, Any] = {"WSMD": WSMDLoss, "Cosine": CoSENTLoss}
_RATES = {"WSMD": 5e-5, "Cosine": 1e-4}
_SHORT, _EPOCH = 200, 500  # steps
_SETS = ("paws", "stsb", "sts3k", "paws-x-de", "paws-x-zh")
_PAWS_X_ROWS = 500
_SCALES = (20, 60, 150)
_SHORT_RUN = {"max_steps": _SHORT, "learning_rate": _RATES["WSMD"]}


class Watch(transformers.TrainerCallback):
    """Each step's seconds, and the resident memory after it."""

    def __init__(self) -> None:
        self.seconds: list[float] = []
        self.gigabytes: list[float] = []

    def on_step_begin(self, *_: Any, **__: Any) -> None:
        self._start = time.perf_counter()

    def on_step_end(self, *_: Any, **__: Any) -> None:
        self.seconds.append(time.perf_counter() - self._start)
        self.gigabytes.append(psutil.Process().memory_info().rss / 1e9)


def train(loss: Any, pairs: data.Labelled, **arguments: Any) -> tuple[SentenceTransformer, Watch]:
    model, watch = SentenceTransformer(ENGLISH_MODEL), Watch()
    with tempfile.TemporaryDirectory() as folder:
        settings = SentenceTransformerTrainingArguments(
            folder, save_strategy="no", disable_tqdm=True, report_to="none", **ARGUMENTS | arguments
        )
        columns = dict(zip(("first", "second", "label"), pairs, strict=True))
        trainer = SentenceTransformerTrainer(
            model,
            settings,
            datasets.Dataset.from_dict(columns),
            loss=loss(model),
            callbacks=[watch],
        )
        trainer.remove_callback(transformers.PrinterCallback)
        trainer.train()
    return model, watch


@cache
def trained(name: str, steps: int) -> tuple[SentenceTransformer, Watch]:
    pairs = data.read(data.PAWS_DEV)
    return train(_LOSSES[name], pairs, learning_rate=_RATES[name], max_steps=steps)


def similarities(model: SentenceTransformer, name: str, task: Task) -> np.ndarray:
    first, second = task.predictions, [references[0] for references in task.references]
    if name == "WSMD":
        return WSMDModel(model, lang=task.lang).scorer.similarities(first, second)
    return model.similarity_pairwise(model.encode(first), model.encode(second)).numpy()


def quality_rows() -> Iterator[list[str]]:
    """The English model reads PAWS-X too, so those columns show only what carries over."""
    tasks = [suite.load(name) for name in _SETS]
    tasks = [one if one.lang == "en" else one.take(slice(_PAWS_X_ROWS)) for one in tasks]

    def scores(name: str, steps: int, task: Task) -> np.ndarray:
        if not steps and task.lang == "en":  # the main benchmark has these
            return np.asarray(quality.scores({"WSMD": "`default`"}.get(name, name), task))[0]
        model = trained(name, steps)[0] if steps else SentenceTransformer(ENGLISH_MODEL)
        return similarities(model, name, task)

    for name, steps in product(_LOSSES, (0, _SHORT, _EPOCH)):
        cells = [f"{name}, {f'{steps} steps' if steps else 'before'}"]
        for task in tasks:
            key = name, steps, _RATES[name], ARGUMENTS, task[:3]
            found = remembered(key, partial(scores, name, steps, task))
            cells.append(f"{task.estimate(found).percent():.1f}")
        yield cells


def memory_rows() -> Iterator[list[str]]:
    fifths = np.array_split(trained("WSMD", _SHORT)[1].gigabytes, 5)
    yield ["Highest", *(f"{one.max():.2f} GB" for one in fifths)]


def step_rows() -> Iterator[list[str]]:
    """Short runs in turns, on the same batches. The first steps of each warm up."""
    seconds: dict[str, list[float]] = {name: [] for name in _LOSSES}
    for start in range(0, 576, 192):
        pairs = data.read(data.PAWS_DEV).take(slice(start, start + 192))
        for name, loss in _LOSSES.items():
            seconds[name].append(
                float(np.mean(train(loss, pairs, num_train_epochs=1)[1].seconds[2:]))
            )
    yield [*(f"{median(one):.2f} s" for one in seconds.values()), ratio(*seconds.values())]


def split_by_source(pairs: data.Labelled) -> tuple[data.Labelled, data.Labelled]:
    """To train on, and to hold out. PAWS makes many pairs of one sentence; those stay together."""
    texts = [f"{a} {b}" for a, b in zip(pairs.first, pairs.second, strict=True)]
    vectors = TfidfVectorizer().fit_transform(texts).astype("float32")
    count, source = connected_components(vectors @ vectors.T > 0.5)
    is_held = np.random.default_rng(0).random(count)[source] < 0.19
    kept, held = (pairs.take(np.flatnonzero(one).tolist()) for one in (~is_held, is_held))
    return kept, held


def scale_rows() -> Iterator[list[str]]:
    kept, held = split_by_source(data.read(data.PAWS_DEV))

    def held_out(model: SentenceTransformer) -> str:
        found = WSMDModel(model).scorer.similarities(held.first, held.second)
        return f"{100 * ranking_quality(found, held.labels):.1f}"

    yield ["Before", held_out(SentenceTransformer(ENGLISH_MODEL))]
    for scale in _SCALES:
        yield [
            str(scale),
            held_out(train(partial(_LOSSES["WSMD"], scale=scale), kept, **_SHORT_RUN)[0]),
        ]


_TABLES: dict[str, Table] = {
    "quality": (["× 100", *_SETS], quality_rows),
    "memory": (["Memory, by fifth of the run", *"12345"], memory_rows),
    "steps": (["A `WSMDLoss` step", "A `CoSENTLoss` step", "Ratio"], step_rows),
    "scales": (["`scale`", "AUC on held-out dev pairs"], scale_rows),
}

if __name__ == "__main__":
    warnings.simplefilter("ignore", WSMDWarning)
    print_tables(_TABLES)
