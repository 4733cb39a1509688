"""The files that people bring: each is read rightly, or its note says what to check."""

import datetime
import gzip
import json

import openpyxl
import pytest

from tests.files.test_reading import read, written
from tests.support import SMALL, write_csv
from wsmd_metric.files.options import ReadOptions
from wsmd_metric.files.pairs import open_pairs

OUTPUT, GOLD = "A dog ran.", "The dog ran home."


def notes_on(path, **options):
    with open_pairs(path, ReadOptions(**options)) as pairs:
        return pairs.notes


def workbook(path, rows, formats=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for place, number_format in formats:
        book.active[place].number_format = number_format
    book.save(path)
    return path


def test_ascii_gets_no_note(tmp_path):
    path = written(tmp_path, f"prediction,reference\n{OUTPUT},{GOLD}\n")
    assert notes_on(path) == ["Predictions: prediction; references: reference."]


def test_the_first_accent_may_come_at_any_depth(tmp_path):
    rows = [{"prediction": "x" * 3000, "reference": GOLD}] * 1000
    rows.append({"prediction": "José", "reference": GOLD})
    content = "\n".join(json.dumps(row, ensure_ascii=False) for row in rows).encode()
    path = written(tmp_path, gzip.compress(content), "late.jsonl.gz")
    assert read(path)[0][-1] == ("José", [GOLD]) and len(notes_on(path)) == 1


def test_a_guessed_encoding_is_shown_by_a_word(tmp_path):
    rows = [["prediction", "reference"], ["La città è bella.", "Però è così."]]
    path = write_csv(tmp_path / "a.csv", rows, "cp1252")
    word_as_read = read(path)[0][0][0].split()[1]
    assert f'which gives "{word_as_read}" in line 2' in notes_on(path)[0]
    assert read(path, encoding="cp1252")[0] == [(rows[1][0], rows[1][1:])]


def test_colour_codes_are_named(wsmd, tmp_path):
    path = written(tmp_path, f"prediction,reference\n\x1b[31m{OUTPUT}\x1b[0m,{GOLD}\n")
    assert "([31m)" in wsmd("score", path, "--model", SMALL).err


def test_valid_csv_is_never_ambiguous(tmp_path):
    rows = [["Hi Anna,\nIt has shipped.", "It was sent."], ["Hi Tom,\nIt is due.", "It is late."]]
    path = write_csv(tmp_path / "a.csv", [["prediction", "reference"], *rows])
    assert read(path)[0] == [(first, [second]) for first, second in rows]


def test_cells_typed_with_a_space_before_their_quote(tmp_path):
    path = written(tmp_path, 'prediction, reference\n"Yes, it is.", "No, it is not."\n')
    assert read(path)[0] == [("Yes, it is.", ["No, it is not."])]


@pytest.mark.parametrize("names", [("prediction", "reference"), ("response", "expected_answer")])
def test_a_numeric_answer_is_the_reference(tmp_path, names):
    record = {"question": "When did it end?", names[0]: "It ended in 1945.", names[1]: 1945}
    as_csv = write_csv(tmp_path / "a.csv", [list(record), list(record.values())])
    for path in (as_csv, written(tmp_path, json.dumps(record), "a.jsonl")):
        assert read(path)[0] == [("It ended in 1945.", ["1945"])]


@pytest.mark.parametrize(
    "names",
    [
        "expected_output,actual_output",
        "gold_summary,model_summary",
        "reference_answer,response",
        "source,summary",
        "ground_truth,answer",
        "answer,prediction",
        "original,paraphrase",
        "Correct reply,Chatbot reply",
    ],
)
def test_the_words_in_a_name_decide_the_side(tmp_path, names):
    for order in (1, -1):
        path = write_csv(tmp_path / "a.csv", [names.split(",")[::order], [GOLD, OUTPUT][::order]])
        assert read(path)[0] == [(OUTPUT, [GOLD])]
        assert "order" not in notes_on(path)[-1]


def test_the_note_says_when_order_decided(tmp_path):
    path = write_csv(tmp_path / "a.csv", [["left", "right"], [OUTPUT, GOLD]])
    assert "Column order decided" in notes_on(path)[-1]


def test_a_title_of_two_cells_and_rows_without_their_first_cells(tmp_path):
    rows = [["Exported by", "the team"], [], ["Topic", "Ticket", "Bot says", "Agent says"]]
    rows += [["Pets", 100, OUTPUT, GOLD], *[[None, None, OUTPUT, GOLD]] * 4]
    path = workbook(tmp_path / "a.xlsx", rows)
    assert read(path)[0] == read(path, header=True)[0] == [(OUTPUT, [GOLD])] * 5


def test_long_names_below_a_title(tmp_path):
    header = ["Answer that the team expects", "Answer given by the new chatbot"]
    path = write_csv(tmp_path / "a.csv", [["Review, Q3", ""], header, *[[GOLD, OUTPUT]] * 3])
    assert read(path)[0] == [(OUTPUT, [GOLD])] * 3


def test_percentages_and_durations_read_as_shown(tmp_path):
    rows = [["prediction", "reference", "label"], [0.25, "25%", 0.5], [0.075, "a b", 1]]
    rows.append([datetime.timedelta(hours=26, minutes=5), "a day", 0])
    path = workbook(tmp_path / "a.xlsx", rows, [("A2", "0%"), ("A3", "0.0%"), ("C2", "0%")])
    found, labels = read(path)
    assert [first for first, _ in found] == ["25%", "7.5%", "26:05:00"] and labels == [0.5, 1, 0]


def test_a_row_of_totals_is_counted_in_a_note(tmp_path):
    rows = [["id", "prediction", "reference"], [1, OUTPUT, GOLD], ["Total", "", ""]]
    assert "1 row (line 3) without any text" in notes_on(write_csv(tmp_path / "a.csv", rows))[0]


def test_compare_pairs_rows_by_segment(wsmd, tmp_path):
    rows = [["system", "segment", "prediction", "reference"]]
    rows += [["a", 1, OUTPUT, GOLD], ["a", 2, "It rains.", GOLD]]
    rows += [["b", 2, "It rains.", GOLD], ["b", 1, OUTPUT, GOLD]]
    flags = ["--system-column", "system", "--segment-column", "segment", "--model", SMALL, "--json"]
    run = wsmd("compare", write_csv(tmp_path / "a.csv", rows), *flags)
    assert json.loads(run.out)["differences"][0]["mean"] == {"value": 0, "low": 0, "high": 0}
    run = wsmd("compare", write_csv(tmp_path / "a.csv", rows[:-1]), *flags)
    assert "b has no output for the segment in line 2" in run.err
