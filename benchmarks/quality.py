"""Agreement with people: WSMD, with and without structure, beside BERTScore and cosine.

python -m benchmarks.quality [main] [models] [steps] [calibration]
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from wsmd_metric import WSMD
from wsmd_metric.analysis.agreement import estimate_quality, ranking_quality
from wsmd_metric.scoring.pairs import HeadScores
from wsmd_metric.tuning.logistic import fit_calibration

from . import data, peers
from .data import Labelled
from .measuring import Table, print_tables, remembered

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
    "The paper's fusion": {"fusion": "sum"},
    "Raw attention": {"attention": "raw"},
    "First tokens for words": {"words": "first-token"},
    "Equal masses": {"weights": "uniform"},
    "No standardising": {"whitening": "none"},
    "No sentence term": {"sentence_weight": 0},
    "Layers by depth, no chosen heads": {"layers": "4-7"},
}
_UNSEEN_DEV = slice(-1500, None)  # no setting was chosen on these rows


def head_scores(scorer: WSMD, pairs: Labelled) -> HeadScores:
    key = ("heads", scorer.signature, pairs[:2])
    terms = remembered(key, lambda: np.array(scorer.head_scores(*pairs[:2])[1:]))
    return HeadScores(scorer.heads, *terms)


def ours(scorer: WSMD, pairs: Labelled) -> np.ndarray:
    return -head_scores(scorer, pairs).mean_distances


def peer(method: Any, scorer: WSMD, pairs: Labelled) -> np.ndarray:
    model = scorer.settings.model
    return remembered((method.__name__, model, pairs[:2]), lambda: method(model, *pairs[:2]))


def figure(scores: np.ndarray, pairs: Labelled) -> str:
    return f"{estimate_quality(scores, pairs.labels).percent():.1f}"


def wins(scores: np.ndarray) -> str:
    return f"{(scores[::2] > scores[1::2]).sum()} of {len(scores) // 2}"


def main_rows() -> Iterator[list[str]]:
    sets = {
        "PAWS-Wiki test, AUC": ("paws-wiki/test.tsv", "en"),
        "STS-B dev, Spearman": ("stsb/sts-dev.csv", "en"),
        "STS-B test, Spearman": ("stsb/sts-test.csv", "en"),
        "WMT17, Spearman": ("wmt17/segments.tsv", "en"),
        "PAWS-X German dev, AUC": ("paws-x/de-dev.tsv", "de"),
        "PAWS-X Chinese dev, AUC": ("paws-x/zh-dev.tsv", "zh"),
        "Contrasts, right": (None, "en"),
    }
    for name, (file, lang) in sets.items():
        pairs, scorer = (
            data.read(data.FOLDER / file) if file else data.read_contrasts(),
            WSMD(lang=lang),
        )
        columns = [ours(one, pairs) for one in (scorer, scorer.replace(structure_weight=0))]
        columns += [peer(one, scorer, pairs) for one in (peers.bertscore_f1, peers.sentence_cosine)]
        yield [name, *(figure(scores, pairs) if file else wins(scores) for scores in columns)]


def model_rows() -> Iterator[list[str]]:
    sets = data.read(data.PAWS_DEV).take(_UNSEEN_DEV), data.read(data.FOLDER / "stsb/sts-dev.csv")
    for model in _OTHER_MODELS:
        scorer, cells = WSMD(model=model), []
        for pairs in sets:
            both = ours(scorer, pairs), peer(peers.bertscore_f1, scorer, pairs)
            cells += [figure(scores, pairs) for scores in both]
        yield [model.rpartition("/")[2], *cells]


def step_rows() -> Iterator[list[str]]:
    sets = [data.read(data.PAWS_DEV).take(_UNSEEN_DEV)]
    sets += [data.read(data.FOLDER / file) for file in ("stsb/sts-dev.csv", "wmt17/segments.tsv")]
    for name, options in _STEPS.items():
        scorer = WSMD(**options)
        cells = [f"{100 * ranking_quality(ours(scorer, one), one.labels):.1f}" for one in sets]
        setting = ", ".join(f"`{key}={value!r}`" for key, value in options.items())
        yield [name, setting, *cells, wins(ours(scorer, data.read_contrasts()))]


def calibration_rows() -> Iterator[list[str]]:
    scorer, dev = WSMD(), data.read(data.PAWS_DEV)
    sets = [data.read(data.PAWS_TEST), data.read(data.FOLDER / "stsb/sts-dev.csv")]
    sets += [data.read(data.FOLDER / "wmt17/segments.tsv")]
    scores = [head_scores(scorer, pairs) for pairs in sets]
    yield ["None", *(figure(ours(scorer, pairs), pairs) for pairs in sets), ""]

    def fitted_on(rows: np.ndarray) -> tuple[list[np.ndarray], float]:
        """As `calibrate` fits it, on terms that are computed once."""
        terms = head_scores(scorer, dev)
        model = fit_calibration(terms.take(rows), dev.labels[rows])
        found = [model.probabilities(one) for one in scores]
        return found, float(np.mean((found[0] >= model.threshold) == sets[0].labels))

    draws = [
        fitted_on(np.random.default_rng(seed).permutation(len(dev.labels))[:100])
        for seed in range(5)
    ]
    quality = 100 * np.array(
        [
            [ranking_quality(p, s.labels) for p, s in zip(found, sets, strict=True)]
            for found, _ in draws
        ]
    )
    cells = [f"{one.mean():.1f} ({one.min():.1f}–{one.max():.1f})" for one in quality.T]
    yield [
        "100 dev pairs, five draws",
        *cells,
        f"{100 * np.mean([right for _, right in draws]):.1f}",
    ]
    found, right = fitted_on(np.arange(len(dev.labels)))
    yield ["All dev pairs", *map(figure, found, sets), f"{100 * right:.1f}"]


_TABLES: dict[str, Table] = {
    "main": (["× 100", "WSMD", "Without structure", "BERTScore F1", "Sentence cosine"], main_rows),
    "calibration": (
        ["Calibration", "PAWS-Wiki test", "STS-B dev", "WMT17", "PAWS accuracy"],
        calibration_rows,
    ),
    "models": (
        ["Model", "PAWS: WSMD", "PAWS: BERTScore", "STS-B: WSMD", "STS-B: BERTScore"],
        model_rows,
    ),
    "steps": (["Change", "Option", "PAWS", "STS-B dev", "WMT17", "Contrasts"], step_rows),
}

if __name__ == "__main__":
    print_tables(_TABLES)
