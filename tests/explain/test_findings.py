import html
import json
import re

import pytest

from tests.support import PARAGRAPHS, SUMMARIES
from wsmd_metric import WSMD
from wsmd_metric.testing import assert_similar

CHASE = "The dog chased the postman."
LEADING = [
    ("The drug is safe.", "The drug is not safe.", "missing", ("not",)),
    ("The drug is not safe.", "The drug is safe.", "added", ("not",)),
    ("Ruiz was charged with fraud.", "Ruiz was charged.", "added", ("with fraud",)),
    ("Take 5 mg daily.", "Take 50 mg daily.", "replaced", ("5", "50")),
    ("Lena moved to Graz.", "Omar moved to Graz.", "replaced", ("Lena", "Omar")),
    ("Flights from Oslo to Lima", "Flights from Lima to Oslo", "roles changed", ("Oslo", "Lima")),
    (CHASE, "The postman chased the dog.", "roles changed", ("dog", "postman")),
    (
        "Trains from New York to Los Angeles are slow.",
        "Trains from Los Angeles to New York are slow.",
        "roles changed",
        ("New York", "Los Angeles"),
    ),
    (CHASE, "The postman was chased by the dog.", "reordered", ("chased", "postman")),
    ("", "Hello there", "missing", ("Hello there",)),
]


@pytest.mark.filterwarnings("ignore::wsmd_metric.WSMDWarning")
@pytest.mark.parametrize(("first", "second", "kind", "texts"), LEADING)
def test_the_first_finding(default, first, second, kind, texts):
    explanation = default.explain(first, second)
    found = explanation.findings[0]
    assert (found.kind, found.texts) == (kind, texts)
    assert str(found) in str(explanation).splitlines()[4]
    stored = json.loads(explanation.to_json())["findings"][0]
    assert (stored["kind"], stored["description"]) == (kind, found.description)
    page = explanation.to_html(with_figures=False)
    assert page.index(kind.capitalize()) < page.index("Similarity")


@pytest.mark.parametrize("second", [CHASE, "the dog chased the postman", CHASE.replace(".", "!")])
def test_case_and_punctuation_are_no_findings(default, second):
    explanation = default.explain(CHASE, second)
    assert not explanation.findings and "No word is added" in str(explanation)


def test_a_word_without_a_partner_gets_none(default):
    explanation = default.explain("Ruiz was charged with fraud.", "Ruiz was charged.")
    assert explanation.partners == [(0, 0), (1, 1), (2, 2), (5, 3)]
    assert ["fraud", "(none)"] in [line.split()[:2] for line in str(explanation).splitlines()]


@pytest.mark.parametrize("preset", ["paper-wmd", "paper-wrd"])
def test_other_presets_have_findings_too(fitted, preset):
    found = fitted(preset).explain("Lena moved to Graz.", "Lena moved to Rome.").findings[0]
    assert (found.kind, found.texts) == ("replaced", ("Graz", "Rome"))


@pytest.mark.parametrize("sentences", PARAGRAPHS)
def test_a_long_text_gives_its_worst_sentences(default, sentences):
    invented = "The mayor resigned over fraud."
    first, second = " ".join([sentences[2], invented, *sentences[:2]]), " ".join(sentences)
    explanation, scores = default.explain(first, second), default.score([first], [second])
    assert {(one.kind, one.texts[0] + ".") for one in explanation.findings} == {
        ("added", invented),
        ("missing", sentences[3]),
    }
    worst, rest = explanation.sentences[:2], explanation.sentences[2:]
    assert {one[:2] for one in worst} == {(0, invented), (1, sentences[3])}
    assert worst[1].score < 0.5 and rest[0].score > 0.9
    assert len(str(explanation).splitlines()) < 35

    of_text = {one.text: one.score for one in explanation.sentences if one.side == 1}
    masses = iter(explanation.second.masses)
    recall = sum(
        of_text[one] * next(masses)
        for one in sentences
        for _ in default.explain(one, one).first.words
    )
    assert recall == pytest.approx(scores.recalls[0], abs=1e-5)


def test_chinese_keeps_its_own_spacing(german):
    found = WSMD(lang="zh").explain("警察抓住了小偷。", "小偷抓住了警察。").findings[0]
    assert (found.kind, found.texts) == ("roles changed", ("警察", "小偷"))


def test_strict_says_what_contradicts(strict):
    first, second = "Bees often dance. The drug is safe.", "The drug is not safe. Bees often dance."
    explanation = strict.explain(first, second)
    assert "may contradict: " in str(explanation) and not explanation.remarks
    assert [one[:2] for one in explanation.findings] == [
        ("contradicts", ("The drug is safe.", "The drug is not safe.")),
        ("missing", ("not",)),
    ]
    assert explanation.findings[0].share == pytest.approx(explanation.entailment_part)
    assert explanation.sentences[1].score < 0.4


def test_a_failed_assertion_names_the_word():
    with pytest.raises(AssertionError, match='missing: "not"'):
        assert_similar("The drug is safe.", "The drug is not safe.", at_least=0.95)


def test_whole_sentences_come_first_and_the_number_shows(default):
    explanation = default.explain(*SUMMARIES)
    leading = {finding[:2] for finding in explanation.findings[:2]}
    assert leading == {
        ("added", ("The mayor has resigned over the affair",)),
        ("missing", ("A free ferry will carry cyclists",)),
    }
    assert explanation.findings[2][:2] == ("replaced", ("1,200", "1,500"))
    for form in (str(explanation), html.unescape(explanation.to_html(with_figures=False))):
        places = [form.index(finding.description) for finding in explanation.findings]
        assert (
            places == sorted(places) and places[2] < form.index("Smaller differences") < places[-1]
        )


def test_every_added_sentence_is_shown(default):
    added = [sentence for paragraph in PARAGRAPHS[1:] for sentence in paragraph]
    explanation = default.explain(" ".join(PARAGRAPHS[0] + added), " ".join(PARAGRAPHS[0]))
    assert [finding.kind for finding in explanation.findings] == ["added"] * 8
    assert "Smaller differences" not in str(explanation)


def test_the_marked_words_are_those_that_the_finding_names(default):
    page = default.explain(CHASE, "The postman chased the dog.").to_html(with_figures=False)
    marked = re.findall(r"<mark[^>]*>(.*?)</mark>", page.partition('class="legend"')[0])
    assert marked == ["dog", "postman", "postman", "dog"]


def test_the_default_says_that_it_underrates_a_negation(default):
    texts = "No, it does not cover water damage.", "Yes, it covers water damage."
    [remark] = default.explain(*texts).remarks
    assert remark.startswith("A negation differs") and "strict" in remark
    assert not default.explain("Lena moved to Graz.", "Lena went to Graz.").remarks


def test_settings_say_what_they_do_not_look_at(default, fitted):
    negated = fitted("paper-wmd").explain("The drug is not safe.", "The drug is safe.")
    swapped = default.replace(structure_weight=0).explain(CHASE, "The postman chased the dog.")
    assert 'stop words, such as "not"' in str(negated) and "do not look at roles" in str(swapped)
    assert "No word is added" not in f"{negated} {swapped}"


def test_roles_in_german(german):
    found = german.explain("Die Katze jagt den Hund.", "Der Hund jagt die Katze.").findings[0]
    assert found[:2] == ("roles changed", ("Katze", "Hund"))


def test_one_contradiction_among_several_sentences_is_listed_once(strict):
    first = "The shop is open on Sundays. It sells fresh bread. Its owner is Lena."
    second = "The shop, which sells fresh bread, is not open on Sundays. Its owner is Lena."
    explanation = strict.explain(first, second)
    assert sum(check.contradiction > 0.5 for check in explanation.checks) > 1
    assert [finding.kind for finding in explanation.findings].count("contradicts") == 1


def test_a_changed_name_comes_before_larger_rewordings(default):
    first = "The firm's outgoing chairman may soon be succeeded by Edward."
    second = "The departing head of the company could shortly be replaced by George."
    assert "Edward" in default.explain(first, second).findings[0].texts[0]
