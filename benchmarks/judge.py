"""The judge on the report files, beside word overlap; and `fit` on a hundred labels.

python -m benchmarks.judge [errors] [kinds] [fits] [fits-tune] [speed] [start] [assertions]

`start` compares with the commit that `WSMD_COMMIT` names, or else with HEAD.
"""

import os
import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median

import numpy as np

from wsmd_metric import WSMD, Judge, WSMDWarning
from wsmd_metric.judge.fitting import Labelled, fit_formula
from wsmd_metric.judge.formula import built_in
from wsmd_metric.judge.rates import groups_of

from .fit_judge import measured
from .grounding import word_overlap
from .measuring import Table, alternate, in_new_process, print_tables, ratio
from .model_cache import cached_models
from .other_commit import checkout_of
from .suite import Task
from .verdict_sets import KINDS, Answers, answers_of

_SETS = ("triviaqa", "nq301", "written", "mtrag", "ragtruth-qa", "written-sources")
_LABELS, _DRAWS, _MAX_ERROR = 100, 200, 0.1
_FIRST_VERDICT = (
    "from wsmd_metric.testing import assert_similar\n"
    "assert_similar('24 months.', 'It lasts two years.', question='How long does it last?')"
)
_ASSERTIONS = """
import contextlib, statistics, time
from benchmarks import data
from wsmd_metric.testing import assert_similar
seconds = []
for first, second in zip(*data.long_pairs(data.read(data.PAWS_DEV), 2, 301)):
    start = time.perf_counter()
    with contextlib.suppress(AssertionError):
        assert_similar(first, second, question={question!r})
    seconds.append(time.perf_counter() - start)
print(max(seconds[1:]) / statistics.median(seconds[1:]))
"""


def overlap_of(answers: Answers) -> np.ndarray:
    """Return the share of the answer's words in its source, or of a reference's in the answer."""
    task = answers.task
    if answers.has_sources:
        return word_overlap(task)
    turned = (
        Task("", references, [[answer]] * len(references), *task[3:])
        for answer, references in zip(task.predictions, task.references, strict=True)
    )
    return np.array([word_overlap(one).max() for one in turned])


def _two_errors(passed: np.ndarray, labels: np.ndarray) -> tuple[float, float]:
    return float(np.mean(~passed[labels == 1])), float(np.mean(passed[labels == 0]))


def _in_words(errors: tuple[float, float]) -> str:
    return f"{np.mean(errors):.1%} ({errors[0]:.0%}; {errors[1]:.0%})"


def error_rows() -> Iterator[list[str]]:
    judge = Judge(lang="en")
    for name in _SETS:
        answers, tune = answers_of(name, "report"), answers_of(name, "tune")
        labels, of_tune = answers.task.labels, overlap_of(tune)
        threshold = min(
            np.unique(of_tune), key=lambda at: sum(_two_errors(of_tune >= at, tune.task.labels))
        )  # noqa: B023
        with cached_models():
            verdicts = judge.check(answers.task.predictions, **answers.columns)
        passed, sure = np.array([(one.passed, one.sure) for one in verdicts]).T
        yield [
            name,
            _in_words(_two_errors(passed, labels)),
            _in_words(_two_errors(overlap_of(answers) >= threshold, labels)),
            f"{sure.mean():.0%}",
            f"{np.mean((passed != labels)[sure]):.1%}",
        ]


def kind_rows() -> Iterator[list[str]]:
    answers = answers_of("written", "report")
    with cached_models():
        verdicts = Judge().check(answers.task.predictions, **answers.columns)
    for at, kind in enumerate(KINDS):
        own, is_right = verdicts[at :: len(KINDS)], answers.task.labels[at]
        wrong = [one for one in own if one.passed != is_right]
        yield [kind, f"{len(wrong)} of {len(own)}", str(sum(one.sure for one in wrong))]


def _drawn(rows: Labelled, by_question: bool, random: np.random.Generator) -> np.ndarray:
    """Return whether each row is among the labelled ones."""
    keys = (
        random.random(rows.groups.max() + 1)[rows.groups]
        if by_question
        else random.random(len(rows.groups))
    )
    return keys <= np.sort(keys)[_LABELS - 1]


def fit_rows(use: str) -> Iterator[list[str]]:
    """Each draw is tried on all other rows. One in which nothing is sure keeps the bound."""
    start, random = built_in(), np.random.default_rng(0)
    for name in ("triviaqa", "nq301", "ragtruth-qa"):
        answers = answers_of(name, use)
        with cached_models():
            rows = measured(
                answers, "bfloat16" if answers.has_sources and use == "tune" else "float32"
            )
        for by_question in (True, False):
            figures = []
            for _ in range(_DRAWS):
                is_drawn = _drawn(rows, by_question, random)
                labelled, others = rows.take(is_drawn), rows.take(~is_drawn)
                labelled = labelled._replace(groups=groups_of(labelled.groups.tolist()))
                formula, _ = fit_formula(labelled, start, _MAX_ERROR)
                odds, before = others.log_odds(formula.weights), others.log_odds(start.weights)
                is_wrong, is_sure = (odds > 0) != others.labels, abs(odds) > formula.band
                holds = is_wrong[is_sure].sum() <= _MAX_ERROR * is_sure.sum()
                figures.append(
                    [is_sure.mean(), holds, is_wrong.mean(), np.mean((before > 0) != others.labels)]
                )
            drawn = "Whole questions" if by_question else "Single rows"
            yield [name, drawn, *(f"{figure:.1%}" for figure in np.mean(figures, axis=0))]


def speed_rows() -> Iterator[list[str]]:
    judge, strict = Judge(), WSMD("strict", solver="numba")
    for name in ("triviaqa", "written"):
        task = answers_of(name, "report").task
        task = task.take(slice(None, None, len(task.labels) // 40))
        answers, references, asked = task.predictions, task.references, task.questions
        work: dict[str, Callable[[], object]] = {
            "judge": partial(judge.check, answers, references=references, questions=asked),
            "strict": partial(strict.score, answers, references, questions=asked),
        }
        seconds = {key: times[1:] for key, times in alternate(work, 4).items()}
        each = 1000 * median(seconds["judge"]) / len(task.labels)
        yield [name, f"{each:.0f}", ratio(seconds["judge"], seconds["strict"])]


def start_rows() -> Iterator[list[str]]:
    with checkout_of(os.environ.get("WSMD_COMMIT", "HEAD")) as folder:
        theirs = f"import sys; sys.path.insert(0, {folder!r})\n{_FIRST_VERDICT}"
        work = {
            "ours": partial(in_new_process, ["-c", _FIRST_VERDICT]),
            "theirs": partial(in_new_process, ["-c", theirs]),
        }
        seconds = {key: times[1:] for key, times in alternate(work, 6).items()}
    yield [f"{median(seconds['ours']):.1f}", ratio(seconds["ours"], seconds["theirs"])]


def assertion_rows() -> Iterator[list[str]]:
    """300 single assertions on texts of two sentences, with no compiled solver in the cache."""
    for name, question in (("The judge", "What happened?"), ("`strict`", None)):
        with tempfile.TemporaryDirectory() as cold:
            program = ["-W", "ignore", "-c", _ASSERTIONS.format(question=question)]
            yield [name, f"{float(in_new_process(program, NUMBA_CACHE_DIR=cold)[2]):.1f}×"]


_FITS = ["Set", "Drawn", "Sure", "Draws that keep the bound", "Wrong", "Wrong, built-in"]
_TABLES: dict[str, Table] = {
    "errors": (["Set", "The judge", "Word overlap", "Sure", "Wrong among them"], error_rows),
    "kinds": (["Written answers", "Wrong verdicts", "Of them sure"], kind_rows),
    "fits": (_FITS, partial(fit_rows, "report")),
    "fits-tune": (_FITS, partial(fit_rows, "tune")),
    "speed": (["Set", "ms a row", "Time against `strict`"], speed_rows),
    "start": (["Seconds to a first verdict", "Against the commit"], start_rows),
    "assertions": (["Assertions by", "The slowest, against the median"], assertion_rows),
}

if __name__ == "__main__":
    warnings.simplefilter("ignore", WSMDWarning)
    print_tables(_TABLES)
