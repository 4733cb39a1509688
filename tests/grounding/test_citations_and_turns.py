"""Answers that cite their passages, and chats with several turns and tools."""

import pytest

pytestmark = [pytest.mark.full, pytest.mark.filterwarnings("ignore::wsmd_metric.WSMDWarning")]

PASSAGES = ["Shoes may be returned up to 30 days after delivery.", "Return shipping costs 5 euros."]
FREE = "Is return shipping free?"


def chat(*texts):
    return [
        {"role": ("user", "assistant")[at % 2], "content": text} for at, text in enumerate(texts)
    ]


def verdicts(result):
    return [claim.verdict for claim in result.claims]


@pytest.mark.parametrize(
    ("marks", "miscited"),
    [((1, 2), [False, False]), ((2, 1), [True, True]), ((1, 7), [False, True])],
)
def test_a_wrong_citation_names_the_passage_that_would_do(own_checker, marks, miscited):
    answer = "You have 30 days to return shoes [{}]. Sending them back costs 5 euros [{}]."
    result = own_checker.explain(answer.format(*marks), PASSAGES)
    assert verdicts(result) == ["supported"] * 2
    assert [claim.miscited for claim in result.claims] == miscited
    assert [claim.cited for claim in result.claims] == [(mark - 1,) for mark in marks]
    assert [claim.supported_by[0] for claim in result.claims] == [0, 1]


def test_a_list_of_sources_is_no_claim(own_checker):
    result = own_checker.explain(f"{PASSAGES[1]}\n\nSources:\n- returns.pdf", PASSAGES)
    assert verdicts(result) == ["supported"]


@pytest.mark.parametrize("answer", ["Absolutely!", "Of course.", "Yes."])
def test_assent_answers_its_question(own_checker, answer):
    assert verdicts(own_checker.explain(answer, PASSAGES, question=FREE)) == ["contradicted"]
    assert verdicts(own_checker.explain(chat(FREE, answer), PASSAGES)) == ["contradicted"]


def test_assent_to_a_request_is_a_courtesy(own_checker):
    result = own_checker.explain(f"Of course! {PASSAGES[1]}", PASSAGES, question="Can you help me?")
    assert verdicts(result) == ["supported"]


def test_an_invention_in_an_earlier_reply_is_named(own_checker):
    messages = chat("Any perks?", "Every order comes with free socks.", FREE, PASSAGES[1])
    [doubtful] = own_checker.explain(messages, PASSAGES).doubtful
    assert (doubtful.turn, doubtful.text) == (1, "Every order comes with free socks.")


@pytest.mark.parametrize(
    ("reply", "is_supported"),
    [
        ("Your order has been refunded.", False),
        ("The refund has not been issued.", True),
        ("You said that your order has been refunded.", True),
    ],
)
def test_a_tool_is_a_source_and_the_user_is_none(own_checker, reply, is_supported):
    messages = [
        {"role": "user", "content": "My order has been refunded."},
        {"role": "tool", "content": "The refund for the order was not issued."},
        {"role": "assistant", "content": reply},
    ]
    assert (verdicts(own_checker.explain(messages, [])) == ["supported"]) == is_supported


@pytest.mark.parametrize(("plan", "is_supported"), [("Team", True), ("Basic", False)])
def test_a_reply_is_read_with_the_turn_before_it(own_checker, plan, is_supported):
    source = ["The Basic plan comes with 3 seats.", "The Team plan comes with 10 seats."]
    messages = chat(
        "What do I have?",
        f"You are on the {plan} plan.",
        "How many seats?",
        "It comes with 10 seats.",
    )
    assert (verdicts(own_checker.explain(messages, source))[-1] == "supported") == is_supported
