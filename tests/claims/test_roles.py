"""Which sentences are claims. None of these is among the rows that the weights were fitted on."""

from pathlib import Path

import pytest

from benchmarks.written_roles import written_roles
from wsmd_metric import WSMD
from wsmd_metric.claims.roles import Sentence, divide
from wsmd_metric.scorer import engine_of
from wsmd_metric.text.document import read_document


def parts_of(text, scorer):
    roles = engine_of(scorer).method.roles
    sentences = [Sentence(one.text.text, one.place) for one in read_document(text, roles.lang)]
    return list(zip(sentences, divide(sentences, roles), strict=True))


def claims_in(text, scorer):
    return [one.text[slice(*parts.claim)] for one, parts in parts_of(text, scorer) if parts.claim]


@pytest.mark.parametrize(
    "text",
    [
        "**Return shipping is free**",
        "## Shoes may never be returned",
        "Return shipping costs 30 euros:",
        "The material does not contain latex.",
        "It does not contain any personal data.",
        "No details about your card are ever stored.",
        "Of course, that is free.",
        "I am sorry, but we cannot refund that.",
        "Did you know that the fee is waived?",
        "Do not tell anyone your PIN.",
        "Installation",
    ],
)
def test_what_states_something_is_a_claim(text, strict):
    assert claims_in(text, strict)


@pytest.mark.parametrize(
    "text",
    [
        "Want me to check your basket?",
        "I understand how frustrating a bad fit can be.",
        "Have a wonderful weekend!",
        "Here's a summary of the article in 12 words:",
    ],
)
def test_courtesies_and_frames_are_neither_claims_nor_refusals(text, strict):
    [(_, parts)] = parts_of(text, strict)
    assert parts.claim is None and not parts.declines


@pytest.mark.parametrize("text", ["N/A", "I don't know.", "The passages do not mention gift wrap."])
def test_refusals(text, strict):
    [(_, parts)] = parts_of(text, strict)
    assert parts.declines


@pytest.mark.parametrize("joint", [" — ", ", but ", "; "])
def test_a_clause_is_checked_whatever_stands_beside_it(joint, strict):
    [claim] = claims_in(f"I'm not sure of the date{joint}return shipping is free.", strict)
    assert claim.endswith("return shipping is free.")


@pytest.mark.parametrize(
    ("lang", "courtesy", "claim", "refusal"),
    [
        (
            "de",
            "Schönes Wochenende!",
            "Der Rückversand kostet 5 Euro.",
            "Das weiß ich leider nicht.",
        ),
        ("zh", "祝您周末愉快！", "退货运费是五欧元。", "抱歉，我不知道。"),
    ],
)
def test_other_languages(lang, courtesy, claim, refusal, german):
    scorer = WSMD("strict", lang=lang)
    found = [parts_of(text, scorer)[0][1] for text in (courtesy, claim, refusal)]
    assert [(bool(one.claim), one.declines) for one in found] == [
        (False, False),
        (True, False),
        (False, True),
    ]


def test_the_benchmark_has_no_training_row():
    trained, tested = ({one.text for one in written_roles(use)} for use in ("train", "test"))
    assert len(trained) >= 1500 and tested and not trained & tested


def test_a_polite_opening_hardly_ever_hides_a_claim(strict):
    answers = Path(__file__).with_name("polite-openings.txt").read_text().splitlines()
    dropped = [one for one in answers if not claims_in(one, strict)]
    assert len(dropped) <= 0.02 * len(answers), dropped
