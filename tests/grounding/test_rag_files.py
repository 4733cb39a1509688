"""Sources and files as RAG frameworks hand them over, and `wsmd ground` on them."""

import json
from unittest import mock

import pandas
import pytest

import wsmd_metric
from tests.support import SMALL_CLASSIFIER, write_csv
from wsmd_metric import Trouble
from wsmd_metric.files.pairs import open_pairs
from wsmd_metric.files.table import ReadError
from wsmd_metric.grounding.method import GroundingMethod
from wsmd_metric.inputs.rows import Against
from wsmd_metric.inputs.sources import passages_of

pytestmark = pytest.mark.filterwarnings("ignore::wsmd_metric.WSMDWarning")

QUICK = ["--entailment-model", SMALL_CLASSIFIER]
QUESTION, ANSWER = "When does the ferry leave?", "The ferry leaves at seven."
PASSAGES = ["The first ferry leaves at seven.", "Bicycles travel free."]
DOCUMENTS = [{"page_content": text, "metadata": {"score": 1}} for text in PASSAGES]


def as_json_lines(path, *rows):
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def rows_in(path):
    with open_pairs(path, against=Against.PASSAGES, questions=True, expected=True) as pairs:
        return [pair.row for pair in pairs]


def test_no_passages_and_nulls_are_flagged(checker):
    nothing, no_answer, gap = checker.ground(
        [ANSWER, None, ANSWER], [[], PASSAGES, [None, *PASSAGES]]
    )
    assert [claim.verdict for claim in nothing.claims] == ["unsupported"]
    assert nothing.troubles == no_answer.troubles == Trouble.EMPTY and no_answer.support == 0
    assert gap.support > 0.3 and gap.unused_passages == [0, 2]


@pytest.mark.parametrize(
    "names",
    [
        ("user_input", "response", "retrieved_contexts", "reference"),
        ("input", "actual_output", "retrieval_context", "expected_output"),
        ("query", "result", "source_documents", "ground_truth"),
        ("query", "response", "contexts", "reference_answer"),
    ],
    ids=["Ragas", "DeepEval", "LangChain", "LlamaIndex"],
)
def test_each_frameworks_columns(tmp_path, names):
    cells = QUESTION, ANSWER, DOCUMENTS, "At seven."
    record = dict(zip(names, cells, strict=True)) | {"sources": ["timetable.pdf", "Our fares.pdf"]}
    pandas.DataFrame([record]).to_csv(tmp_path / "a.csv", sep=";")
    pandas.DataFrame([record]).to_excel(tmp_path / "a.xlsx")
    pandas.DataFrame([record]).to_parquet(tmp_path / "a.parquet")
    pandas.DataFrame([record]).to_json(tmp_path / "a.json")
    as_json_lines(tmp_path / "a.jsonl", record)
    for path in tmp_path.iterdir():
        assert rows_in(path) == [(ANSWER, (), PASSAGES, QUESTION, "At seven.", ())], path


@pytest.mark.parametrize(
    "others",
    [
        {"ground_truth": "It leaves at seven."},
        {"question": QUESTION},
        {"question": QUESTION, "ground_truth": "It leaves at seven."},
        {"question": QUESTION, "reference": "It leaves at seven."},
        {"question": QUESTION, "sources": ["timetable.pdf"]},
    ],
)
def test_it_stops_where_no_column_holds_passages(tmp_path, others):
    with pytest.raises(ReadError, match="--reference-column"):
        rows_in(as_json_lines(tmp_path / "a.jsonl", {"answer": ANSWER} | others))


def test_the_command_gates_and_tells_retrieval_from_the_answer(checker, wsmd, tmp_path):
    row = {"question": QUESTION, "answer": ANSWER, "contexts": PASSAGES, "ground_truth": ANSWER}
    refusal = row | {"answer": "I don't know.", "contexts": PASSAGES[1:]}
    path, output = as_json_lines(tmp_path / "a.jsonl", row, refusal), tmp_path / "claims.jsonl"
    run = wsmd("ground", path, "-o", output, "--fail-under", 0.3, *QUICK)
    assert run.code == 3 and "line 2: refused" in run.err and "Unused passages: 2 of 3" in run.err
    assert "context recall 0.5000, context precision 0.5000, answer score 0.5" in run.err
    assert "Refusals" in run.err
    records = list(map(json.loads, output.read_text().splitlines()))
    assert [(one["context_recall"], one["refused"]) for one in records] == [(1, False), (0, True)]
    assert wsmd("ground", path, "--fail-under", 0.3, "--allow-refusals", *QUICK).code == 0

    assert (
        wsmd("report", path, "-o", tmp_path / "a.html", "--preset", "grounding", *QUICK).code == 0
    )
    page = (tmp_path / "a.html").read_text()
    assert "Mean context recall 0.500" in page and "Passage 2 was not used" in page
    result = wsmd_metric.score(
        [ANSWER, "I don't know."],
        [PASSAGES] * 2,
        preset="grounding",
        entailment_model=SMALL_CLASSIFIER,
    )
    assert (
        result["wsmd_refusal_rate"] == 0.5
        and result["wsmd_similarity"] == result["similarities"][0]
    )


def test_an_interrupted_run_resumes(checker, wsmd, tmp_path):
    rows = [
        ["answer", "context"],
        *([f"Stop {at} is closed.", f"Stop {at} is closed."] for at in range(20)),
    ]
    command = "ground", write_csv(tmp_path / "a.csv", rows), "-o", tmp_path / "b.jsonl", *QUICK
    ground, sizes = GroundingMethod.ground, []

    def fail_once(method, batch):
        sizes.append(len(batch.rows))
        if len(sizes) == 2:
            raise OSError("The power went.")
        return ground(method, batch)

    with mock.patch.object(GroundingMethod, "ground", fail_once):
        assert wsmd(*command).code == 1
        assert "Resuming: 16 of 20" in wsmd(*command).err
    records = map(json.loads, (tmp_path / "b.jsonl").read_text().splitlines())
    assert sizes == [16, 4, 4] and [one["answer"] for one in records] == [
        row[0] for row in rows[1:]
    ]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.csv", "b.jsonl"]


@pytest.mark.parametrize(
    "written",
    ["['A (b)' '2\xa0000']", "['A (b)', '2\xa0000']", '["A (b)",\xa0"2\xa0000"]'],
    ids=["NumPy", "Python", "JSON with a no-break space"],
)
def test_a_list_that_is_written_out_keeps_its_texts(written):
    assert passages_of(written) == ["A (b)", "2\xa0000"]


def test_deepevals_csv_has_bars_between_its_passages(tmp_path):
    header = ["input", "actual_output", "retrieval_context"]
    path = write_csv(tmp_path / "a.csv", [header, [QUESTION, ANSWER, "|".join(PASSAGES)]])
    assert rows_in(path)[0].passages == PASSAGES
