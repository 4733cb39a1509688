"""Files that could be read wrongly without a word."""

import codecs
import datetime
import io
import json
import zipfile

import openpyxl
import pyarrow
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

from tests.files.test_reading import read, written
from tests.support import SMALL, write_csv
from wsmd_metric.files.pairs import open_pairs
from wsmd_metric.files.table import ReadError, Table, distinct_names
from wsmd_metric.files.writers import FORMATS, write_rows
from wsmd_metric.inputs.rows import Row

A, B, C = "The cat sat down.", "A cat is sitting.", "Die Katze saß."


def workbook(path, rows, **replaced):
    """`replaced` rewrites the sheet's XML, for what only Excel writes."""
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(content := io.BytesIO())
    with zipfile.ZipFile(content) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            part = source.read(name).decode()
            target.writestr(
                name, part.replace(replaced["old"], replaced["new"]) if replaced else part
            )
    return path


@pytest.mark.parametrize(
    ("encoding", "texts"),
    [
        ("cp1250", ["Kot gonił mysz po podwórku.", "Mysz była ścigana przez kota."]),
        ("cp1251", ["Кошка гналась за мышью.", "Мышь убежала от кошки."]),
        ("cp1252", ["L'élève a déjà fermé la fenêtre.", "Ça coûte 5 €, dit-elle."]),
        ("shift_jis", ["猫がねずみを追いかけた。", "ねずみは猫から逃げた。"]),
        ("gbk", ["猫在院子里追老鼠。", "老鼠从猫那里逃走了。"]),
    ],
)
def test_legacy_encodings(tmp_path, encoding, texts):
    path = write_csv(tmp_path / "a.csv", [["prediction", "reference"], texts], encoding)
    lang = {"cp1250": "pl", "cp1251": "ru", "cp1252": "fr", "shift_jis": "ja", "gbk": "zh"}[
        encoding
    ]
    assert read(path, lang=lang)[0] == [(texts[0], texts[1:])]


@pytest.mark.parametrize("cell", ['["a b", "it\'s"]', "['a b', \"it's\"]", "['a b'\n \"it's\"]"])
def test_a_list_in_a_cell_is_several_references(tmp_path, cell):
    rows = [["prediction", "references"], [A, cell], [A, "[sic] a"], ['["x"]', '["y"]']]
    found, _ = read(write_csv(tmp_path / "a.csv", rows))
    assert found == [(A, ["a b", "it's"]), (A, ["[sic] a"]), ('["x"]', ['["y"]'])]


@pytest.mark.parametrize(
    "rows",
    [
        [["sentence1", "sentence2", "pred", "gold"], [A, B, 0.93, 1]],
        [["source", "target", "generated_text"], [C, B, A]],
        [["A", "B"], [A, B]],
        [["Old wording", "New wording"], [A, B]],
    ],
    ids=lambda rows: ",".join(rows[0]),
)
def test_the_right_columns(tmp_path, rows):
    assert read(write_csv(tmp_path / "a.csv", rows))[0] == [(A, [B])]


@pytest.mark.parametrize(("first", "cell"), [("source", C), ("domain", "news")])
def test_an_input_or_a_tag_is_no_system(tmp_path, first, cell):
    rows = [[first, "reference", "baseline", "ours"], [cell, B, A, "A cat sat."]]
    with open_pairs(write_csv(tmp_path / "a.csv", rows), systems=True) as pairs:
        assert [pair.rows for pair in pairs] == [[Row(A, [B]), Row("A cat sat.", [B])]]


def test_a_pair_that_looks_like_a_header_loses_no_row(tmp_path):
    content = "cup,mug,4.1\nhot,cold,1.5\nfirst,second,2.5\nroad,street,4.9\n"
    assert len(read(written(tmp_path, content))[0]) == 4


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("cup,mug\nfirst,second\nroad,street\n", "--header or --no-header"),
        ("ours,theirs\n0.9,1\n0.2,0\n", "Cannot tell which columns"),
        (f"source,target,mine\n{C},{B},{A}\n", "--prediction-column"),
        ('s1,s2\n"One.","Two."\n"He said \\"no\\" twice","Three."\n', "line 3: the quoting"),
        (
            's1\ts2\n"One."\t"Two."\n"A \\"no\\""\t"Three."\n"Four."\t"Five."\n',
            "line 3: the quoting",
        ),
        ('"s1","s2"\n"One.","Two."\n"Three.","Fou', "line 3: the quoting"),
        ('s1,s2\nOne.,Two.\nThree.,"Fou', "line 3: the quoting"),
    ],
)
def test_ambiguous_files_stop_with_a_cause_apart_from_the_flag(tmp_path, content, message):
    with pytest.raises(ReadError, match=message) as caught:
        read(written(tmp_path, content))
    assert "--" not in caught.value.cause


def test_a_json_array(tmp_path):
    content = json.dumps([{"prediction": A, "reference": B}] * 2, indent=1)
    assert read(written(tmp_path, content, "a.json"))[0] == [(A, [B])] * 2


def test_workbooks_give_values(tmp_path):
    rows = [["prediction", "reference"], ["One._x000D_\nTwo.", datetime.date(2021, 5, 6)]]
    rows += [[A, "=T(1)", None, "check this row"], [A, B], [None, None, None, "a remark"]]
    path = workbook(tmp_path / "a.xlsx", rows, old='<c r="B3">', new='<c r="B3" t="str">')
    assert read(path)[0] == [("One.\r\nTwo.", ["2021-05-06"]), (A, [""]), (A, [B]), ("", [""])]
    with pytest.raises(ValueError, match="error #N/A, in cell B3"):
        read(workbook(path, [rows[0], [A, B], [A, "#N/A"]]))
    with pytest.raises(ValueError, match="is damaged"):
        read(workbook(path, [rows[0], *[[A, B]] * 99], old="</sheetData>", new="<"))


def test_damage_within_a_parquet_file(tmp_path):
    path, table = tmp_path / "a.parquet", pyarrow.table({"prediction": [A], "reference": [B]})
    parquet.write_table(table, path, compression="none", write_page_checksum=True)
    path.write_bytes(path.read_bytes().replace(b"down", b"dawn"))
    with pytest.raises(ValueError, match="a.parquet is damaged"):
        read(path)


@pytest.mark.parametrize("text", ["The café isn’t open.", "Кошка спит.", "猫在院子里追老鼠。"])
def test_a_file_of_two_encodings_is_refused(tmp_path, text):
    content = f"prediction,reference\n{text},{B}\n".encode() + b"Caf\xe9 noir.,Coffee.\n"
    with pytest.raises(ReadError, match="does not go with 'en'.*--lang or --encoding"):
        read(written(tmp_path, content))


def test_a_row_that_was_saved_garbled_is_named(wsmd, tmp_path):
    garbled = "The café isn’t open.".encode().decode("cp1252")
    path = written(tmp_path, f"prediction,reference\n{garbled},{B}\nThe café is shut.,{B}\n")
    run = wsmd("score", path, "--model", SMALL)
    assert "(line 2): a text was read in the wrong encoding" in run.err
    assert ["garbled" in line for line in run.out.splitlines()] == [False, True, False]


def test_blank_lines_after_the_last(tmp_path):
    files = [written(tmp_path, "a\n\nb\n\n \n", "p")], [written(tmp_path, "x\ny\nz", "r")]
    found, _ = read(None, predictions=files[0], references=files[1])
    assert found == [("a", ["x"]), ("", ["y"]), ("b", ["z"])]


def test_many_columns_of_one_name():
    assert distinct_names(["a"] * 16_000 + ["a_2"])[-2:] == ["a_16000", "a_2_2"]


def as_written(kind, rows, terminal=False):
    file = io.BytesIO()
    file.isatty = lambda: terminal
    columns = ["prediction", "references", "wsmd_similarity", "wsmd_note"]
    source = Table("", columns[:2], list, [])
    write_rows(file, kind, columns, lambda: ([*row, 0.5, ""] for row in rows), source)
    return file.getvalue()


texts = (
    st.text("ab é猫\"',;\t\r\n[]\\=", max_size=8)
    .map(lambda text: text + "x")
    .filter(
        lambda text: text.lstrip()[0] != "="  # the guard against formulas
    )
)


@pytest.mark.parametrize("kind", FORMATS)
@given(
    st.lists(
        st.tuples(texts, texts | st.lists(texts, min_size=1, max_size=3)), min_size=1, max_size=4
    )
)
def test_what_is_written_reads_back(tmp_path_factory, kind, rows):
    path = written(tmp_path_factory.getbasetemp(), as_written(kind, rows), f"back.{kind}")
    assert read(path)[0] == [(a, b if isinstance(b, list) else [b]) for a, b in rows]


def test_output_stays_text_and_valid():
    assert b'"fine\r=1+1"\tb' in as_written("tsv", [["fine\r=1+1", "b"]])
    assert b"\x1b" not in as_written("tsv", [["\x1b[2J", "b"]], terminal=True)
    assert b'{"a": [null]}' in as_written("jsonl", [[{"a": [float("nan")]}, "b"]])


def test_the_command_keeps_a_mark_tames_names_and_removes_old_drafts(wsmd, tmp_path):
    rows = [["prediction", "reference\x1b"], [A, B]]
    pairs, output = write_csv(tmp_path / "a.csv", rows, "utf-8-sig"), tmp_path / "scores.csv"
    (draft := tmp_path / ".scores.csv.0123abcd.draft").touch()
    run = wsmd("score", pairs, "-o", output, "--model", SMALL)
    assert output.read_bytes().startswith(codecs.BOM_UTF8)
    assert "\x1b" not in run.err and not draft.exists()
