"""Failing a test, and failing a build."""

import json
import logging

import evaluate
import pytest

import wsmd_metric
from tests.support import PARAGRAPHS, SMALL, read_csv, write_csv
from wsmd_metric.testing import assert_similar

WHOLE, PART = " ".join(PARAGRAPHS[0][:2]), PARAGRAPHS[0][0]


def test_numbers_only(small):
    rows = {"predictions": [PART], "references": [WHOLE]}
    full = wsmd_metric.score(**rows, model=SMALL)
    expected = {
        key: full[key] for key in ("wsmd", "wsmd_similarity", "wsmd_precision", "wsmd_recall")
    }
    at_load = evaluate.load(wsmd_metric.METRIC_PATH, model=SMALL, per_row=False)
    assert at_load.compute(**rows) == expected
    assert at_load.compute(**rows, per_row=True) == full


def test_assert_similar(small):
    assert_similar(PART, WHOLE, 0.95, "precision", model=SMALL)
    with pytest.raises(AssertionError, match=r"(?s)recall is 0\.\d+, below 0.95.*cracks"):
        assert_similar(PART, ["", WHOLE], at_least=0.95, measure="recall", model=SMALL)
    with pytest.raises(ValueError, match="from 0 to 1"):
        assert_similar(PART, WHOLE, at_least=80)


def test_fail_under(wsmd, tmp_path):
    pairs = write_csv(
        tmp_path / "a.csv", [["prediction", "reference"], [WHOLE, WHOLE], [PART, WHOLE]]
    )
    command = ["score", pairs, "-o", tmp_path / "b.csv", "--model", SMALL, "--fail-under", 0.9]
    assert wsmd(*command, "--measure", "precision").code == 0
    (tmp_path / "b.csv").unlink()
    run = wsmd(*command, "--measure", "recall", "--json")
    assert run.code == 3 and "line 3: 0." in run.err and "line 2" not in run.err
    assert len(read_csv(tmp_path / "b.csv")) == len(json.loads(run.out)["distances"]) == 2
    assert not list(tmp_path.glob("*.partial"))
    assert "no effect" in wsmd("score", pairs, "--measure", "recall").err


def test_a_registered_metric_loads_without_a_notice(monkeypatch, caplog):
    monkeypatch.setattr(evaluate.config, "HF_EVALUATE_OFFLINE", True)
    wsmd_metric.register()
    logger = logging.getLogger("evaluate.loading")
    monkeypatch.setattr(logger, "handlers", [caplog.handler])
    evaluate.load("wsmd")
    assert not caplog.text
    monkeypatch.setattr(logger, "filters", [])
    evaluate.load("wsmd")
    assert "latest cached version" in caplog.text


def test_an_assertion_at_1_passes_and_a_long_text_fails_as_an_assertion(small):
    assert_similar(" ".join(PARAGRAPHS[0][::-1]), " ".join(PARAGRAPHS[0]), 1.0, model=SMALL)
    with pytest.raises(AssertionError, match="(?s)below 0.8.*explain takes at most"):
        assert_similar(f"{PART} " * 600, PART, model=SMALL, preset="default")


RETRACTED = "The window is 30 days. Sorry, that is wrong: it is 14 days.", "The window is 30 days."


def test_a_limit_on_the_contradiction(strict, wsmd, tmp_path):
    assert_similar(*RETRACTED, 0.9, "recall", max_contradiction=1)
    with pytest.raises(AssertionError, match="contradiction is .*above 0.5"):
        assert_similar(*RETRACTED, 0.9, "recall")
    path = write_csv(tmp_path / "a.csv", [["prediction", "reference"], RETRACTED, [PART, WHOLE]])
    run = wsmd("score", path, "--preset", "strict", "--max-contradiction", 0.5)
    assert run.code == 3 and "line 2: contradiction" in run.err and "1 of 2 rows" in run.err
    assert (
        "has no contradiction"
        in wsmd("score", path, "--preset", "default", "--max-contradiction", 0.5).err
    )


def test_a_pass_rate(wsmd, tmp_path):
    rows = [["prediction", "reference"], *[[WHOLE, WHOLE]] * 9, ["It may snow.", WHOLE]]
    command = ["score", write_csv(tmp_path / "a.csv", rows), "--model", SMALL]
    assert wsmd(*command, "--fail-under", 1, "--min-pass-rate", 0.9).code == 0
    run = wsmd(*command, "--fail-under", 1, "--min-pass-rate", 0.91)
    assert run.code == 3 and "90.00% is below" in run.err
    assert "no effect" in wsmd(*command, "--min-pass-rate", 0.9).err


@pytest.mark.parametrize("kind", ["jsonl", "csv", "parquet"])
def test_a_baseline_pairs_rows_in_any_order(wsmd, tmp_path, kind):
    references = [*PARAGRAPHS[0], "=1+1 is two.", "-5 degrees,\nat night"]
    rows, baseline = [[text, text] for text in references], tmp_path / f"old.{kind}"

    def run(rows, *flags):
        path = write_csv(tmp_path / "a.csv", [["prediction", "reference"], *rows])
        return wsmd("score", path, "--model", SMALL, *flags)

    run(rows, "-o", baseline)
    gate = "--baseline", baseline, "--max-drop"
    same = run(rows[::-1], *gate, 0)
    assert same.code == 0 and "Over 6 paired rows" in same.err
    worse = [["A new row.", "Its reference."], *rows[1:], ["It may snow.", references[0]]]
    failed = run(worse, *gate, 0.1)
    assert failed.code == 3 and "line 10: 1.000 to 0." in failed.err and "1 new row" in failed.err
    assert run(worse, *gate, 0.2).code == 0
    assert "another signature" in run(rows, *gate, 0.1, "--structure-weight", 0.2).err
    assert "No row has" in run(worse[:1], *gate, 0.1).err
    assert "is also the input" in run(rows, *gate, 0.1, "-o", baseline).err
    assert "go together" in run(rows, *gate[:2]).err


def test_an_empty_prediction_fails_a_limit_on_contradiction(strict, wsmd, tmp_path):
    pairs = write_csv(tmp_path / "a.csv", [["prediction", "reference"], ["", "It is safe."]])
    assert wsmd("score", pairs, "--max-contradiction", 0.5).code == 3


def test_a_baseline_that_was_scored_twice_gives_its_newest_scores(wsmd, tmp_path):
    def scored(source, name):
        wsmd("score", source, "-o", tmp_path / name, "--model", SMALL)
        return tmp_path / name

    poor = write_csv(tmp_path / "a.csv", [["prediction", "reference"], ["Go away.", "It is safe."]])
    once = scored(poor, "once.csv")
    once.write_text(once.read_text(encoding="utf-8").replace("Go away.", "It is safe."))
    gate = "--baseline", scored(once, "twice.csv"), "--max-drop", 0.1, "--model", SMALL
    assert wsmd("score", poor, *gate).code == 3
