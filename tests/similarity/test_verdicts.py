"""A verdict against a reference that is right with no option set."""

import json

import evaluate
import pytest

import wsmd_metric
from tests.support import PARAGRAPHS, SMALL, read_csv, write_csv
from wsmd_metric import WSMD
from wsmd_metric.claims.questions import question_within
from wsmd_metric.testing import assert_similar

SAFE, UNSAFE = "The drug is safe for children.", "The drug is not safe for children."
HOW_LONG, TWO_YEARS = "How long does the warranty last?", "The warranty lasts two years."
IS_IT_SAFE = "Is the drug safe for children?"


@pytest.mark.parametrize(
    ("reference", "wrong", "reworded"),
    [
        (SAFE, UNSAFE, "This drug is safe for kids."),
        ("Anna won the race.", "Anna did not win the race.", "The race was won by Anna."),
        ("The hall has 300 seats.", "The hall has 500 seats.", "There are 300 seats in the hall."),
    ],
)
def test_the_default_prefers_a_rewording(default, reference, wrong, reworded):
    of_wrong, of_reworded = default.similarities([wrong, reworded], [reference] * 2)
    assert of_wrong < of_reworded


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The drug is not safe.", "The drug is unsafe."),
        ("It is not only cheap but also fast.", "It is cheap and also fast."),
        ("The hall has 300 seats and 4 doors.", "The hall has 300 seats."),
    ],
)
def test_a_negation_or_a_number_more_is_no_conflict(default, first, second):
    assert default.similarities([first], [second])[0] > 0.7


def test_the_assertion_fails_a_negation_with_no_option(strict):
    assert_similar("Children can take the drug safely.", SAFE)
    with pytest.raises(AssertionError, match="may contradict"):
        assert_similar(UNSAFE, SAFE)
    with pytest.raises(AssertionError, match="All texts are empty"), pytest.warns(UserWarning):
        assert_similar("", "")


@pytest.mark.parametrize(
    ("question", "reference", "right", "wrong"),
    [
        (HOW_LONG, TWO_YEARS, "24 months.", "36 months."),
        (HOW_LONG, TWO_YEARS, "Two years.", "I don't know how long the warranty lasts."),
        (IS_IT_SAFE, SAFE, "Yes.", "No."),
        (IS_IT_SAFE, UNSAFE, "No, it is not.", "Yes."),
        (IS_IT_SAFE, "Yes, from the age of six.", "**Yes**", "No"),
        (IS_IT_SAFE, "Yes", SAFE, UNSAFE),
        (IS_IT_SAFE, SAFE, "Children can take it safely.", IS_IT_SAFE),
        (HOW_LONG, TWO_YEARS, "It lasts for 2 years.", "The warranty lasts for several years."),
        ("Who won?", "Norway won in 1998.", "Norway won.", "Peru won."),
        ("Which is larger, Mars or Venus?", "Venus is larger.", "Venus.", "Mars."),
    ],
)
@pytest.mark.filterwarnings("ignore::wsmd_metric.WSMDWarning")
def test_short_answers_given_their_question(strict, question, reference, right, wrong):
    assert_similar(right, reference, question=question, preset="strict")
    for by in ({"preset": "strict"}, {}):  # without a preset, the judge decides
        with pytest.raises(AssertionError):
            assert_similar(wrong, reference, question=question, **by)


def test_a_refusal_recalls_nothing(strict):
    assert strict.score(["I don't know how long the warranty lasts."], [TWO_YEARS]).recalls[0] == 0
    assert strict.similarities(["I don't know why he left."], ["I have no idea why he left."]) > 0.5


def test_the_questions_words_earn_nothing_and_explanations_agree(default, strict):
    answer = "The warranty lasts a while."
    for scorer in (default, strict):
        alone, asked = scorer.score(
            [answer] * 2, [TWO_YEARS] * 2, questions=[None, HOW_LONG]
        ).similarities
        assert asked < alone - 0.1
        assert scorer.explain(answer, TWO_YEARS, question=HOW_LONG).similarity == pytest.approx(
            asked, abs=1e-5
        )


def test_the_question_in_files_and_in_evaluate(strict, wsmd, tmp_path):
    [expected] = strict.score(["24 months."], [TWO_YEARS], questions=[HOW_LONG]).similarities
    rows = [["User input", "response", "reference"], [HOW_LONG, "24 months.", TWO_YEARS]]
    pairs, output = write_csv(tmp_path / "a.csv", rows), tmp_path / "b.csv"
    run = wsmd("score", pairs, "-o", output, "--fail-under", 0.4)
    assert run.code == 0 and "questions: User input" in run.err
    assert float(read_csv(output)[0]["wsmd_similarity"]) == pytest.approx(expected, abs=1e-5)
    assert "questions" not in wsmd("score", pairs, "--question-column", "").err

    metric = evaluate.load(wsmd_metric.METRIC_PATH, "strict")
    metric.add(prediction="24 months.", reference=TWO_YEARS, question=HOW_LONG)
    result = metric.compute(
        predictions=["24 months."], references=[TWO_YEARS], questions=[HOW_LONG]
    )
    assert result["similarities"] == pytest.approx([expected] * 2, abs=1e-5)


def test_the_question_in_comparisons_and_on_ray(small, wsmd, tmp_path):
    from wsmd_metric.ray import ScoreBatch

    answers = ["The warranty lasts a while.", "Two years."]
    asked = small.score(answers, [TWO_YEARS] * 2, questions=[HOW_LONG] * 2).similarities
    batch = {"predictions": answers, "references": [TWO_YEARS] * 2, "q": [HOW_LONG] * 2}
    assert ScoreBatch(small, questions="q")(batch)["wsmd_similarity"] == pytest.approx(asked)

    rows = [[HOW_LONG, answer, TWO_YEARS, TWO_YEARS, at] for at, answer in enumerate(answers)]
    header = ["question", "prediction", "other", "reference", "label"]
    file = write_csv(tmp_path / "a.csv", [header, *rows])
    compared = json.loads(wsmd("compare", file, "--model", SMALL, "--json").out)
    assert list(compared["means"]) == ["prediction", "other"]
    assert compared["means"]["prediction"]["value"] == pytest.approx(asked.mean(), abs=1e-5)
    assert "questions: question" in wsmd("agree", file, "--model", SMALL).err


def test_a_question_within_a_passage_is_not_the_prompts():
    article = " ".join([*PARAGRAPHS[0], "Who is to blame?", *PARAGRAPHS[1]])
    assert question_within(f"Sum this up. {article}", "en") == ""
    assert question_within(f"{article} {HOW_LONG} Be brief.", "en") == HOW_LONG


def test_the_papers_method_takes_no_question(fitted):
    with pytest.raises(ValueError, match="take no question"):
        fitted("paper-wmd").score([SAFE], [UNSAFE], questions=[IS_IT_SAFE])


def test_one_contradiction_in_a_long_answer_is_found(strict):
    sentences = [sentence for paragraph in PARAGRAPHS for sentence in paragraph]
    reworded = [f"Also, {sentence[0].lower()}{sentence[1:]}" for sentence in sentences]
    answers = [" ".join([*reworded, last]) for last in (SAFE, UNSAFE)]
    calm, alarmed = strict.score(answers, [" ".join([*sentences, SAFE])] * 2).contradictions
    assert calm < 0.5 < alarmed


def test_wording_tells_keywords_from_a_rewording(strict):
    reference = "The council closed the old bridge on Monday because of the cracks."
    keywords, reworded = (
        "council closed old bridge Monday cracks",
        "On Monday the council shut the old bridge because of its cracks.",
    )
    wordings = [strict.explain(text, reference).checks[1].wording for text in (keywords, reworded)]
    assert wordings[0] < wordings[1] - 0.1


def test_a_sentence_is_worded_among_its_neighbours(strict):
    reference = "The council closed the old bridge on Monday."
    reworded = "On Monday the council shut the old bridge."
    alone, after_salad = (
        next(c.wording for c in strict.explain(text, reference).checks if c.hypothesis == reworded)
        for text in (reworded, f"Bridge old the on. Council Monday the shut. {reworded}")
    )
    assert after_salad < alone - 0.02


@pytest.mark.parametrize(
    ("values", "passes"),
    [(("Lima", "Oslo"), False), (("Oslo", "Quito"), False), (("Oslo", "Lima, Peru"), True)],
)
def test_a_field_with_another_value_is_a_contradiction(strict, values, passes):
    record = '{{"from": "{}", "to": "{}"}}'
    scores = strict.score([record.format(*values)], [record.format("Oslo", "Lima")])
    assert (scores.contradictions[0] < 0.5) == passes


def test_the_shell_gate_is_strict_and_a_baseline_keeps_its_preset(strict, wsmd, tmp_path):
    pairs = write_csv(
        tmp_path / "a.csv", [["prediction", "reference"], [UNSAFE, SAFE], [SAFE, SAFE]]
    )
    run = wsmd("score", pairs, "--fail-under", 0.1)
    assert run.code == 3 and "line 2: contradiction" in run.err
    assert wsmd("score", pairs, "--fail-under", 0.1, "--preset", "default").code == 0
    for preset in ("default", "strict"):
        baseline = tmp_path / f"{preset}.jsonl"
        assert wsmd("score", pairs, "-o", baseline, "--preset", preset).code == 0
        compared = ["score", pairs, "--baseline", baseline, "--max-drop", 0]
        assert wsmd(*compared).code == 0
        both = wsmd(*compared, "--fail-under", 0.1, "--min-pass-rate", 0.5)
        assert both.code == 0 and "line 2: contradiction" in both.err


def test_a_baseline_must_share_its_rows(wsmd, tmp_path):
    def rows(start):
        return [
            ["prediction", "reference"],
            *([SAFE, f"Row {at}."] for at in range(start, start + 6)),
        ]

    baseline = tmp_path / "old.csv"
    wsmd("score", write_csv(tmp_path / "a.csv", rows(0)), "-o", baseline, "--model", SMALL)
    run = wsmd(
        "score",
        write_csv(tmp_path / "b.csv", rows(5)),
        "--baseline",
        baseline,
        "--max-drop",
        1,
        "--model",
        SMALL,
    )
    assert run.code == 1 and "share only 1" in run.err


@pytest.mark.filterwarnings("ignore::wsmd_metric.WSMDWarning")
def test_empty_rows_are_counted_beside_the_mean(small):
    result = wsmd_metric.score(["", SAFE], ["", TWO_YEARS], model=SMALL)
    assert result["wsmd_similarity"] == result["similarities"][1] and result["wsmd_empty_rows"] == 1


def test_what_has_no_effect_or_is_another_metrics_is_named(small):
    with pytest.raises(ValueError, match="layers has no effect with structure_weight=0"):
        WSMD(layers=[1], structure_weight=0)
    metric = evaluate.load(wsmd_metric.METRIC_PATH, model=SMALL)
    rows = {"predictions": [SAFE], "references": [UNSAFE]}
    with pytest.raises(ValueError, match='use model.*weights="idf".*leave it out'):
        metric.compute(**rows, model_type="roberta-large", idf=True, rescale_with_baseline=True)
    with pytest.raises(KeyError, match="counterpart is 'similarities'"):
        metric.compute(**rows)["f1"]


def test_a_number_is_a_text_of_an_assertion(strict):
    assert_similar(0, 0)
    with pytest.raises(AssertionError):
        assert_similar(False, "Paris")
