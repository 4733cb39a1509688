"""Values: pairs that are equal or not, and certain contradictions among texts that agree.

python -m benchmarks.values [pairs] [certain]
"""

import csv
import warnings
from collections import Counter
from collections.abc import Iterator
from typing import Any
from unittest import mock

import numpy as np

from wsmd_metric import WSMD, WSMDWarning
from wsmd_metric.claims import inference
from wsmd_metric.claims.verdicts import LIKELY

from . import data, grounding, suite
from .measuring import Table, print_tables
from .model_cache import cached_models
from .suite import Task

_MOST_ROWS = 1500
_LEAST_EQUAL = {"stsb": 4.0, "sts3k": 0.8}  # of the graded sets
_WITH_EQUAL_PAIRS = ("paws", "stsb", "sts3k", "nq301", "triviaqa", *suite.TRIPLES)


def written_pairs(lang: str) -> list[dict[str, str]]:
    with (data.WRITTEN / "values.tsv").open(encoding="utf-8") as file:
        return [row for row in csv.DictReader(file, delimiter="\t") if row["lang"] == lang]


def pair_rows() -> Iterator[list[object]]:
    for lang in ("en", "de", "es"):
        rows, scorer = written_pairs(lang), WSMD("strict", lang=lang)
        references, flagged = [row["reference"] for row in rows], []
        for kind in ("equal", "unequal"):
            found: Any = scorer.score([row[kind] for row in rows], references).contradictions
            flagged.append(
                [row[kind] for row, one in zip(rows, found, strict=True) if one > LIKELY]
            )
        missed = [row["unequal"] for row in rows if row["unequal"] not in flagged[1]]
        yield [lang, len(rows), *map(len, flagged), " ".join([*flagged[0], *missed])]


def clashes_in(preset: str, task: Task) -> list[tuple[str, str]]:
    """Return the checks that are called certain contradictions. No classifier has a say in that."""
    task = task.take(task.labels >= _LEAST_EQUAL.get(task.name, 1))
    found: Counter[tuple[str, str]] = Counter()
    clash = inference.quantities_clash

    def noted(premise: str, hypothesis: str, *more: str) -> bool:
        is_clash = clash(premise, hypothesis, *more)
        found[min(premise, hypothesis), max(premise, hypothesis)] += is_clash
        return is_clash

    with (
        mock.patch.object(inference, "quantities_clash", noted),
        mock.patch.object(
            inference.Classifier, "logits", lambda _, asked: np.zeros((len(asked), 3))
        ),
        mock.patch("wsmd_metric.similarity.checks.wording_of", lambda asked, _: [1] * len(asked)),
    ):
        WSMD(preset, lang="en").score(task.predictions, task.references, questions=task.questions)
    return list(+found)


def certain_rows() -> Iterator[list[object]]:
    tasks = [
        ("strict", suite.load(name, "tune").take(slice(_MOST_ROWS))) for name in _WITH_EQUAL_PAIRS
    ]
    tasks += [("grounding", grounding.task_of(name, "tune")) for name in grounding.WITH_TUNE_FILES]
    for preset, task in tasks:
        clashes = clashes_in(preset, task)
        yield [task.name, len(clashes), "<br>".join(" / ".join(pair) for pair in clashes)]


_TABLES: dict[str, Table] = {
    "pairs": (["Language", "Pairs", "Equal, flagged", "Unequal, flagged", "Errors"], pair_rows),
    "certain": (["Tune file", "Certain contradictions", "Which"], certain_rows),
}

if __name__ == "__main__":
    warnings.simplefilter("ignore", WSMDWarning)
    with cached_models():
        print_tables(_TABLES)
