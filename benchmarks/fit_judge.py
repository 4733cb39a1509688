"""Fits the built-in judge on the tune files, and writes its weights into the package.

python -m benchmarks.fit_judge [fit] [measures]

`measures` leaves out one whole set at a time, and tries the formula without each measure.
"""

import json
import warnings
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from wsmd_metric import WSMDWarning, judge
from wsmd_metric.judge.cases import as_cases
from wsmd_metric.judge.checks import Checks
from wsmd_metric.judge.deciding import settled_by
from wsmd_metric.judge.fitting import Labelled, fitted_weights
from wsmd_metric.judge.formula import MEASURES, Formula, measure_table

from .measuring import Table, print_tables
from .model_cache import cached_models
from .verdict_sets import Answers, answers_of, written

WITH_REFERENCES = ("written", "nq301", "triviaqa")
WITH_SOURCES = ("written-sources", "mtrag", "ragtruth-qa", "ragtruth-summary", "summedits")
_ROWS_OF_A_SET = 300  # each set weighs as much as so many rows
_SPREAD = 3.0  # of the prior around 0
_MOST_WRONG_AMONG_SURE = 0.1  # in the mean over the sets


@cache
def checks_for(lang: str, dtype: str) -> Checks:
    return Checks({"lang": lang, "dtype": dtype, "progress": False})


def measured(answers: Answers, dtype: str = "float32") -> Labelled:
    """Return the rows whose verdict is the formula's to give."""
    columns = {"references": None, "sources": None} | answers.columns
    cases = as_cases(answers.task.predictions, **columns)
    findings, _ = checks_for(answers.lang, dtype).findings(cases)
    rows = Labelled(measure_table(findings), answers.task.labels == 1, answers.task.segments)
    return rows.take(np.array([settled_by(found) is None for found in findings]))


@cache
def tune_rows(name: str) -> Labelled:
    """The larger classifier runs in bfloat16, which is twice as fast and moves no weight far."""
    answers = answers_of(name, "tune")
    parts = [measured(answers, "bfloat16" if answers.has_sources else "float32")]
    for lang in ("de", "es", "zh") if name == "written" else ():
        parts.append(measured(Answers(written("train", lang), False, lang)))
    return _joined(parts)


def _joined(parts: Sequence[Labelled]) -> Labelled:
    return Labelled(*map(np.concatenate, zip(*parts, strict=True)))


def _balance(rows: Labelled) -> np.ndarray:
    """Return weights by which right and wrong answers count equally, and which sum to 1."""
    return np.where(rows.labels, 0.5 / rows.labels.sum(), 0.5 / (~rows.labels).sum())


def weights_from(sets: Sequence[Labelled]) -> np.ndarray:
    counts = _ROWS_OF_A_SET * np.concatenate(list(map(_balance, sets)))
    return fitted_weights(_joined(sets), np.zeros(sets[0].table.shape[1:]), _SPREAD, counts)


def band_from(sets: Sequence[Labelled], weights: np.ndarray) -> float:
    """Return the narrowest band at which few enough of the sure verdicts are wrong."""

    def wrong_among_sure(rows: Labelled, band: float) -> float:
        odds = rows.log_odds(weights)
        is_sure = abs(odds) > band
        return float(
            np.average(((odds > 0) != rows.labels)[is_sure], weights=_balance(rows)[is_sure])
        )

    return next(
        band
        for band in np.arange(0, 4, 0.05).round(2).tolist()
        if np.mean([wrong_among_sure(rows, band) for rows in sets]) <= _MOST_WRONG_AMONG_SURE
    )


def _errors(rows: Labelled, weights: np.ndarray) -> float:
    return float(_balance(rows) @ ((rows.log_odds(weights) > 0) != rows.labels))


def fit_rows() -> Iterator[list[object]]:
    names = (*WITH_REFERENCES, *WITH_SOURCES)
    sets = list(map(tune_rows, names))
    weights = weights_from(sets).round(2)
    formula = Formula((), (), band_from(sets, weights)).with_weights(weights)
    Path(judge.__file__).with_name("weights.json").write_text(json.dumps(formula.to_dict()) + "\n")
    for name, rows in zip(names, sets, strict=True):
        odds = rows.log_odds(weights)
        is_wrong, is_sure = (odds > 0) != rows.labels, abs(odds) > formula.band
        shares = is_wrong[rows.labels], is_wrong[~rows.labels], is_sure, is_wrong[is_sure]
        yield [name, *(f"{share.mean():.0%}" for share in shares)]


def measure_rows() -> Iterator[list[object]]:
    for check, names in enumerate((WITH_REFERENCES, WITH_SOURCES)):
        for without in (None, *range(len(MEASURES[check]))):
            kept = np.arange(len(MEASURES[check]) + 1) != without
            sets = [one._replace(table=one.table * kept) for one in map(tune_rows, names)]
            errors = [
                _errors(rows, weights_from([one for one in sets if one is not rows]))
                for rows in sets
            ]
            title = "All measures" if without is None else f"Without {MEASURES[check][without]}"
            yield [title, ", ".join(f"{one:.1%}" for one in errors), f"{np.mean(errors):.1%}"]


_TABLES: dict[str, Table] = {
    "fit": (
        ["Tune file", "Right that fail", "Wrong that pass", "Sure", "Wrong among them"],
        fit_rows,
    ),
    "measures": (["Formula", "Errors on each set, left out", "Mean"], measure_rows),
}

if __name__ == "__main__":
    warnings.simplefilter("ignore", WSMDWarning)
    with cached_models():
        print_tables(_TABLES)
