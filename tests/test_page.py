import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from support import SMALL, read_csv, write_csv

from wsmd_metric.demo import launch, service

A, B = "The dog chased the postman.", "The postman chased the dog."
expect.set_options(timeout=90_000)


@pytest.fixture(scope="module")
def visit(default, small):
    served = launch(block=False)
    assert served.local_url.startswith("http://127.0.0.1:")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def open_page():
            page = browser.new_context().new_page()
            page.route(re.compile(r"^https?://(?!127\.0\.0\.1)"), lambda route: route.abort())
            page.goto(served.local_url)
            return page

        yield open_page
        browser.close()
    served.close()


def fill(page, first, second):
    page.get_by_label("First text").fill(first)
    page.get_by_label("Second text").fill(second)


def press_score(page):
    page.get_by_role("button", name="Score", exact=True).click()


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
    for first, message in [(" ", "first text is empty"), ("x" * 1001, "the limit here is 1,000")]:
        fill(page, first, B)
        press_score(page)
        expect(page.locator("#result")).to_contain_text(message)
    fill(
        page,
        "<script>window.ran = 1</script> <img src=x onerror='window.ran=1'>",
        "It costs $x$ or $$y$$",
    )
    press_score(page)
    expect(page.locator("#result")).to_contain_text("< script >")
    expect(page.locator("#result")).to_contain_text("$ x $")
    assert page.evaluate("window.ran") is None and not page.locator("#result .katex").count()


def test_upload_and_download(visit, default, tmp_path):
    def submit(name, rows):
        page = visit()
        page.get_by_role("tab", name="A file of pairs").click()
        path = write_csv(tmp_path / name, rows, delimiter=";")
        page.locator("#upload input[type=file]").set_input_files(path)
        if path.stat().st_size <= service.MAX_FILE_BYTES:
            expect(page.locator("#upload a")).to_be_visible()
            page.get_by_role("button", name="Score the file").click()
        return page

    header = ["sentence1", "sentence2"]
    page = submit("pairs.csv", [header, [A, B], ["=1+1", A]])
    with page.expect_download(timeout=90_000) as download:
        page.locator("#download a").click(timeout=90_000)
    rows = read_csv(download.value.path())
    assert float(rows[0]["wsmd_similarity"]) == pytest.approx(
        default.similarities([A], [B])[0], abs=1e-5
    )
    assert rows[1]["sentence1"] == "'=1+1"
    expect(submit("long.csv", [header] + [[A, B]] * 501).locator("#outcome")).to_contain_text(
        "501 rows"
    )
    expect(submit("large.csv", [header] + [[A, B]] * 30_000).locator("body")).to_contain_text(
        "exceed the maximum"
    )


def test_two_visitors_each_get_their_own_result(visit, default, small):
    one, other = visit(), visit()
    other.get_by_label("Model").click()
    other.get_by_role("option", name=SMALL.rpartition("/")[2]).click()
    other.get_by_label("number input for Structure weight").fill("0.9")
    fill(one, A, B)
    fill(other, A, B)
    press_score(one)
    press_score(other)
    expect_score(one, default, A, B)
    expect_score(other, small.replace(structure_weight=0.9), A, B)


def test_only_listed_models_load(tmp_path):
    with pytest.raises(ValueError, match="Choose one of"):
        service.pair_report(A, B, "default", str(tmp_path), "en", 0.5)
