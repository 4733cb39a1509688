"""The page's verdicts, in a real browser."""

import json

import openpyxl
from playwright.sync_api import expect

from tests.demo.steps import control, downloaded, press, upload
from wsmd_metric.demo import service
from wsmd_metric.sample import ANSWERS_SAMPLE

PHONE = {"width": 390, "height": 700}
QUESTION, ANSWER = "When does the ferry leave?", "The ferry leaves at seven, and bicycles go free."
PASSAGES = ["The ferry leaves at seven.", "Bicycles travel free."]


def test_the_page_opens_with_a_verdict_and_its_reasons(visit, strict, own_checker):
    page = visit(tab=None)
    outcome = page.locator("#verdict .outcome")
    press(page, "A terse answer")
    expect(outcome).to_have_text("Passes")
    expect(page.locator("#verdict li")).to_have_count(0)
    press(page, "The asked fact is missing")
    expect(page.locator("#verdict li")).to_contain_text("30, days")
    press(page, "A wrong citation")
    expect(page.locator("#verdict article")).to_contain_text("passage 2 supports it")
    expect(page.locator("#verdict")).to_contain_text("Passages 1, 3 were not used")
    press(page, "The retrieval is to blame")
    expect(page.locator("#verdict h3").first).to_contain_text("The retrieval is to blame")

    page.get_by_label("Reference").first.fill("")
    page.get_by_label("Sources").first.fill("")
    page.get_by_role("button", name="Check", exact=True).click()
    expect(page.locator("#verdict")).to_contain_text("Give a reference, sources or both")


def test_on_a_phone_the_verdict_fits_and_the_evidence_opens_in_view(visit, own_checker):
    page = visit(viewport=PHONE, tab=None)
    press(page, "An invention")
    expect(page.locator("#verdict article")).to_be_in_viewport()
    expect(page.locator("#verdict blockquote")).to_contain_text("Return shipping costs 5 euros.")
    page.locator("#verdict .claim").first.click()
    expect(page.locator("#verdict .chosen:visible")).to_be_in_viewport(ratio=0.9)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_file_gives_what_the_command_gives_with_the_failures_first(
    visit, own_checker, strict, wsmd, tmp_path
):
    page = visit(viewport=PHONE, tab=None)
    upload(page, ANSWERS_SAMPLE)
    press(page, "Check the file")
    rows = downloaded(page)
    wsmd("check", ANSWERS_SAMPLE, "-o", tmp_path / "a.jsonl")
    expected = map(json.loads, (tmp_path / "a.jsonl").read_text().splitlines())
    assert {(row["answer"], row["wsmd_verdict"]) for row in rows} == {
        (row["answer"], row["wsmd_verdict"]) for row in expected
    }
    assert rows[0]["wsmd_verdict"] == "fails" and rows[0]["wsmd_reasons"]

    page.locator("#outcome label", has_text="Contradicted").click()
    expect(page.locator("#outcome article:visible")).to_have_count(1)
    expect(page.locator("#outcome article:visible")).to_contain_text("Is return shipping free?")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def workbook(path, rows, *merged):
    book = openpyxl.Workbook()
    book.active.title = "Notes"
    for note in range(5):
        book.active.append([f"Topic {note}", "Do not edit this sheet."])
    sheet = book.create_sheet("Run")
    for row in rows:
        sheet.append(row)
    for cells in merged:
        sheet.merge_cells(cells)
    book.save(path)
    return path


def test_workbooks_with_notes_and_merged_cells(visit, own_checker, tmp_path):
    page, header = visit(tab=None), ["question", "answer", "contexts"]
    upload(page, workbook(tmp_path / "a.xlsx", [header, [QUESTION, ANSWER, *PASSAGES]], "C1:D1"))
    expect(control(page, "Sheet")).to_have_value("Run")
    press(page, "Check the file")
    expect(page.locator("#outcome")).to_contain_text("sources: contexts, contexts_2")

    page.locator("#upload").get_by_label("Clear").click()
    rows = [header, [QUESTION, ANSWER, PASSAGES[0]], [None, None, PASSAGES[1]]]
    upload(page, workbook(tmp_path / "b.xlsx", rows, "A2:A3", "B2:B3"))
    expect(page.locator("#preview")).not_to_contain_text("contexts_2")
    press(page, "Check the file")
    expect(page.locator("#outcome")).to_contain_text("row 3, answer, is merged with the cell above")


def test_a_null_prediction_is_named_by_its_row(visit, strict, tmp_path):
    rows = [{"prediction": text, "reference": "It is red."} for text in ("It is red.", None)]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    page = visit(tab=None)
    upload(page, tmp_path / "a.jsonl")
    press(page, "Check the file")
    expect(page.locator("#outcome article").first).to_contain_text("line 2")
    expect(page.locator("#outcome article").first).to_contain_text("Empty")


def test_every_language_with_word_frequencies_is_offered():
    assert len(service.LANGUAGES) > 40 and service.LANGUAGES["ko"] == "Korean"
