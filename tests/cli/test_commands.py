import csv
import io
import json

import pandas as pd
import pytest
import typer

from tests.support import SMALL, read_csv, run_python, write_csv
from wsmd_metric import score
from wsmd_metric.cli import app
from wsmd_metric.sample import PAWS_SAMPLE

ROWS = [
    ["id", "prediction", "reference", "label"],
    ["007", "The dog chased the cat.", 'A "dog", chasing the cat.', 1],
    ["-1.5", "=1+1", "@SUM(A1)", 0],
    ["3", "", "Two\nlines.", 0],
]
pytestmark = pytest.mark.filterwarnings("default::wsmd_metric.WSMDWarning")


@pytest.fixture
def pairs(tmp_path):
    return write_csv(tmp_path / "pairs.csv", ROWS)


@pytest.fixture
def expected(small):
    _, predictions, references, labels = zip(*ROWS[1:], strict=True)
    with pytest.warns(UserWarning, match="empty"):
        return score(predictions, references, labels=labels, model=SMALL)


def test_json_is_what_compute_returns(wsmd, pairs, expected):
    run = wsmd("score", pairs, "--json", "--model", SMALL)
    assert json.loads(run.out) == expected
    assert "Predictions: prediction; references: reference; labels: label." in run.err
    assert "1 row (line 4): a text is empty" in run.err


def test_rows_go_to_standard_output(wsmd, pairs, expected):
    rows = list(
        csv.DictReader(io.StringIO(wsmd("score", pairs, "--model", SMALL).out), delimiter="\t")
    )
    assert [float(row["wsmd_distance"]) for row in rows] == expected["distances"]
    assert [row["wsmd_note"] for row in rows] == ["", "", "empty"]


@pytest.mark.parametrize("kind", ["csv", "tsv", "jsonl", "parquet"])
def test_output_files(wsmd, pairs, expected, tmp_path, kind):
    output = tmp_path / f"scores.{kind}"
    run = wsmd("score", pairs, "-o", output, "--model", SMALL)
    assert (run.code, run.out) == (0, "")
    if kind in ("csv", "tsv"):
        rows = read_csv(output, delimiter="," if kind == "csv" else "\t")
        assert (rows[1]["prediction"], rows[1]["reference"]) == ("'=1+1", "'@SUM(A1)")
    else:
        lines = kind == "jsonl" and map(json.loads, output.read_text().splitlines())
        rows = list(lines) if lines else pd.read_parquet(output).to_dict("records")
        assert rows[1]["prediction"] == "=1+1"
    assert [row["id"] for row in rows] == ["007", "-1.5", "3"] and rows[2][
        "reference"
    ] == "Two\nlines."
    assert [float(row["wsmd_similarity"]) for row in rows] == expected["similarities"]
    assert {row["wsmd_signature"] for row in rows} == {expected["signature"]}
    assert {path.name for path in tmp_path.iterdir()} == {"pairs.csv", output.name}


def test_parquet_output_takes_columns_of_mixed_types(wsmd, tmp_path):
    records = [
        {"s1": "a b", "s2": "c d", "n": 1, "any": 1},
        {"s1": "e", "s2": "f", "n": 2.5, "any": [1]},
    ]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
    assert (
        wsmd("score", tmp_path / "a.jsonl", "-o", tmp_path / "a.parquet", "--model", SMALL).code
        == 0
    )
    frame = pd.read_parquet(tmp_path / "a.parquet")
    assert frame["n"].tolist() == [1, 2.5] and frame["any"].tolist() == ["1", "[1]"]


def test_corpus_statistics_take_a_first_pass(wsmd, paws):
    printed = json.loads(
        wsmd("score", PAWS_SAMPLE, "--json", "--preset", "paper-wmd", "--model", SMALL).out
    )
    direct = score(paws[0], paws[1], preset="paper-wmd", model=SMALL)
    assert printed["signature"] == direct["signature"]
    assert printed["distances"] == pytest.approx(direct["distances"], abs=1e-4)


def test_line_files_and_option_flags(wsmd, small, tmp_path):
    for name, text in {"p": "A dog ran.", "r": "Rain fell.", "s": "The dog ran."}.items():
        (tmp_path / name).write_text(text)
    files = ["-p", tmp_path / "p", "-r", tmp_path / "r", "-r", tmp_path / "s"]
    flags = ["--model", SMALL, "--heads", "1.2,3.4", "--structure-weight", 0.8, "--drop-stop-words"]
    scorer = small.replace(heads=[(1, 2), (3, 4)], structure_weight=0.8, drop_stop_words=True)
    printed = json.loads(wsmd("score", *files, *flags, "--json").out)
    assert printed["signature"] == scorer.signature
    assert printed["wsmd"] == pytest.approx(
        scorer.distances(["A dog ran."], ["The dog ran."])[0], abs=1e-5
    )


def test_paws(wsmd, paws):
    printed = json.loads(wsmd("paws", PAWS_SAMPLE, "--limit", 80, "--model", SMALL, "--json").out)
    direct = score(paws[0][:80], paws[1][:80], labels=paws[2][:80], model=SMALL)
    assert printed["with_structure"]["roc_auc"] == direct["roc_auc"]
    assert printed["without_structure"]["roc_auc"] < direct["roc_auc"] - 0.1


def test_paws_asks_the_hub_for_paws_wiki(wsmd, paws, monkeypatch):
    import datasets

    asked = []

    def load_dataset(*arguments, split):
        asked.append((*arguments, split))
        return datasets.Dataset.from_dict(
            dict(zip(["sentence1", "sentence2", "label"], paws, strict=True))
        )

    monkeypatch.setattr(datasets, "load_dataset", load_dataset)
    assert "20 pairs" in wsmd("paws", "--limit", 20, "--model", SMALL).out
    assert asked == [("google-research-datasets/paws", "labeled_final", "validation")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--structure-weight", 2], "from 0 to 1"),
        (["-o", "scores.xls"], "csv, tsv, jsonl, parquet"),
        (["--workers", 2], "without --ray"),
        (["--sheet", "First"], "--sheet has no effect"),
        (["--label-column", "prediction"], "a label must be"),
        (["--reference-column", "gold"], "no column 'gold'"),
        (["--max-tokens", 6, "--long-texts", "error"], "(lines 2, 3)"),
    ],
)
def test_errors_are_one_clear_line(wsmd, pairs, arguments, message):
    run = wsmd("score", pairs, "--model", SMALL, *arguments)
    assert (run.code, run.out) == (1, "") and message in run.err and "Traceback" not in run.err


def test_mistyped_and_overwritten_inputs(wsmd, pairs):
    assert "There is no file 'pair.csv'" in wsmd("score", "pair.csv").err
    assert "is also the input" in wsmd("score", pairs, "-o", pairs).err


def test_import_and_help_load_neither_torch_nor_numba():
    run_python(
        "import sys, wsmd_metric\nfrom wsmd_metric.cli import app\n"
        "app(['score', '--help'], standalone_mode=False)\n"
        "assert not {'torch', 'numba'} & sys.modules.keys()"
    )


@pytest.mark.parametrize(
    ("command", "shown", "hidden"),
    [
        ("ground", "--entailment-model", ["--structure-weight", "--heads", "--fusion", "--solver"]),
        ("ground", "--reference-column", ["--label-column", "--whitening-offset"]),
        ("explain", "--structure-weight", ["--delimiter"]),
    ],
)
def test_a_command_shows_only_the_flags_that_apply(command, shown, hidden):
    parameters = typer.main.get_command(app).commands[command].params
    flags = {flag for parameter in parameters for flag in parameter.opts}
    assert shown in flags and flags.isdisjoint(hidden)
