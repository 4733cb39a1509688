"""Tables that the usual libraries write, with texts as chat models write them, read back whole."""

import csv
import json

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import write_csv
from wsmd_metric.files.pairs import open_pairs

PIECES = [
    "Sure! Here it is:", "The café opens at 9, not 10.", 'He said "no".', '"Quoted."', "a; b; c",
    "- one\n- two", "1. Yes\n2. No", "```py\ndef f(x):\n\treturn x, 1\n```", "| a | b |\n|--|--|",
    "👍🏽", "猫が寝ている。", "1945", "3.50", "-7", "NA", "null", '5" nail', "it's", "\\n",
    "{}", "\n\n", "prediction,reference", " ", ",", '"',
]  # fmt: skip
texts = st.builds(
    str.join, st.sampled_from(["", " ", "\n"]), st.lists(st.sampled_from(PIECES), max_size=4)
)
pairs = st.tuples(texts, texts).filter(lambda pair: "".join(pair).strip())
NAMES = [
    ("prediction", "reference"),
    ("actual_output", "expected_output"),
    ("model_summary", "gold_summary"),
    ("Response", "Reference answer"),
]


def with_csv(**dialect):
    return lambda path, rows: write_csv(path, rows, **dialect)


def with_pandas(method, **arguments):
    def write(path, rows):
        with path.open("wb") as file:
            getattr(pd.DataFrame(rows[1:], columns=rows[0]), method)(file, **arguments)

    return write


def with_openpyxl(path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)


def with_json(ensure_ascii):
    def write(path, rows):
        records = (dict(zip(rows[0], row, strict=True)) for row in rows[1:])
        lines = (json.dumps(record, ensure_ascii=ensure_ascii) + "\n" for record in records)
        path.write_text("".join(lines), encoding="utf-8")

    return write


WRITERS = {
    "csv": with_csv(),
    "csv, all quoted": with_csv(quoting=csv.QUOTE_ALL),
    "csv, as German Excel": with_csv(delimiter=";", encoding="utf-8-sig"),
    "csv, tabs": with_csv(dialect="excel-tab"),
    "pandas csv": with_pandas("to_csv"),
    "pandas tsv": with_pandas("to_csv", sep="\t", index=False),
    "pandas jsonl": with_pandas("to_json", orient="records", lines=True),
    "pandas parquet": with_pandas("to_parquet"),
    "pandas xlsx": with_pandas("to_excel", engine="openpyxl"),
    "openpyxl": with_openpyxl,
    "json": with_json(ensure_ascii=True),
    "json, unescaped": with_json(ensure_ascii=False),
}


@pytest.mark.parametrize("writer", WRITERS)
@given(
    pairs=st.lists(pairs, min_size=1, max_size=5),
    names=st.sampled_from(NAMES),
    order=st.sampled_from([(0, 1), (1, 0), (2, 0, 1), (1, 2, 0)]),
)
def test_the_same_pairs_on_the_right_sides(tmp_path_factory, writer, pairs, names, order):
    table = [[*names, "question"], *([*pair, "When did it end?"] for pair in pairs)]
    path = tmp_path_factory.getbasetemp() / "written"
    WRITERS[writer](path, [[row[column] for column in order] for row in table])
    with open_pairs(path) as read:
        assert [(pair.row.prediction, *pair.row.others) for pair in read] == pairs
        assert read.notes == [f"Predictions: {names[0]}; references: {names[1]}."]
