"""Every labelled set in one form, and how agreement with it is measured."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from wsmd_metric.analysis.agreement import ranking_quality
from wsmd_metric.analysis.significance import Estimate

from . import data

GENERATED = ("wmt21-zh-en", "webnlg", "realsumm", "summeval", "nq301")
TRIPLES = ("menli", "sugarcrepe", "semantoneg")
NAMES = (
    "paws", "stsb", "sts3k", *GENERATED, *TRIPLES, "wmt17", "wmt21-en-de", "paws-x-de", "paws-x-zh",
)  # fmt: skip
# The sets outside `suite/`, with their tune and report files. Three have one file for both.
_TABLES = {
    "paws": ("paws-wiki/dev.tsv", "paws-wiki/test.tsv"),
    "stsb": ("stsb/sts-dev.csv", "stsb/sts-test.csv"),
    "wmt17": ("wmt17/segments.tsv",) * 2,
    "paws-x-de": ("paws-x/de-dev.tsv",) * 2,
    "paws-x-zh": ("paws-x/zh-dev.tsv",) * 2,
}
_LANGUAGES = {"wmt21-en-de": "de", "paws-x-de": "de", "paws-x-zh": "zh"}
_RESAMPLES = 1000


class Task(NamedTuple):
    """A triple is two rows: the same meaning, then the other, each against the anchor."""

    name: str
    predictions: list[str]
    references: list[list[str]]
    labels: np.ndarray
    segments: np.ndarray  # rows of one segment are resampled together
    questions: Sequence[str | None]

    @property
    def lang(self) -> str:
        return _LANGUAGES.get(self.name, "en")

    def take(self, rows: Any) -> "Task":
        """`rows` is a slice, or a list of positions."""
        chosen = np.arange(len(self.labels))[rows].tolist()
        return Task(
            self.name,
            [self.predictions[row] for row in chosen],
            [self.references[row] for row in chosen],
            self.labels[chosen],
            self.segments[chosen],
            [self.questions[row] for row in chosen],
        )

    def quality(self, scores: np.ndarray, rows: Any = slice(None)) -> float:
        """The share of triples that come out right; else ROC AUC or Spearman."""
        scores = scores[rows]
        if self.name in TRIPLES:
            return float(np.mean(scores[::2] > scores[1::2]))
        return float(ranking_quality(scores, self.labels[rows]))

    def groups(self) -> list[np.ndarray]:
        order = np.argsort(self.segments, kind="stable")
        return np.split(order, np.flatnonzero(np.diff(self.segments[order])) + 1)

    def estimate(self, scores: np.ndarray) -> Estimate:
        groups, random = self.groups(), np.random.default_rng(0)
        draws = random.integers(len(groups), size=(_RESAMPLES, len(groups)))
        found = [self.quality(scores, np.concatenate([groups[at] for at in one])) for one in draws]
        return Estimate(self.quality(scores), *np.nanpercentile(found, [2.5, 97.5]))

    def within_segments(self, scores: np.ndarray) -> Estimate:
        """Mean Kendall tau among the outputs for one input. A tie throughout counts as 0."""
        ranked = [rows for rows in self.groups() if np.ptp(self.labels[rows])]
        taus = np.nan_to_num([stats.kendalltau(scores[at], self.labels[at])[0] for at in ranked])
        means = np.random.default_rng(0).choice(taus, (_RESAMPLES, len(taus))).mean(axis=1)
        return Estimate(float(taus.mean()), *np.percentile(means, [2.5, 97.5]))


@cache
def load(name: str, use: str = "report") -> Task:
    """`use` is `tune` or `report`."""
    if name in _TABLES:
        first, second, labels = data.read(data.FOLDER / _TABLES[name][use == "report"])
        return Task(
            name,
            first,
            [[text] for text in second],
            labels,
            np.arange(len(first)),
            [None] * len(first),
        )
    rows = data.json_lines(data.FOLDER / "suite" / f"{name}.{use}.jsonl")
    segments = [str(row.get("segment", at)) for at, row in enumerate(rows)]
    numbers = np.unique(segments, return_inverse=True)[1]
    if "anchor" in rows[0]:
        others = [row[key] for row in rows for key in ("same_meaning", "other_meaning")]
        anchors = [[row["anchor"]] for row in rows for _ in range(2)]
        labels, questions = np.tile([1.0, 0.0], len(rows)), [None] * len(others)
        return Task(name, others, anchors, labels, numbers.repeat(2), questions)
    references = [row.get("references", [row["sentence2"]]) for row in rows]
    labels = np.array([row["label"] for row in rows], float)
    predictions, asked = [row["sentence1"] for row in rows], [row.get("question") for row in rows]
    return Task(name, predictions, references, labels, numbers, asked)
