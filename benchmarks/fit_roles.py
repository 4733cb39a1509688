"""Fits the weights that tell a sentence's role, and writes them into the package.

python -m benchmarks.fit_roles

The rows are `written/roles-train.txt`, and sentences of the tune files below as ordinary claims.
"""

import random
import re
import warnings
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from wsmd_metric import WSMD, claims
from wsmd_metric.claims.role_model import Role, mean_vectors, weights_file
from wsmd_metric.claims.roles import as_read, clauses_of
from wsmd_metric.scorer import engine_of
from wsmd_metric.text.document import sentences_of
from wsmd_metric.text.outline import has_at_most

from . import grounding, suite
from .model_cache import cached_models
from .written_roles import written_roles

# The layer, the network and its penalty were chosen by cross-validation on these rows.
_LAYERS = {"en": 6, "de": 8}  # any language but English has the multilingual encoder
_ORDINARY = {"ragtruth-summary": 400, "summedits": 250, "wmt21-zh-en": 250, "nq301": 200}
_ORDINARY_ELSEWHERE = {"wmt21-en-de": 200, "paws-x-de": 100, "paws-x-zh": 200}

_ATTRIBUTION = re.compile(r"\b(?:passage|article|document|summary)", re.IGNORECASE)  # a frame

Row = tuple[str, Role]


def ordinary_claims(name: str, count: int) -> list[Row]:
    """Return whole sentences, and their clauses of several words."""
    load = grounding.task_of if name in grounding.WITH_TUNE_FILES else suite.load
    task, draw = load(name, "tune"), random.Random(0)
    every = {one for text in task.predictions[:1000] for one in sentences_of(text, task.lang)}
    sentences = draw.sample(sorted(one for one in every if one[-1] not in ":?"), count)
    clauses = [one[slice(*span)] for one in sentences for span in clauses_of(one, task.lang)]
    clauses = sorted({one for one in clauses if not has_at_most(2, one)} - set(sentences))
    clauses = [one for one in clauses if not _ATTRIBUTION.search(one)]
    return [(text, Role.CLAIM) for text in sentences + draw.sample(clauses, len(clauses) // 2)]


def written_rows(lang: str) -> list[Row]:
    """A title is read with a colon, so some claims get one too. A long clause keeps its role."""
    rows = []
    for at, (typed, name, of_text) in enumerate(written_roles("train")):
        if lang == "en" != of_text:
            continue
        role, text = Role[name.upper()], " ".join(sentences_of(typed, of_text))
        rows.append((as_read(text, is_heading=role is Role.FRAME and text[-1] != ","), role))
        clauses = [text[slice(*span)] for span in clauses_of(text, of_text)]
        if role is not Role.CLAIM:
            rows += [(one, role) for one in clauses if one != text and not has_at_most(3, one)]
        elif len(clauses) == 1 and not has_at_most(3, text) and at % 3 == 0:
            rows.append((as_read(text.rstrip(".。"), is_heading=True), role))
    return rows


def fit(lang: str) -> None:
    ordinary = _ORDINARY if lang == "en" else _ORDINARY | _ORDINARY_ELSEWHERE
    rows = written_rows(lang) + [row for one in ordinary.items() for row in ordinary_claims(*one)]
    encoder = engine_of(WSMD(lang=lang)).method.encoder
    vectors = mean_vectors(encoder, [as_read(text) for text, _ in rows], _LAYERS[lang])
    mean, spread = vectors.mean(axis=0), vectors.std(axis=0)
    network = MLPClassifier((64,), alpha=1.0, max_iter=40, random_state=0)
    network.fit((vectors - mean) / spread, [list(Role).index(role) for _, role in rows])
    weights = {
        "layer": np.array([_LAYERS[lang]]),
        "hidden": network.coefs_[0] / spread[:, None],
        "hidden_bias": network.intercepts_[0] - (mean / spread) @ network.coefs_[0],
        "output": network.coefs_[1],
        "output_bias": network.intercepts_[1],
    }
    path = Path(claims.__file__).with_name(weights_file(lang))
    save_file({name: np.ascontiguousarray(one, np.float32) for name, one in weights.items()}, path)
    print(f"{path.name}: {len(rows):,} rows")


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    with cached_models():
        for language in _LAYERS:
            fit(language)
