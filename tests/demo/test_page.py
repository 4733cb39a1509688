import re
import threading
from pathlib import Path

import openpyxl
import pytest
from gradio_client import Client, handle_file
from playwright.sync_api import expect

from tests.demo.steps import choose, control, downloaded, press, upload
from tests.support import SMALL, SUMMARIES, read_csv, write_csv
from wsmd_metric.demo import service, wording
from wsmd_metric.demo.page import EXAMPLES

A, B = "The dog chased the postman.", "The postman chased the dog."


def fill(page, first, second):
    page.get_by_label("First text").fill(first)
    page.get_by_label("Second text").fill(second)


def press_score(page):
    page.get_by_role("button", name="Score", exact=True).click()


def score_the_file(page):
    page.get_by_label("Similarity scores").check()
    press(page, "Check the file")


def expect_score(page, scorer, first, second, tile="#wsmd-score"):
    expect(page.locator(tile)).to_have_text(f"{scorer.similarities([first], [second])[0]:.3f}")


def test_type_score_and_see_the_figures(visit, default):
    page = visit()
    fill(page, A, B)
    press_score(page)
    expect_score(page, default, A, B)
    expect_score(page, default.replace(structure_weight=0), A, B, "#plain-score")
    widths = page.locator("#result img").evaluate_all("all => all.map(one => one.naturalWidth)")
    assert len(widths) == 2 and min(widths) > 300
    page.get_by_role("button", name="It gets this one wrong").click()
    expect_score(page, default, "Anna married Peter.", "Peter married Anna.")


def test_refusals_and_hostile_text(visit):
    page = visit()
    for first, message in [(" ", "first text is empty"), ("x" * 15_001, "limit here is 15,000")]:
        fill(page, first, B)
        press_score(page)
        expect(page.locator("#result")).to_contain_text(message)
    fill(
        page,
        "<script>window.ran = 1</script> <img src=x onerror='window.ran=1'>",
        "It costs $x$ or $$y$$",
    )
    press_score(page)
    expect(page.locator("#result")).to_contain_text("<script>window.ran")
    expect(page.locator("#result")).to_contain_text("$x$")
    assert page.evaluate("window.ran") is None and not page.locator("#result .katex").count()


def test_upload_and_download(visit, default, tmp_path):
    def submit(name, rows):
        page = visit()
        upload(page, path := write_csv(tmp_path / name, rows, delimiter=";"))
        if path.stat().st_size <= service.MAX_FILE_BYTES:
            expect(page.locator("#upload a")).to_be_visible()
            score_the_file(page)
        return page

    header = ["sentence1", "sentence2"]
    page = submit("pairs.csv", [header, [A, B], ["=1+1", A]])
    rows = downloaded(page)
    assert float(rows[0]["wsmd_similarity"]) == pytest.approx(
        default.similarities([A], [B])[0], abs=1e-5
    )
    assert rows[1]["sentence1"] == "'=1+1"
    expect(submit("long.csv", [header] + [[A, B]] * 501).locator("#outcome")).to_contain_text(
        "501 rows"
    )
    expect(submit("large.csv", [header] + [[A, B]] * 30_000).locator("#preview")).to_contain_text(
        "limit of 1 MB"
    )


def test_two_visitors_each_get_their_own_result(visit, default, small):
    one, other = visit(), visit()
    choose(other, "Model", SMALL.rpartition("/")[2])
    other.get_by_label("number input for Structure weight").fill("0.9")
    fill(one, A, B)
    fill(other, A, B)
    press_score(one)
    press_score(other)
    expect_score(one, default, A, B)
    expect_score(other, small.replace(structure_weight=0.9), A, B)


def test_findings_lead_and_the_page_says_how_to_read_them(visit, default):
    page = visit()
    for name, finding in (
        ("Passive, same meaning", "Reordered"),
        ("Reversed direction", "Roles changed"),
    ):
        press(page, name)
        expect_score(page, default, *EXAMPLES[name][:2])
        expect(page.locator(".wsmd-explanation > :first-child li").first).to_contain_text(finding)
    assert page.locator(".diff mark").all_inner_texts() == ["Oslo", "Lima", "Lima", "Oslo"]
    expect(page.locator("#result")).to_contain_text("1 means the same text")
    for name in ("preset", "lang", "model", "weight", "first", "second"):
        expect(page.get_by_text(wording.HELP[name])).to_be_visible()
    expect(page.get_by_text("misses most wrong facts")).to_be_visible()


def test_a_late_result_is_not_shown_under_other_inputs(visit, default, monkeypatch):
    report, gates = (
        service.pair_report,
        {name: threading.Event() for name in (A, "Flights from Oslo to Lima")},
    )
    started, slow, quick = threading.Event(), *gates.values()

    def held_back(first, *rest, **named):
        started.set()
        assert gates[first].wait(90)
        return report(first, *rest, **named)

    monkeypatch.setattr(service, "pair_report", held_back)
    page = visit()
    press(page, "Swapped roles")
    assert started.wait(90)
    started.clear()
    press(page, "Reversed direction")
    expect(page.get_by_label("First text")).to_have_value("Flights from Oslo to Lima")
    page.wait_for_timeout(500)
    slow.set()
    assert started.wait(90)  # the second request goes out once the first reply is in
    expect(page.locator("#result")).to_have_text("Working…")
    quick.set()
    expect_score(page, default, *EXAMPLES["Reversed direction"][:2])
    page.get_by_label("number input for Structure weight").fill("0.9")
    expect(page.locator("#result")).to_have_text("The inputs have changed. Press the button again.")


def test_another_file_takes_the_old_download_away(visit, tmp_path):
    page, header = visit(), ["sentence1", "sentence2"]
    upload(page, write_csv(tmp_path / "one.csv", [header, [A, B]]))
    score_the_file(page)
    assert len(downloaded(page)) == 1
    page.locator("#upload").get_by_label("Clear").click()
    upload(page, write_csv(tmp_path / "two.csv", [header, [A, B], [B, "It may snow."]]))
    expect(page.locator("#preview")).to_contain_text("It may snow.")
    expect(page.locator("#download")).to_be_hidden()
    expect(page.locator("#outcome")).not_to_contain_text("Scored")
    score_the_file(page)
    assert len(downloaded(page)) == 2


def test_german_under_english_names_the_control(visit, tmp_path):
    page, pair = visit(), EXAMPLES["German"][:2]
    fill(page, *pair)
    press_score(page)
    expect(page.locator("#result .note")).to_contain_text("Set Language to")
    upload(page, write_csv(tmp_path / "german.csv", [["prediction", "reference"], pair]))
    score_the_file(page)
    expect(page.locator("#outcome")).to_contain_text("Set Language to")


def test_the_visitor_picks_the_sheet_and_the_columns(visit, default, tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Notes"
    for note in (["Topic", "Remark"], ["Made on a Monday.", "Do not edit this sheet."]):
        book.active.append(note)
    for title, rows in {
        "Trial": [["sentence1", "sentence2"], ["It may snow.", "It may rain."]],
        "Run": [["Alt", "Neu", "Soll"], ["Nothing like it.", A, B]],
    }.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "run.xlsx")
    page = visit()
    upload(page, tmp_path / "run.xlsx")
    expect(control(page, "Sheet")).to_have_value("Trial")
    choose(page, "Sheet", "Run")
    expect(page.locator("#preview")).to_contain_text("Nothing like it.")
    score_the_file(page)
    expect(page.locator("#outcome")).to_contain_text("Choose the Answer and the Reference columns")
    choose(page, "Answer column", "Neu")
    choose(page, "Reference columns", "Soll")
    score_the_file(page)
    [row] = downloaded(page)
    assert float(row["wsmd_similarity"]) == pytest.approx(
        default.similarities([A], [B])[0], abs=1e-5
    )
    assert "--" not in page.locator("body").inner_text()


def test_a_first_row_in_doubt_is_the_visitors_to_settle(visit, tmp_path):
    page = visit()
    upload(page, write_csv(tmp_path / "words.csv", [["car", "auto"], ["sea", "ocean"]]))
    expect(control(page, "The first row")).to_have_value("names the columns")
    choose(page, "The first row", "is a pair")
    expect(page.locator("#preview")).to_contain_text("column_1")
    score_the_file(page)
    assert [row["column_1"] for row in downloaded(page)] == ["car", "sea"]


def test_on_a_phone_the_result_comes_into_view_and_fits(visit):
    page = visit(viewport={"width": 390, "height": 700})
    first, second = (page.get_by_label(f"{one} text").bounding_box() for one in ("First", "Second"))
    assert second["y"] > first["y"] + first["height"]
    press_score(page)
    expect(page.locator(".refusal")).to_be_in_viewport()
    fill(page, A, B)
    press_score(page)
    expect(page.locator(".findings")).to_be_in_viewport()
    boxes = [image.bounding_box() for image in page.locator("#result img").all()]
    assert len(boxes) == 2 and all(box["x"] + box["width"] <= 390 for box in boxes)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_examples_keep_the_settings_that_can_read_them(visit, small):
    page = visit()
    choose(page, "Model", name := SMALL.rpartition("/")[2])
    page.get_by_label("number input for Structure weight").fill("0.9")
    press(page, "Swapped roles")
    expect_score(page, small.replace(structure_weight=0.9), A, B)
    expect(control(page, "Model")).to_have_value(name)
    page.get_by_role("button", name="German", exact=True).click()
    expect(page.locator("#result .in-force")).to_contain_text(
        "Read as German, by the preset default"
    )
    expect(page.locator(".signature")).to_contain_text(
        re.compile("multilingual.*lang:de.*weight:0.9")
    )
    expect(control(page, "Model")).to_have_value(service.OWN_MODEL)


def test_a_paper_preset_comes_with_its_note(visit):
    page = visit()
    choose(page, "Preset", "paper-wmd")
    choose(page, "Model", SMALL.rpartition("/")[2])
    press(page, "Negation")
    expect(page.locator(".note").first).to_contain_text(re.compile('"not".*raise the score'))


def test_the_legend_holds_in_the_dark(visit):
    page = visit(color_scheme="dark")
    press(page, "Swapped roles")
    expect(page.locator("body")).to_have_class(re.compile("dark"))
    expect(page.locator(".legend")).to_contain_text("Marked words are in a finding")
    assert not re.search("darker|lighter", page.locator("#result").inner_text())


def test_the_api_routes(visit, default, tmp_path):
    client, expected = (
        Client(visit().url, download_files=tmp_path),
        default.similarities([A], [B])[0],
    )
    assert f'id="wsmd-score">{expected:.3f}<' in client.predict(A, B, api_name="/score")
    path = write_csv(tmp_path / "pairs.csv", [["sentence1", "sentence2"], [A, B]])
    told, scores = client.predict(handle_file(str(path)), api_name="/file")
    assert f"{expected:.3f}" in told and len(read_csv(Path(scores["value"]))) == 1


def test_only_listed_models_load(tmp_path):
    with pytest.raises(ValueError, match="Choose one of"):
        service.pair_report(A, B, "default", str(tmp_path), "en", 0.5)


def test_a_summary_shows_whole_sentences_and_the_number_and_opens_the_rest(visit):
    page = visit()
    fill(page, *SUMMARIES)
    press_score(page)
    findings = page.locator(".findings li:visible")
    expect(findings.nth(2)).to_contain_text('"1,200" stands where the second text has "1,500"')
    assert {text.split()[0] for text in findings.all_inner_texts()[:2]} == {"Added", "Missing"}
    expect(page.locator(".remark")).to_contain_text("A number differs")
    before = findings.count()
    page.get_by_text("Smaller differences").click()
    assert findings.count() > before


def test_a_news_article_fits(visit, default, paws):
    page, article = visit(), " ".join(paws[0][:50])
    assert len(article) > 5000
    fill(page, paws[1][0], article)
    press_score(page)
    expect_score(page, default, paws[1][0], article)


def test_strict_fits_a_phone(visit, strict):
    page = visit(viewport={"width": 390, "height": 700})
    choose(page, "Preset", "strict")
    fill(page, *SUMMARIES)
    press_score(page)
    page.get_by_text("Details", exact=True).click()
    boxes = [
        cell.bounding_box() for cell in page.locator("#result td.long, .pair > :visible").all()
    ]
    assert len(boxes) > 10 and all(box["x"] + box["width"] <= 390 for box in boxes)


def test_the_grounding_example_shows_a_claims_evidence(visit):
    page = visit()
    press(page, "An answer and its source")
    expect(control(page, "Preset")).to_have_value("grounding")
    expect(page.locator(".claim.contradicted")).to_have_text("Return shipping is free of charge.")
    expect(page.locator(".claim")).to_have_count(4)
    page.locator(".claim", has_text="receipt").click()
    expect(page.locator(".chosen:visible")).to_contain_text("Please enclose your receipt")
    press(page, "Swapped roles")
    expect(page.locator(".findings")).to_contain_text("Roles changed")


def test_notes_name_their_cause(visit, tmp_path):
    page = visit()
    choose(page, "Language", "German")
    choose(page, "Model", SMALL.rpartition("/")[2])
    fill(page, *EXAMPLES["German"][:2])
    press_score(page)
    expect(page.locator("#result .note")).to_contain_text("knows English only")
    upload(page, write_csv(tmp_path / "header.csv", [["prediction", "reference"]]))
    expect(page.locator("#preview")).to_contain_text("a header, but no rows")

    page = visit()
    upload(page, write_csv(tmp_path / "one.csv", [["prediction", "reference"], [A, B]]))
    choose(page, "Answer column", "reference")
    score_the_file(page)
    expect(page.locator("#outcome")).to_contain_text("Scored 1 row;")
    expect(page.locator("#outcome")).to_contain_text("both prediction and reference")


def test_a_control_answers_the_readers_question(visit, tmp_path):
    (tmp_path / "both.csv").write_text("Yes, it is;No, it is not\nWell, it may;Sure, it will\n")
    page = visit()
    upload(page, tmp_path / "both.csv")
    expect(page.locator("#preview")).to_contain_text("Set Separator")
    choose(page, "Separator", "Semicolon")
    expect(page.locator("#preview td", has_text="Sure, it will")).to_be_visible()


def test_no_row_of_a_workbook_with_merged_cells_is_lost(visit, tmp_path):
    book = openpyxl.Workbook()
    for row in (["topic", "prediction", "reference"], ["Dogs", A, B], [None, B, A], [None, A, A]):
        book.active.append(row)
    book.active.merge_cells("A2:A4")
    book.save(tmp_path / "merged.xlsx")
    page = visit()
    upload(page, tmp_path / "merged.xlsx")
    score_the_file(page)
    assert [row["prediction"] for row in downloaded(page)] == [A, B, A]


def test_a_question_a_failure_and_the_language_of_an_example(visit, default, monkeypatch):
    page = visit()
    choose(page, "Language", "Chinese")
    press(page, "A short answer")
    first, second, _, question = EXAMPLES["A short answer"]
    [expected] = default.score([first], [second], questions=[question]).similarities
    expect(page.locator("#wsmd-score")).to_have_text(f"{expected:.3f}")
    expect(control(page, "Language")).to_have_value("English")
    expect(page.locator("#result")).not_to_contain_text("A number differs")

    with monkeypatch.context() as broken:
        broken.setattr(service, "pair_report", lambda *_, **__: 1 / 0)
        page.get_by_label("Question (optional)").fill("")
        press_score(page)
        expect(page.locator("#result")).to_contain_text("The server failed")
    press_score(page)
    expect_score(page, default, first, second)


def test_a_pdf_is_refused(visit, tmp_path):
    page = visit()
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.7\n")
    upload(page, tmp_path / "a.pdf")
    expect(page.locator("#preview")).to_contain_text("CSV, TSV, JSON Lines or an Excel workbook")


def test_chinese_words_in_a_figure_are_left_to_the_browsers_fonts(browser, small):
    with pytest.warns(UserWarning, match="vocabulary"):
        why = small.replace(lang="en").explain("警察抓住了小偷", "小偷抓住了警察")
    page = browser.new_page()
    page.set_content(why.to_html(with_figures=True))
    picture = page.locator("img").first
    assert picture.evaluate("async one => (await one.decode(), one.naturalWidth)") > 300
    if why.figure().lacks_glyphs():
        page.goto(picture.get_attribute("src"))
        expect(page.locator("text", has_text="警").first).to_be_attached()
    page.close()
