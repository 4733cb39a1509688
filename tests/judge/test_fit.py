"""Fitting to labels, the bound on errors, and saved judges."""

import json

import numpy as np
import pytest
from scipy.special import expit

from benchmarks.verdict_sets import answers_of
from tests.support import run_python
from wsmd_metric import Judge, WSMDWarning
from wsmd_metric.judge.fitting import Labelled, fit_formula
from wsmd_metric.judge.formula import built_in
from wsmd_metric.judge.labels import as_label
from wsmd_metric.judge.rates import Rate

ROWS = answers_of("written", "report").task.take(slice(48))
COLUMNS = {"references": ROWS.references, "questions": ROWS.questions}


def simulated(count, random, shift=0.0):
    """Rows whose labels follow the built-in formula, moved by `shift`."""
    table = np.full((count, 2, 4), np.nan)
    table[:, 0] = np.column_stack([random.beta(0.3, 0.3, (count, 3)), np.ones(count)])
    rows = Labelled(table, np.zeros(count, bool), np.arange(count))
    odds = 1.5 * (rows.log_odds(built_in().weights) + shift)
    return rows._replace(labels=random.random(count) < expit(odds))


def test_the_bound_holds_on_new_rows():
    random = np.random.default_rng(0)
    new, errors, shares = simulated(5000, random), [], []
    for _ in range(20):
        formula, _ = fit_formula(simulated(150, random), built_in(), max_error=0.1)
        odds = new.log_odds(formula.weights)
        is_sure = abs(odds) > formula.band
        errors.append(((odds > 0) != new.labels)[is_sure].sum() / max(is_sure.sum(), 1))
        shares.append(is_sure.mean())
    assert np.mean(np.array(errors) <= 0.1) >= 0.9 and np.mean(shares) > 0.6


def test_a_stricter_rater_moves_the_weights():
    rows = simulated(200, np.random.default_rng(0), shift=-3)
    _, validation = fit_formula(rows, built_in(), 0.1)
    assert validation.fitted.wrong.value < validation.built_in.wrong.value / 2


def test_labels_that_are_noise_leave_nothing_sure():
    random = np.random.default_rng(0)
    rows = simulated(100, random)._replace(labels=random.random(100) < 0.5)
    formula, validation = fit_formula(rows, built_in(), 0.1)
    assert formula.band == np.inf and "none is sure" in validation.notes[-1]


def test_the_rows_of_one_question_count_as_fewer():
    flags = np.repeat([True, False] * 5, 10)
    related, apart = Rate.of(flags, np.repeat(range(10), 10)), Rate.of(flags, np.arange(100))
    assert related.low < 0.25 and 0.39 < apart.low < 0.41


@pytest.mark.parametrize(
    ("right", "wrong"),
    [(1, 0), (True, False), ("Yes", "no"), ("PASS", "Fail."), ("1,0", "0.0"), ("✓", "✗")],
)
def test_labels_as_people_spell_them(right, wrong):
    assert [as_label(one, "") for one in (right, wrong, " ", np.nan)] == [True, False, None, None]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["maybe"] * 48, "row 0, is 'maybe'"),
        ([1, 0, None] * 16, "needs 40 labelled rows, and these are 32"),
        ([1] * 47, "labels"),
    ],
)
def test_bad_labels(labels, message):
    with pytest.raises(ValueError, match=message):
        Judge().fit(ROWS.predictions, labels, **COLUMNS)


@pytest.fixture(scope="module")
def fitted_judge(strict):
    """Its rater fails terse answers, which are every fourth."""
    labels = ["pass" if at % 4 == 0 else "fail" for at in range(48)]
    return Judge().fit(ROWS.predictions, labels, **COLUMNS, max_error=0.45)


def some_verdicts(judge):
    verdicts = judge.check(ROWS.predictions[:4], references=ROWS.references[:4])
    return [[one.outcome, round(one.probability, 3), one.signature] for one in verdicts]


def test_a_saved_judge_gives_the_same_verdicts_in_a_new_process(fitted_judge, tmp_path):
    fitted_judge.save(tmp_path)
    printed = run_python(
        "import json; from wsmd_metric import Judge\n"
        "from tests.judge.test_fit import some_verdicts\n"
        f"print(json.dumps(some_verdicts(Judge.load({str(tmp_path)!r}))))"
    )
    assert json.loads(printed) == some_verdicts(fitted_judge)
    assert some_verdicts(fitted_judge)[0][2] != some_verdicts(Judge())[0][2]
    assert Judge.load(tmp_path).validation == fitted_judge.validation


@pytest.mark.parametrize(("keep_rows", "notice"), [(True, "fitted again"), (False, "no rows")])
def test_a_judge_of_an_earlier_method(fitted_judge, tmp_path, keep_rows, notice):
    fitted_judge.save(tmp_path, keep_rows=keep_rows)
    path = tmp_path / "judge.json"
    assert (ROWS.questions[0] in path.read_text()) == keep_rows
    path.write_text(json.dumps(json.loads(path.read_text()) | {"method": [1, 4]}))
    with pytest.warns(WSMDWarning, match=notice):
        opened = Judge.load(tmp_path)
    assert [one[:2] for one in some_verdicts(opened)] == [
        one[:2] for one in some_verdicts(fitted_judge)
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [({"method": [9, 9]}, "later method"), ({"labelled": []}, "damaged")],
)
def test_a_later_or_damaged_judge_is_refused(fitted_judge, tmp_path, change, message):
    fitted_judge.save(tmp_path)
    path = tmp_path / "judge.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(ValueError, match=message):
        Judge.load(tmp_path)
