import csv
import gzip
import io
import json
import tracemalloc

import datasets
import openpyxl
import pandas as pd
import pytest

from tests.support import write_csv
from wsmd_metric.files.options import ReadOptions
from wsmd_metric.files.pairs import open_pairs

HEADER = ["id", "sentence1", "sentence2", "label"]
ROWS = [
    [1, "The café opened in May, then closed.", 'He said "no"; she left.', 1],
    [2, "NA", "null", 0],
    [3, "Prices rose by 5 € last year.", "", 0],
    [4, '"Stop" was all it said.', "Müller's dog isn't old.", 1],
]
EXPECTED = [(first, [second]) for _, first, second, _ in ROWS]


def read(path, **options):
    with open_pairs(path, ReadOptions(**options)) as pairs:
        labels = None if pairs.roles.label is None else pairs.labels().tolist()
        return [(pair.row.prediction, pair.row.others) for pair in pairs], labels


def written(tmp_path, content, name="pairs.txt"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return tmp_path / name


def labelled(yes, no):
    return [HEADER, *([*row[:3], yes if row[3] else no] for row in ROWS)]


LAYOUTS = {
    "clean": [HEADER, *ROWS],
    "title": [["Results, May"], [], ["Made by", "the team"], HEADER, *ROWS],
    "padded title": [["Results", "", "", ""], HEADER, *ROWS],
    "empty rows": [[], HEADER, ROWS[0], [], ["", "", "", ""], *ROWS[1:], []],
    "other spelling": [["ID", " Sentence 1 ", "SENTENCE_2", "Label"], *ROWS],
    "other names": [["no", "Hypothesis", "Reference", "human"], *ROWS],
    "unknown names": [["key", "left", "right", "label"], *ROWS],
    "no header": ROWS,
    "title and no header": [["Results"], *ROWS],
    "trailing delimiter": [[*row, ""] for row in (HEADER, *ROWS)],
    "true and false": labelled("TRUE", "false"),
    "yes and no": labelled("Yes", "no"),
    "decimal commas": labelled("1,0", "0,0"),
}


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_layouts(tmp_path, layout, delimiter, quoting):
    path = write_csv(tmp_path / "pairs.csv", LAYOUTS[layout], delimiter=delimiter, quoting=quoting)
    assert read(path) == (EXPECTED, [1, 0, 0, 1])


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "cp1252"])
def test_encodings_and_line_endings(tmp_path, encoding, ending):
    path = write_csv(tmp_path / "pairs.csv", [HEADER, *ROWS], encoding, lineterminator=ending)
    assert read(path)[0] == EXPECTED


@pytest.mark.parametrize("delimiter", ",\t")
def test_cells_with_line_breaks_and_tabs(tmp_path, delimiter):
    rows = [["prediction", "reference"], ["One.\nTwo.", "A\tB"], ["Three.", "Four."]]
    found, _ = read(write_csv(tmp_path / "pairs.csv", rows, delimiter=delimiter))
    assert found == [("One.\nTwo.", ["A\tB"]), ("Three.", ["Four."])]


def test_other_formats(tmp_path):
    frame = pd.DataFrame(ROWS, columns=HEADER)
    frame.to_parquet(tmp_path / "a.parquet")
    frame.to_json(tmp_path / "a.jsonl", orient="records", lines=True)
    frame.to_excel(tmp_path / "a.xlsx", startrow=2, startcol=1)
    written(tmp_path, gzip.compress(frame.to_csv().encode()), "a.csv.gz")
    for name in ("a.parquet", "a.jsonl", "a.xlsx", "a.csv.gz"):
        assert read(tmp_path / name) == (EXPECTED, [1, 0, 0, 1])


def test_data_sets(tmp_path):
    frame = pd.DataFrame(ROWS, columns=HEADER)
    (tmp_path / "hub").mkdir()
    for split in ("train", "test"):
        frame.to_parquet(tmp_path / "hub" / f"{split}.parquet")
    datasets.Dataset.from_pandas(frame).save_to_disk(tmp_path / "saved")
    assert read(None, dataset=str(tmp_path / "hub"), split="test")[0] == EXPECTED
    assert read(None, dataset=str(tmp_path / "saved"))[0] == EXPECTED
    with pytest.raises(ValueError, match="--split"):
        read(None, dataset=str(tmp_path / "hub"))


def test_standard_input(monkeypatch):
    content = pd.DataFrame(ROWS, columns=HEADER).to_csv(index=False).encode()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert read("-")[0] == EXPECTED


def test_workbooks_with_numbers_formulas_and_several_sheets(tmp_path):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("Second")):
        sheet.append(["prediction", "reference"])
        sheet.append([42, "=1+1"])
        sheet.append(["one", "two"])
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(ValueError, match="--sheet"):
        read(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx", sheet="Second")[0] == [("42", ["=1+1"]), ("one", ["two"])]


def test_stray_quotes_as_in_stsb(tmp_path):
    texts = [
        ('"It opens a quote.', "Plain."),
        ("Plain.", 'It ends one."'),
        ('"Whole."', 'A 5" nail.'),
    ]
    lines = [f"news\tsite\t2012\t000{at}\t{at}.5\t{a}\t{b}" for at, (a, b) in enumerate(texts)]
    for content in (lines, [lines[0], lines[1] + "\tsource\tsource", lines[2]]):
        found = read(written(tmp_path, "\n".join(content), "sts.csv"))
        assert found == ([(a, [b]) for a, b in texts], [0.5, 1.5, 2.5])


def test_two_stray_quotes_swallow_rows_only_in_valid_csv(tmp_path):
    content = 'prediction|reference\nOne.|"Two.\nThree.|Four.\nFive.|Six."\n'
    assert len(read(written(tmp_path, content.replace("|", "\t")))[0]) == 3
    commas = written(tmp_path, content.replace("|", ","))
    assert read(commas)[0] == [("One.", ["Two.\nThree.,Four.\nFive.,Six."])]  # valid CSV
    with pytest.raises(ValueError, match="line 3.*--quoting none"):
        read(written(tmp_path, content.replace("|", ",") + 'A 5" nail.,Seven.\n', "bare.csv"))
    assert len(read(commas, quoting="none")[0]) == 3


def test_bytes_literals_as_in_paws_qqp(tmp_path):
    texts = [("Is the café open?", 'What\'s a "café"?'), ("Isn't it late?", "Is it late?")]
    lines = [f"{at}\t{a.encode()}\t{b.encode()}\t{at}" for at, (a, b) in enumerate(texts)]
    path = written(tmp_path, "\n".join(["\t".join(HEADER), *lines]))
    assert read(path)[0] == [(a, [b]) for a, b in texts]


def test_several_references(tmp_path):
    rows = [["prediction", "ref1", "ref2"], ["a", "b", "c"], ["d", "e", ""]]
    expected = [("a", ["b", "c"]), ("d", ["e"])]
    assert read(write_csv(tmp_path / "a.csv", rows))[0] == expected
    lines = [json.dumps({"prediction": first, "references": others}) for first, others in expected]
    assert read(written(tmp_path, "\n".join(lines)))[0] == expected


def test_line_files(tmp_path):
    predictions = [written(tmp_path, "one\r\n\r\nthree\u2028still three", "p")]
    references = [written(tmp_path, "a\nb\nc\n", "r"), written(tmp_path, "x\n\nz\n", "s")]
    found, _ = read(None, predictions=predictions, references=references)
    assert found == [("one", ["a", "x"]), ("", ["b"]), ("three\u2028still three", ["c", "z"])]
    with pytest.raises(ValueError, match="p has 3, .*t has 2"):
        read(None, predictions=predictions, references=[written(tmp_path, "a\nb\n", "t")])
    with pytest.raises(FileNotFoundError, match="no file 'refs.txt'"):
        read(None, predictions=predictions, references=[type(tmp_path)("refs.txt")])


@pytest.mark.parametrize(
    ("content", "message", "remedy"),
    [
        ("cat,dog\nsun,moon\n", "--header or --no-header", {"header": False}),
        ("One, two.;Three four.\nFive, six.;Seven.\n", "--delimiter", {"delimiter": "semicolon"}),
        (
            "a b.,c d.,e f.\ng h.,i j.,k l.\n",
            "--prediction-column",
            {"prediction_column": ["1"], "reference_column": ["3"]},
        ),
        (
            "pred,output,ref\na b,c d,e f\n",
            "--prediction-column",
            {"prediction_column": ["Output"]},
        ),
        ("Only one text.,\nOne two.,Three four.\n", "--skip-rows", {"skip_rows": 0}),
        ("s1,s2\nOne, two.,Three.\n", "line 2: 3 cells where the table has 2", None),
        ("s1\ts2\tlabel\nOne.\t1\n", "line 2: 2 cells", None),
        ('s1,s2\n"One, two.",Three.\n"Open,Four.\n', "line 3: the quoting is broken", None),
        ("s1,s2,label\na,b,1\nc,d,maybe\n", "line 3, label, is 'maybe'", None),
        ('{"s1": "a", "s2": "b"}\n{"s1": "a", "s2": null}\n', "line 2, s2, is null", None),
        ('{"s1": "a", "s2": "b"}\n{"s1": \n', "line 2: not a whole JSON object", None),
        ("One sentence.\nAnother one.\n", "one column", None),
        ("s1,s2\n", "no rows", None),
        ("", "no rows", None),
        (b"PK\x03\x04broken", "damaged", None),
        (b"PAR1broken", "damaged", None),
        ("s1,s2\na,b\nc," + "x" * 100_001, "line 3, s2, has 100,001 characters", None),
    ],
    ids=lambda value: str(value)[:24],
)
def test_refusals_name_the_cause_and_the_remedy_works(tmp_path, content, message, remedy):
    path = written(tmp_path, content)
    with pytest.raises((TypeError, ValueError), match=message):
        read(path)
    assert remedy is None or len(read(path, **remedy)[0]) >= 1


@pytest.mark.parametrize("row", ["x" * 1000, '"x\n' + "y,z\n" * 250], ids=["line", "open quote"])
def test_a_huge_row_is_refused_in_little_memory(tmp_path, row):
    path = written(tmp_path, "s1,s2\n" + row + row.replace('"', "") * 60_000)
    tracemalloc.start()
    with pytest.raises(ValueError, match="limit of 1,000,000 characters"):
        read(path, encoding="utf-8")  # else the whole file is looked at once, for its encoding
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("paws-wiki/dev.tsv", 8000),
        ("paws-x/de-dev.tsv", 1932),
        ("stsb/sts-dev.csv", 1500),
        ("wmt17/segments.tsv", 1120),
    ],
)
def test_real_files_lose_no_row(data_folder, name, rows):
    pairs, labels = read(data_folder / name)
    assert len(pairs) == len(labels) == rows
