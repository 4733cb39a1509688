import random
import re

import pytest

from tests.support import PARAGRAPHS, SMALL, write_csv
from wsmd_metric import WSMDWarning, report
from wsmd_metric.reporting import worst_rows

WHOLE = " ".join(PARAGRAPHS[0])
# A prediction and its reference for each kind of error.
ERRORS = {
    "omission": (" ".join(PARAGRAPHS[0][:3]), WHOLE),
    "invention": (f"{WHOLE} A parrot escaped from the zoo.", WHOLE),
    "number": ("Take 50 mg of it daily.", "Take 5 mg of it daily."),
    "name": ("The prize went to Omar.", "The prize went to Lena."),
    "negation": ("The drug isn't safe.", "The drug is safe."),
    "roles": ("Flights from Lima to Oslo", "Flights from Oslo to Lima"),
}
PREDICTIONS, REFERENCES = map(list, zip(*ERRORS.values(), strict=True))


def test_each_kind_is_counted_in_its_own_row(default):
    harmless = "The council shut the bridge.", "The council closed the bridge."
    result = report(
        [*PREDICTIONS, harmless[0]],
        [*REFERENCES, harmless[1]],
        scorer=default,
        by=[*ERRORS, "none"],
    )
    for kind, group in result.groups.items():
        assert [name for name, count in group.errors.items() if count] == [kind] * (kind != "none")
    expected = default.similarities(PREDICTIONS, REFERENCES)
    assert [result.groups[kind].scores[0] for kind in ERRORS] == pytest.approx(expected, abs=1e-5)
    assert [row.score for row in result.worst] == sorted(row.score for row in result.worst)
    assert default.signature in result.to_html()


def test_the_closest_reference_is_explained(strict):
    result = report(PREDICTIONS[4:5], [["It may snow.", "", "The drug is unsafe."]], scorer=strict)
    assert "unsafe" in result.worst[0].html and "snow" not in result.worst[0].html
    assert "contradiction" in result.groups["All rows"].errors


def test_against_sources(checker):
    result = report(PREDICTIONS[:2], [PARAGRAPHS[0]] * 2, scorer=checker)
    assert result.groups["All rows"].errors == {"invention": 1, "contradiction": 0}
    assert result.measure == "support" and "parrot" in result.worst[0].html


def test_its_size_is_bounded_and_it_says_what_it_leaves_out(small, monkeypatch):
    monkeypatch.setattr(worst_rows, "_HELD_AT_ONCE", 150)
    sentences, draw = [one for paragraph in PARAGRAPHS for one in paragraph], random.Random(0)
    sizes = []
    for count in (150, 450):
        rows = [draw.choices(sentences, k=count) for _ in range(2)]
        result = report(*rows, scorer=small)
        sizes.append(len(result.to_html()))
    lowest = sorted(result.groups["All rows"].scores)[:100]
    assert [row.score for row in result.worst[:100]] == lowest and sizes[1] < 1.3 * sizes[0]
    assert f"The other {450 - len(result.worst)} are left out" in result.to_html()
    monkeypatch.setattr(worst_rows, "_MOST_BYTES", 5000)
    assert 0 < len(report(*rows, scorer=small).worst) < 10


def test_a_text_too_long_to_explain_is_scored_and_named(small):
    with pytest.warns(WSMDWarning, match="not counted in 1 row"):
        result = report([f"{PARAGRAPHS[0][0]} " * 600], [WHOLE], scorer=small)
    assert 0 < result.worst[0].score < 0.5


def test_the_command_finds_the_systems(small, wsmd, tmp_path):
    systems = {"wrong": PREDICTIONS, "right": REFERENCES}
    expected = f"{report(systems, REFERENCES, scorer=small)}\n"
    wide = [[*systems, "reference"], *zip(*systems.values(), REFERENCES, strict=True)]
    tall = [["system", "prediction", "reference"]]
    for name, texts in systems.items():
        tall += [[name, *row] for row in zip(texts, REFERENCES, strict=True)]
    flags = "-o", tmp_path / "report.html", "--model", SMALL
    for rows, more in (wide, []), (tall, ["--system-column", "system"]), (tall, ["--by", "system"]):
        assert wsmd("report", write_csv(tmp_path / "a.csv", rows), *flags, *more).out == expected
    assert not re.search(r"(src|href)=", (tmp_path / "report.html").read_text())
    assert "must end in .html" in wsmd("report", tmp_path / "a.csv", "-o", tmp_path / "a.pdf").err


@pytest.fixture
def show(browser, tmp_path):
    """Saves a result, and opens it offline."""

    def open_saved(result, **context):
        result.save(tmp_path / "saved.html")
        page = browser.new_context(offline=True, **context).new_page()
        page.goto((tmp_path / "saved.html").as_uri())
        return page

    return open_saved


def test_a_reader_filters_the_rows_on_a_phone(show, default):
    result = report({"wrong": PREDICTIONS, "right": REFERENCES}, REFERENCES, scorer=default)
    page = show(result, viewport={"width": 390, "height": 700})
    shown = page.locator("article:visible")
    assert shown.count() == 12 and page.evaluate("document.documentElement.scrollWidth") <= 390
    page.get_by_label("Search").fill("OSLO")
    assert shown.count() == 2
    page.locator("#group").select_option(label="wrong")
    assert shown.count() == 1 and page.locator("#count").inner_text() == "1 of 12 shown"
    page.get_by_label("Search").fill("")
    page.locator("#error").select_option("number")
    assert '"50" stands where Reference has' in shown.inner_text()


def test_a_report_names_the_files_columns(browser, wsmd, tmp_path):
    rows = [["bot <i>answer", "gold answer"], ["\u202eTake 50 mg daily.", "Take 5 mg daily."]]
    output = tmp_path / "report.html"
    wsmd("report", write_csv(tmp_path / "a.csv", rows), "-o", output, "--model", SMALL)
    page = browser.new_page()
    page.goto(output.as_uri())
    assert page.locator(".heads div").all_text_contents() == rows[0]
    assert "\u202e" not in page.locator("article").inner_text()
    page.close()


@pytest.mark.filterwarnings("ignore::wsmd_metric.WSMDWarning")
@pytest.mark.parametrize("preset", ["small", "checker"])
def test_users_text_stays_text(show, preset, request):
    hostile = "</script></option><img src=x onerror='window.ran=1'> and \"$x$\" here"
    result = report(
        [hostile], [f"<b>{hostile}"], scorer=request.getfixturevalue(preset), by=[hostile]
    )
    page = show(result)
    assert page.evaluate("window.ran") is None and not page.locator("img, article b").count()
    assert hostile in page.locator("article").inner_text()
    assert hostile in page.locator("#errors").inner_text()


def test_choosing_a_claim_shows_its_evidence(show, checker):
    answer = "The old bridge was closed on Monday. Bees show the way by dancing."
    page = show(checker.explain(answer, [" ".join(paragraph) for paragraph in PARAGRAPHS]))

    def highlighted():
        return page.locator(".evidence").evaluate_all(
            "all => all.filter(e => !getComputedStyle(e).backgroundColor.endsWith(' 0)'))"
            ".map(e => e.textContent)"
        )

    for claim, paragraph in (("old bridge was closed", 0), ("by dancing", 1)):
        page.locator(".claim", has_text=claim).click()
        assert PARAGRAPHS[paragraph][0] in highlighted()
        assert PARAGRAPHS[1 - paragraph][0] not in highlighted()
        assert PARAGRAPHS[paragraph][0] in page.locator(".chosen:visible").inner_text()
