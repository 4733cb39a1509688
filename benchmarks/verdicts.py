"""What a gate relies on: questions, contradictions, negations and numbers, and the scale of scores.

python -m benchmarks.verdicts [questions] [alarms] [errors] [long] [scale]
"""

import warnings
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from wsmd_metric import WSMD, WSMDWarning
from wsmd_metric.claims.verdicts import LIKELY

from . import data, suite
from .measuring import Table, print_tables
from .quality import measures

_PRESETS = ("default", "strict")
_BEST_RATING = 4
_BANDS = {"0.3": (0.2, 0.4), "0.6": (0.5, 0.7), "0.9": (0.8, 1.0)}


@cache
def scorer(preset: str) -> WSMD:
    return WSMD(preset)


def rows_in(name: str) -> list[dict[str, Any]]:
    return data.json_lines(data.FOLDER / f"{name}.report.jsonl")


def question_rows() -> Iterator[list[str]]:
    task, questions = suite.load("nq301"), [row["question"] for row in rows_in("suite/nq301")]
    for preset in _PRESETS:
        asked = scorer(preset).score(task.predictions, task.references, questions=questions)
        found = measures(scorer(preset), task)[0], asked.similarities
        yield [f"`{preset}`", *(f"{100 * task.quality(scores):.1f}" for scores in found)]


def alarm_rows() -> Iterator[list[object]]:
    """Answers that every rater found faithful and complete should not contradict the reference."""
    best = [
        row
        for row in rows_in("grounding/mtrag")
        if row["faithfulness"] == row["completeness"] == _BEST_RATING
    ]
    errors = [row for row in rows_in("suite/menli") if row["group"] in ("neg", "num")]
    for name, rows, columns in (
        ("mtrag's best-rated answers", best, ("answer", "reference")),
        ("menli's paraphrases", errors, ("same_meaning", "anchor")),
        ("menli's negations and wrong numbers", errors, ("other_meaning", "anchor")),
    ):
        scores: Any = scorer("strict").score(*([row[name] for row in rows] for name in columns))
        yield [name, len(rows), f"{np.mean(scores.contradictions > LIKELY):.0%}"]


def error_rows() -> Iterator[list[str]]:
    groups = np.array([row["group"] for row in rows_in("suite/menli")])
    for preset in _PRESETS:
        scores = measures(scorer(preset), suite.load("menli"))[0]
        is_right = scores[::2] > scores[1::2]
        yield [
            f"`{preset}`",
            *(f"{100 * is_right[groups == one].mean():.1f}" for one in ("neg", "num")),
        ]


def long_answer_rows() -> Iterator[list[str]]:
    rows = rows_in("suite/ragchecker")
    answers = [row[key] for row in rows for key in ("same_meaning", "other_meaning")]
    references, questions = (
        np.repeat([row[key] for row in rows], 2) for key in ("anchor", "question")
    )
    found: dict[str, Any] = {"Length alone": np.array(list(map(len, answers)))}
    for preset in _PRESETS:
        scores = scorer(preset).score(answers, references, questions=questions)
        found |= {f"`{preset}`": scores.similarities, f"`{preset}`, recall": scores.recalls}
    for name, values in found.items():
        yield [name, f"{np.mean(values[::2] > values[1::2]):.0%}"]


def scale_rows() -> Iterator[list[str]]:
    """What people said of the pairs that get about a score."""
    tasks = suite.load("stsb"), suite.load("nq301"), suite.load("paws").take(slice(1000))
    for preset in _PRESETS:
        found = [(measures(scorer(preset), task)[0], task.labels) for task in tasks]
        for name, (low, high) in _BANDS.items():
            rating, *shares = (labels[(low <= of) & (of <= high)].mean() for of, labels in found)
            yield [f"`{preset}`", name, f"{rating:.1f}", *(f"{share:.0%}" for share in shares)]


_TABLES: dict[str, Table] = {
    "questions": (["nq301, AUC", "Without the question", "With it"], question_rows),
    "alarms": (["Against the reference", "Rows", "A likely contradiction"], alarm_rows),
    "errors": (["menli, right", "Negations", "Numbers"], error_rows),
    "long": (["ragchecker", "The better answer wins"], long_answer_rows),
    "scale": (["Preset", "Score", "stsb, of 5", "nq301, right", "paws, the same"], scale_rows),
}

if __name__ == "__main__":
    warnings.simplefilter("ignore", WSMDWarning)
    warnings.filterwarnings("ignore", "Mean of empty slice|invalid value")
    print_tables(_TABLES)
