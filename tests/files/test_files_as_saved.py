"""Files as spreadsheets and pandas save them, and outputs that must not harm anything."""

import sys

import openpyxl
import pandas
import pytest

from tests.files.test_reading import read, written
from tests.support import SMALL, write_csv
from wsmd_metric.files.table import ReadError

A, B, C = "The dog chased the postman.", "It may snow today.", "The postman was chased."
HEADER = ["prediction", "reference"]


def workbook(tmp_path, rows, *merged):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(tmp_path / "a.xlsx")
    return tmp_path / "a.xlsx"


@pytest.mark.parametrize(
    ("rows", "merged"),
    [
        ([HEADER, [A, C], [B]], ["B2:B3"]),
        ([["id", "Texts"], [None, *HEADER], [1, A, C], [2, B, C]], ["A1:A2", "B1:C1"]),
        ([HEADER, [], [A, C], [B, C]], ["A1:A2", "B1:B2"]),
        (
            [HEADER, ["Animals"], [A, C], ["Weather"], [B, C], ["The end"]],
            ["A2:B2", "A4:B4", "A6:B6"],
        ),
        (
            [[first, None, second] for first, second in (HEADER, (A, C), (B, C))],
            ["A1:B1", "A2:B2", "A3:B3"],
        ),
    ],
    ids=["merged down", "two header rows", "a tall header", "section titles", "wide cells"],
)
def test_merged_cells(tmp_path, rows, merged):
    assert read(workbook(tmp_path, rows, *merged))[0] == [(A, [C]), (B, [C])]


@pytest.mark.parametrize(
    ("text", "lang"),
    [("Il caffè è già pronto, perché è lunedì.", "it"), ("The café isn’t open – it’s £5.", None)],
)
def test_a_short_western_file(tmp_path, text, lang):
    path = write_csv(tmp_path / "a.csv", [HEADER, [text, text]], "cp1252")
    assert read(path, lang=lang)[0] == [(text, [text])]


def test_a_text_that_starts_like_a_picture(tmp_path):
    assert read(written(tmp_path, f"BM25 ranks this first.,{A}\n"))[0] == [
        ("BM25 ranks this first.", [A])
    ]


@pytest.mark.parametrize("orient", ["columns", "index", "records", "split", "table"])
def test_json_from_pandas(tmp_path, orient):
    pandas.DataFrame([[A, C], [B, C]], columns=HEADER).to_json(tmp_path / "a.json", orient=orient)
    assert read(tmp_path / "a.json")[0] == [(A, [C]), (B, [C])]


@pytest.mark.parametrize("index", [False, True])
def test_pandas_numbers_its_columns(tmp_path, index):
    pandas.DataFrame([[A, C], [B, C]]).to_csv(tmp_path / "a.csv", index=index)
    assert read(tmp_path / "a.csv")[0] == [(A, [C]), (B, [C])]


@pytest.mark.parametrize("content", [b"%PDF-1.7\n1 0 obj,x\n", b"\x89PNG\r\n\x1a\n\0\0"])
def test_a_document_or_a_picture_is_told_the_formats(tmp_path, content):
    with pytest.raises(ReadError, match="CSV, TSV, JSON Lines or an Excel workbook"):
        read(written(tmp_path, content))


@pytest.mark.parametrize("command", ["score", "ground"])
def test_standard_input_is_not_overwritten(wsmd, tmp_path, monkeypatch, command):
    path = written(tmp_path, f'{{"prediction": "{A}", "reference": "{B}"}}', "in.jsonl")
    with path.open() as redirected:
        monkeypatch.setattr(sys, "stdin", redirected)
        run = wsmd(command, "-", "-o", path)
    assert run.code == 1 and "is also the input" in run.err and "wsmd" not in path.read_text()


def test_drafts_are_cleared_and_a_missing_folder_is_named(wsmd, small, tmp_path):
    pairs = write_csv(tmp_path / "a.csv", [HEADER, [A, B]])
    for command in (["report", pairs], ["explain", A, B]):
        draft = written(tmp_path, "", ".why.html.0123abcd.draft")
        assert wsmd(*command, "-o", tmp_path / "why.html", "--model", SMALL).code == 0
        assert not draft.exists()
        assert "gone/why.html" in wsmd(*command, "-o", tmp_path / "gone/why.html").err
    with pytest.raises(FileNotFoundError, match="gone/why.html"):
        small.explain(A, B).save(tmp_path / "gone/why.html")


def test_a_direction_mark_turns_nothing_around(small):
    why = small.explain(f"\u202e{A}", B)
    assert "\u202e" not in str(why) + why.to_html()
