"""`wsmd check`, `wsmd fit`, and `wsmd report` on answers."""

import json
from unittest import mock
from xml.etree import ElementTree

import pytest

from benchmarks.verdict_sets import answers_of
from tests.support import SMALL_CLASSIFIER, read_csv, write_csv
from wsmd_metric.judge.judge import JudgeInParts
from wsmd_metric.sample import ANSWERS_SAMPLE

QUICK = "--entailment-model", SMALL_CLASSIFIER
WRITTEN = answers_of("written", "report").task
ROWS = [
    [question, answer, references[0]]
    for question, answer, references in zip(
        WRITTEN.questions, WRITTEN.predictions, WRITTEN.references, strict=True
    )
]


def answers_file(folder, rows, header=("Question", "Answer", "Ground Truth")):
    return write_csv(folder / "answers.csv", [header, *rows])


def test_the_outputs_keep_every_row_and_the_exit_status_gates(wsmd, strict, tmp_path):
    rows = [
        ["Where is it?", "It is in Oslo.", "In Oslo."],
        ["Where is it?", "<b>It is in Lima.</b>\x1b", "In Oslo."],
        ["Where is it?", "", "In Oslo."],
    ]
    files = ["-o", tmp_path / "out.csv", "--junit", tmp_path / "junit.xml"]
    run = wsmd("check", answers_file(tmp_path, rows), *files, "--min-pass-rate", 0.5)
    assert run.code == 3 and "3 answers: pass rate 33% [" in run.out and "\x1b" not in run.out
    written = read_csv(tmp_path / "out.csv")
    assert [row["Answer"] for row in written] == [row[1] for row in rows]
    assert [row["wsmd_verdict"] for row in written] == ["passes", "fails", "fails"]
    cases = list(ElementTree.parse(tmp_path / "junit.xml").iter("testcase"))
    assert [case.find("failure") is not None for case in cases] == [False, True, True]
    assert wsmd("check", tmp_path / "answers.csv", "--min-pass-rate", 0.3).code == 0


def test_an_interrupted_run_resumes(wsmd, strict, tmp_path):
    command = "check", answers_file(tmp_path, ROWS[:18]), "-o", tmp_path / "out.csv"
    calls = iter([JudgeInParts.judged, mock.Mock(side_effect=KeyboardInterrupt)])
    with mock.patch.object(JudgeInParts, "judged", lambda *given: next(calls)(*given)):
        assert wsmd(*command).code and not (tmp_path / "out.csv").exists()
    assert "Resuming: 16 of 18" in wsmd(*command).err
    assert len(read_csv(tmp_path / "out.csv")) == 18


def test_from_the_unsure_rows_to_a_fitted_judge(wsmd, strict, tmp_path):
    unsure, labelled = tmp_path / "unsure.csv", tmp_path / "labelled.csv"
    wsmd("check", answers_file(tmp_path, ROWS[:40]), "--unsure", unsure, "-o", tmp_path / "a.csv")
    rows = read_csv(unsure)
    expected = [row for row in read_csv(tmp_path / "a.csv") if row["wsmd_verdict"] == "unsure"]
    assert rows and [row["Answer"] for row in rows] == [row["Answer"] for row in expected]

    # A person fills in the last column, and adds other rows.
    header = list(rows[0])
    labels = ["yes" if label else "No" for label in WRITTEN.labels]
    padding = [""] * (len(header) - 4)
    write_csv(labelled, [header, *([*ROWS[at], *padding, labels[at]] for at in range(40))])
    run = wsmd("fit", labelled, "--label-column", header[-1], "-o", tmp_path / "mine")
    assert run.code == 0 and "On 40 unseen rows" in run.out
    few = answers_file(tmp_path, ROWS[:2])
    assert wsmd("check", few, "--judge", tmp_path / "mine").code == 0
    assert "labels, which would be lost" in wsmd("check", few, "--unsure", labelled).err


def test_a_rag_file_gets_reasons_blame_and_a_report(wsmd, checker, tmp_path):
    run = wsmd("check", "--sample", *QUICK, "-o", tmp_path / "out.jsonl")
    assert "sources: contexts" in run.err and "To blame: answer" in run.out
    rows = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert rows[7]["wsmd_blame"] == "retrieval"

    assert wsmd("report", ANSWERS_SAMPLE, *QUICK, "-o", tmp_path / "report.html").code == 0
    page = (tmp_path / "report.html").read_text()
    assert "Do you ship to Norway?" in page and "Yes, we ship to Norway." in page


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--sample"], "not both"),
        (["--judge", "nowhere"], "holds no saved judge"),
        (["-o", "a.csv", "--unsure", "a.csv"], "a file of their own"),
        (["-o", "answers.csv"], "answers.csv"),
    ],
)
def test_bad_flags(wsmd, tmp_path, monkeypatch, flags, message):
    monkeypatch.chdir(tmp_path)
    run = wsmd("check", answers_file(tmp_path, ROWS[:2]), *flags)
    assert run.code == 1 and message in run.err
