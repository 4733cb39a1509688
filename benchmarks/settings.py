"""What the default's settings give: other encoders, single steps, and calibration.

python -m benchmarks.settings [models] [steps] [calibration]
"""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from wsmd_metric import WSMD, HeadScores, WSMDWarning
from wsmd_metric.tuning.logistic import fit_calibration

from . import suite
from .measuring import Table, print_tables, remembered
from .quality import cell, measures
from .sharing import shared_models
from .suite import Task

_OTHER_MODELS = (
    "google-bert/bert-base-uncased",
    "distilbert/distilbert-base-uncased",
    "FacebookAI/roberta-base",
    "sentence-transformers/all-MiniLM-L6-v2",
    "sentence-transformers/all-mpnet-base-v2",
)
_STEPS: dict[str, dict[str, Any]] = {
    "The default": {},
    "No structure": {"structure_weight": 0},
    "The paper's method on these vectors and masses": {"fusion": "sum"},
    "Raw attention": {"attention": "raw"},
    "First tokens for words": {"words": "first-token"},
    "Equal masses": {"weights": "uniform"},
    "No standardising": {"whitening": "none"},
    "No sentence term": {"sentence_weight": 0},
    "Layers by depth, no chosen heads": {"layers": "4-7"},
}


def unseen_paws() -> Task:
    """No setting was chosen on these rows."""
    return suite.load("paws", "tune").take(slice(-1000, None))


def figures(scorers: list[WSMD], tasks: list[Task]) -> np.ndarray:
    with shared_models(scorers):
        return 100 * np.array(
            [[one.quality(measures(s, one)[0]) for one in tasks] for s in scorers]
        )


def model_rows() -> Iterator[list[str]]:
    found = []
    for model in _OTHER_MODELS:
        scorers = [WSMD(model=model)]
        found.append(figures(scorers, [unseen_paws(), suite.load("sts3k")]).T.ravel())
        yield [model.rpartition("/")[2], *(f"{one:.1f}" for one in found[-1])]
    yield ["Mean", *(f"{one:.1f}" for one in np.mean(found, axis=0))]


def step_rows() -> Iterator[list[str]]:
    tasks = [unseen_paws(), *(suite.load(name, "tune") for name in ("stsb", "sts3k"))]
    found = figures([WSMD(**options) for options in _STEPS.values()], tasks)
    for (name, options), row in zip(_STEPS.items(), found, strict=True):
        setting = ", ".join(f"`{key}={value!r}`" for key, value in options.items())
        yield [name, setting, *(f"{one:.1f}" for one in row)]


def head_scores(scorer: WSMD, task: Task) -> HeadScores:
    pairs = task.predictions, [references[0] for references in task.references]
    terms = remembered(
        ("heads", scorer.signature, pairs), lambda: np.array(scorer.head_scores(*pairs)[1:])
    )
    return HeadScores(scorer.heads, *terms)


def calibration_rows() -> Iterator[list[str]]:
    """As `calibrate` fits it, on terms that are computed once."""
    scorer, dev = WSMD(), unseen_paws()
    tasks = [suite.load("paws").take(slice(2000)), suite.load("stsb", "tune")]
    scores, known = [head_scores(scorer, task) for task in tasks], head_scores(scorer, dev)
    both = list(zip(tasks, scores, strict=True))
    yield ["None", *(cell(task, -one.mean_distances[None]) for task, one in both), ""]
    for count in (100, len(dev.labels)):
        model = fit_calibration(known.take(np.arange(count)), dev.labels[:count])
        right = np.mean((model.probabilities(scores[0]) >= model.threshold) == tasks[0].labels)
        cells = (cell(task, model.probabilities(one)[None]) for task, one in both)
        yield [f"{count:,} dev pairs", *cells, f"{100 * right:.1f}"]


_TABLES: dict[str, Table] = {
    "models": (["Model", "PAWS", "STS3k"], model_rows),
    "steps": (["Change", "Option", "PAWS", "STS-B", "STS3k"], step_rows),
    "calibration": (["Calibration", "PAWS", "STS-B dev", "PAWS accuracy"], calibration_rows),
}

if __name__ == "__main__":
    warnings.simplefilter("ignore", WSMDWarning)
    print_tables(_TABLES)
