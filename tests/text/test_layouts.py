"""Lists, headings, records and reasoning are read as a person reads them."""

import json

import pytest

import wsmd_metric
from tests.support import SMALL, write_csv
from wsmd_metric import Trouble
from wsmd_metric.text.document import read_document, sentences_of

ANSWER = "The shop opens at nine."
GERMAN = "Der Hund jagte den Briefträger durch den Garten, und die Katze sah dabei zu."


def against(scorer, reference, *predictions):
    return scorer.similarities(predictions, [reference] * len(predictions))


def test_a_lists_own_numbers_cost_nothing_against_prose(default):
    listed, wrong = against(
        default, "Boil water. Add rice.", "1. Boil water.\n2. Add rice.", "Boil water. Add salt."
    )
    assert listed == pytest.approx(1) and wrong < 0.9


def test_between_two_lists_a_number_ties_an_answer_to_its_place(default):
    swapped, same = against(default, "1. Oslo\n2. Lima", "1. Lima\n2. Oslo", "1) Oslo\n2) Lima")
    assert swapped < 0.5 and same == pytest.approx(1)


def test_a_short_sentence_is_a_sentence(default):
    text = "The town grew fast. Rents doubled. Many families moved away. The school closed in May."
    assert default.score(["Rents doubled."], [text]).precisions[0] == pytest.approx(1, abs=1e-4)


def test_a_sentence_belongs_to_its_heading(default, strict):
    layout = "Adults:\nTake it with food. {}\n\nChildren:\nAsk a doctor first. {}"
    adults, children = "Take two tablets every morning.", "Use the syrup at bedtime."
    reworded = layout.format("Swallow two tablets each morning.", "Give the syrup at bedtime.")
    for scorer in (default, strict):
        traded, faithful = against(
            scorer, layout.format(adults, children), layout.format(children, adults), reworded
        )
        assert traded < faithful


def test_the_order_of_a_records_keys_does_not_count(default):
    record = {"name": "Kaffe", "city": "Oslo", "hours": {"open": 9, "close": 17}}
    reordered = json.dumps(
        {"hours": {"close": 17, "open": 9}, "city": "Oslo", "name": "Kaffe"}, indent=2
    )
    traded = json.dumps(record | {"hours": {"open": 17, "close": 9}})
    same, other = against(default, json.dumps(record), reordered, traded)
    assert same == pytest.approx(1) and other < 0.9


@pytest.mark.parametrize(
    ("typed", "sentences"),
    [
        ("```python title=x\nprint(a)\n```", ["python title=x", "print(a)"]),
        ("Use `a*b*c` for *this* sum.", ["Use a*b*c for this sum."]),
        (
            "See [the guide](http://x.org/a_(b)) for more.",
            ["See the guide (http://x.org/a_(b)) for more."],
        ),
        ("city,cases\nOslo,12\nLima,35", ["city: Oslo, cases: 12", "city: Lima, cases: 35"]),
        ('{"b": {"c": "x y z"}, "a": true}', ["a: true", "b c: x y z"]),
    ],
)
def test_markdown_tables_and_records(typed, sentences):
    assert sentences_of(typed, "en") == sentences


def test_an_item_knows_its_heading():
    places = [one.place for one in read_document("## Risks\n- Nausea\n- Hair loss", "en")]
    assert [place.context for place in places] == ["", "Risks:", "Risks:"]


@pytest.mark.parametrize(
    "completion",
    [
        f"analysisThe user asks about hours.assistantfinal{ANSWER}",
        f"<|channel|>analysis<|message|>Hours?<|end|><|channel|>final<|message|>{ANSWER}",
        f"<think>It may be ten.</think><answer>{ANSWER}</answer>",
        f"<think>{'Let me think again. ' * 6000}</think>{ANSWER}",
    ],
    ids=["gpt-oss", "channels", "answer tags", "long reasoning"],
)
def test_only_the_answer_of_a_reasoning_model_is_scored(small, completion):
    scores = small.score([completion], [ANSWER], quiet=True)
    assert (scores.similarities[0], scores.troubles[0]) == (1, Trouble.REASONING)


@pytest.mark.parametrize(
    "completion", [f"<think>{ANSWER}", f"<|channel|>analysis<|message|>{ANSWER}"]
)
def test_reasoning_that_is_cut_off_has_no_answer(small, completion):
    assert small.score([completion], [ANSWER], quiet=True).similarities[0] == 0


def test_input_that_is_mostly_in_another_language_stops(small, wsmd, tmp_path):
    with pytest.raises(ValueError, match='in German.*lang="de"'):
        wsmd_metric.score([GERMAN], [GERMAN], model=SMALL)
    run = wsmd(
        "score",
        write_csv(tmp_path / "a.csv", [["prediction", "reference"], [GERMAN] * 2]),
        "--model",
        SMALL,
    )
    assert run.code == 1 and "--lang de" in run.err
    one_stray = small.score([GERMAN, ANSWER, ANSWER], [GERMAN, ANSWER, ANSWER], quiet=True)
    assert one_stray.troubles.tolist() == [Trouble.OTHER_LANGUAGE, 0, 0]
