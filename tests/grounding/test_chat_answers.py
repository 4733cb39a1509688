"""What chat models write: polite phrases, refusals, lists, pronouns and bare answers."""

import pytest
import transformers

from tests.support import SMALL_CLASSIFIER
from wsmd_metric import WSMD
from wsmd_metric.testing import assert_grounded

pytestmark = pytest.mark.filterwarnings("ignore::wsmd_metric.WSMDWarning")

QUICK = {"entailment_model": SMALL_CLASSIFIER}
SOURCE = (
    "Shipping costs 12 euros and takes five days. Returns are accepted for 30 days, with a "
    "receipt. Refunds go back to the card that paid. The shop is closed on Sundays. "
    "Support answers by email only. The warranty lasts two years and does not cover water "
    "damage. Gift cards expire after a year."
)
TABLE = "city,year,cases\nOslo,2021,12\nBergen,2021,35\nOslo,2020,7"
TWO_MEN = "Tom Lee joined in 2001. He was fired. Jim Ward joined in 2005. He retired."
DOSES = "Adults:\nTake {} daily.\n\nChildren:\nTake {} daily."


@pytest.mark.parametrize(
    ("answer", "source", "question", "verdicts"),
    [
        ("Of course, that is free.", SOURCE, None, [False]),
        ("I am sorry, but we cannot refund that.", SOURCE, None, [False]),
        ("Did you know that the fee is waived?", SOURCE, None, [False]),
        ("Will can help you.", SOURCE, None, [False]),
        (
            "Sure, shipping costs 12 euros. Let me know if you'd like a shorter version!",
            SOURCE,
            None,
            [True],
        ),
        (
            "The main rules for returns are:\n1. Keep the box.\n2. Bring a receipt.",
            "Returns are easy. Keep the box. Bring a receipt.",
            None,
            [True, True],
        ),
        (
            "Side effects:\n- Nausea\n- Hair loss",
            "The side effects are nausea and headache.",
            None,
            [True, False],
        ),
        (
            DOSES.format("one tablet", "two tablets"),
            DOSES.format("two tablets", "one tablet"),
            None,
            [False, False],
        ),
        ("Then, press start.", "Open the lid. Press start.", None, [True]),
        ("Therefore, the passages suggest the shop is closed on Sundays.", SOURCE, None, [True]),
        ("However, it is provided free.", SOURCE, None, [False]),
        ("You can roll over your 401k.", "A 401(k) can be rolled over.", None, [True]),
        ("The flight goes from Lima to Oslo.", "The flight goes from Oslo to Lima.", None, [False]),
        ("Bats are blind.", "Bats are blind. That is a myth.", None, [False]),
        ("Jim Ward joined in 2005. He was fired.", TWO_MEN, None, [True, False]),
        ("Tom Lee joined in 2001. He was fired.", TWO_MEN, None, [True, True]),
        ("Yes.", SOURCE, "Is the shop open on Sundays?", [False]),
        ("No.", SOURCE, "Is the shop open on Sundays?", [True]),
        ("24 months.", SOURCE, "How long does the warranty last?", [True]),
        ("Oslo had 35 cases in 2021.", TABLE, None, [False]),
        ("Oslo had 12 cases in 2021.", TABLE, None, [True]),
        (
            "The café is in Oslo. It has 80 seats.",
            {"café": {"city": "Oslo", "seats": 20}},
            None,
            [True, False],
        ),
    ],
)
@pytest.mark.full
def test_verdicts(own_checker, answer, source, question, verdicts):
    result = own_checker.explain(answer, source, question=question)
    assert [claim.verdict == "supported" for claim in result.claims] == verdicts
    assert (result.support >= 0.3) == all(verdicts)


def test_all_of_an_answer_is_checked_or_shown_as_left_out(checker):
    items = "- Shipping costs 12 euros [1].\n- Gift wrap is free, and I hope this helps!"
    answer = f"Sure! Here are the rules:\n{items}"
    result = checker.explain(answer, ["Bees make honey.", SOURCE])
    assert [claim.text for claim in result.claims] == [
        "Shipping costs 12 euros [1].",
        "Gift wrap is free",
    ]
    assert [part.reason for part in result.left_out] == ["lead-in", "pleasantry"]
    assert all(answer[slice(*part.span)] == part.text for part in result.left_out)
    assert [answer[slice(*span)] for span in result.claims[1].unsupported_words] == ["wrap", "free"]
    assert result.unused_passages == [0] and "passage 1 was not used" in str(result)
    assert (
        "<u>wrap</u>" in result.to_html()
        and result.to_dict()["left_out"][0]["text"] == "Sure! Here are the rules:"
    )


def test_refusals_are_counted_beside_the_mean_and_fail_a_gate(checker):
    answers = [
        "I don't know.",
        "The passages do not mention gift wrap.",
        "Shipping costs 12 euros.",
    ]
    scores = checker.score(answers, [SOURCE] * 3)
    assert (
        scores.refused.tolist() == [True, True, False] and scores.mean() == scores.similarities[2]
    )
    assert_grounded(answers[0], SOURCE, allow_refusal=True, **QUICK)
    with pytest.raises(AssertionError, match="refused: I don't know"):
        assert_grounded(answers[0], SOURCE, **QUICK)
    with pytest.raises(AssertionError, match="gift wrap is free"):
        assert_grounded("I don't know, but gift wrap is free.", SOURCE, allow_refusal=True, **QUICK)


@pytest.mark.parametrize("labels", [("unsupported", "supported"), ("LABEL_0", "LABEL_1")])
def test_a_checker_with_two_labels(checker, tmp_path, labels):
    """It is the real classifier, with its head cut down to neutral and entailment."""
    model = transformers.AutoModelForSequenceClassification.from_pretrained(SMALL_CLASSIFIER)
    rows = [model.config.label2id[name] for name in ("neutral", "entailment")]
    for weight in model.classifier.parameters():
        weight.data = weight.data[rows]
    model.config.id2label = dict(enumerate(labels))
    model.config.label2id = {label: at for at, label in enumerate(labels)}
    model.save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(SMALL_CLASSIFIER).save_pretrained(tmp_path)
    answer = "The shop is not open on Sundays. The mayor owns a yacht."
    result = WSMD("grounding", entailment_model=tmp_path).explain(answer, SOURCE)
    assert [claim.verdict for claim in result.claims] == ["supported", "unsupported"]
