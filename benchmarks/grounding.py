"""Whether a source supports a text: the `grounding` preset, beside plain word overlap.

python -m benchmarks.grounding [main] [classifiers] [thresholds] [speed] [length]

`speed` compares with the commit that `WSMD_COMMIT` names, or else with HEAD.
"""

import os
import re
import warnings
from collections.abc import Iterator
from functools import cache, partial
from statistics import median
from typing import Any

import numpy as np

from wsmd_metric import WSMD, Trouble, WSMDWarning
from wsmd_metric.grounding.claims import LEAST_SUPPORT
from wsmd_metric.plumbing.grouping import in_groups
from wsmd_metric.scoring.presets import ENGLISH_CLASSIFIER

from . import data
from .measuring import Table, alternate, in_new_process, print_tables, ratio, remembered
from .model_cache import cached_models
from .other_commit import code_of
from .suite import Task
from .thresholds import error_rates

FIVE = ("qags-cnndm", "qags-xsum", "ragtruth-summary", "ragtruth-qa", "summedits")
WITH_TUNE_FILES = ("mtrag", "ragtruth-qa", "ragtruth-summary", "summedits", "ragtruth-data2txt")
_NAMES = ("mtrag", *FIVE, "ragtruth-data2txt", "memerag-fr")
_NO_CLAIM = Trouble.REFUSED | Trouble.NO_CLAIMS
_COMPARED = ("mtrag", "ragtruth-qa", "qags-xsum", "summedits")
_THRESHOLDS = (0.1, 0.2, LEAST_SUPPORT, 0.5)


@cache
def rows_of(name: str, use: str = "report") -> list[dict[str, Any]]:
    rows = data.json_lines(data.FOLDER / "grounding" / f"{name}.{use}.jsonl")
    return rows[::2] if name == "ragtruth-data2txt" else rows  # its rows take longest


@cache
def task_of(name: str, use: str = "report") -> Task:
    rows = rows_of(name, use)
    segments = [str(row.get("segment", index)) for index, row in enumerate(rows)]
    return Task(
        name,
        [row["answer"] if "answer" in row else row["sentence1"] for row in rows],
        [row["passages"] if "passages" in row else [row["sentence2"]] for row in rows],
        np.array([row["label"] for row in rows], float),
        np.unique(segments, return_inverse=True)[1],
        [row.get("question") for row in rows],
    )


@cache
def checker(lang: str = "en", classifier: str | None = None) -> WSMD:
    return WSMD("grounding", lang=lang, entailment_model=classifier)


@cache
def checked(name: str, classifier: str | None = None) -> np.ndarray:
    """Return each row's support, given any question, and then 1 for each row without a claim."""
    task, scorer = task_of(name), checker("fr" if name == "memerag-fr" else "en", classifier)
    texts, questions = (task.predictions, task.references), task.questions

    def compute() -> np.ndarray:
        with cached_models():
            scores = scorer.score(*texts, questions=questions, quiet=True)
        return np.array([scores.similarities, scores.troubles & _NO_CLAIM.value > 0])

    return remembered((scorer.signature, texts, questions), compute)


def word_overlap(task: Task) -> np.ndarray:
    """Return the share of each answer's words that its source has."""
    shares = []
    for answer, passages in zip(task.predictions, task.references, strict=True):
        known = set(re.findall(r"\w+", " ".join(passages).lower()))
        found = [word in known for word in re.findall(r"\w+", answer.lower())]
        shares.append(np.mean(found or [False]))
    return np.array(shares)


def main_rows() -> Iterator[list[str]]:
    of_five = []
    for task in map(task_of, _NAMES):
        supports, claimless = checked(task.name)
        figures = [
            task.quality(supports),
            task.quality(supports, claimless == 0),
            task.quality(word_overlap(task)),
        ]
        yield [
            task.name,
            f"{task.estimate(supports).percent():.1f}",
            *(f"{100 * one:.1f}" for one in figures[1:]),
        ]
        if task.name in FIVE:
            of_five.append(figures)
        if task.name == FIVE[-1]:
            yield ["Mean of the five above", *(f"{100 * one:.1f}" for one in np.mean(of_five, 0))]


def classifier_rows() -> Iterator[list[str]]:
    """The small classifier was trained without ANLI, which is for non-commercial use."""
    for name, classifier in (("Its own", None), (ENGLISH_CLASSIFIER, ENGLISH_CLASSIFIER)):
        figures = [task_of(one).quality(checked(one, classifier)[0]) for one in _COMPARED]
        yield [name, *(f"{100 * one:.1f}" for one in figures)]


def threshold_rows() -> Iterator[list[str]]:
    for name in _NAMES:
        supports, labels = checked(name)[0], task_of(name).labels
        rates = (error_rates(supports, labels, threshold) for threshold in _THRESHOLDS)
        yield [name, *(f"{failing:.0%}; {passing:.0%}" for failing, passing in rates)]


def speed_rows() -> Iterator[list[str]]:
    """Each round has one row of each of four sets."""
    tasks = [task_of(name) for name in ("mtrag", "qags-cnndm", "ragtruth-qa", "summedits")]
    rounds: list[list[Any]] = [
        [(task.predictions[at], task.references[at] or [""]) for task in tasks]
        for at in range(0, 150, 25)
    ]
    with code_of(os.environ.get("WSMD_COMMIT", "HEAD")) as theirs, code_of(None) as ours:
        turns = [
            [
                ask("grounding", {}, "score", list(answers), list(sources))[0]
                for ask in (theirs, ours)
            ]
            for answers, sources in (zip(*rows, strict=True) for rows in rounds)
        ]
    before, now = zip(*turns[1:], strict=True)
    yield [f"{median(now) / len(tasks):.2f}", ratio(now, before)]


def time_long_source(words: int) -> None:
    """Print the seconds for one answer against that many words of articles."""
    rows = [row for name in FIVE[:2] for row in rows_of(name)]
    articles = dict.fromkeys(row["sentence2"] for row in rows)
    passages = next(in_groups(articles, lambda article: len(article.split()), words))
    checker().score(["A dog ran home."], ["A dog ran."])
    work = partial(checker().score, [rows[0]["sentence1"]], [passages], quiet=True)
    print(alternate({"": work}, 1)[""][0])


def length_rows() -> Iterator[list[str]]:
    first = None
    for words in (5000, 50_000):
        program = f"from benchmarks import grounding; grounding.time_long_source({words})"
        _, peak, printed = in_new_process(["-c", program])
        first = first or float(printed)
        yield [
            f"{words:,}",
            f"{float(printed):.1f}",
            f"{float(printed) / first:.1f}×",
            f"{peak:.2f} GB",
        ]


_TABLES: dict[str, Table] = {
    "main": (["ROC AUC", "`grounding`", "Answers with a claim", "Word overlap"], main_rows),
    "classifiers": (["ROC AUC", *_COMPARED], classifier_rows),
    "thresholds": (["Good that fail; bad that pass", *map(str, _THRESHOLDS)], threshold_rows),
    "speed": (["Seconds a row", "Time against the commit"], speed_rows),
    "length": (["Words of the source", "Seconds", "Against 5,000", "Peak memory"], length_rows),
}

if __name__ == "__main__":
    warnings.simplefilter("ignore", WSMDWarning)
    print_tables(_TABLES)
