"""Verdicts, their reasons and their blame."""

import numpy as np
import pytest

from tests.support import SMALL_CLASSIFIER
from wsmd_metric import Judge, WSMDWarning
from wsmd_metric.testing import assert_grounded, assert_similar

HOW_LONG, REFERENCE = "How long do I have?", "Unused items can be returned within 30 days."
PASSAGES = [REFERENCE, "Return shipping costs 5 euros."]
INCOMPLETE = "You can return items if they are unused."


@pytest.fixture(scope="module")
def judge(strict):
    return Judge(entailment_model=SMALL_CLASSIFIER)


def verdict_on(judge, answer, reference=None, source=None, question=HOW_LONG, **more):
    columns = {"references": [reference], "sources": [source], "questions": [question]}
    return judge.check([answer], **columns, **more)[0]


@pytest.mark.parametrize(
    "answer",
    [
        "You have 30 days to return unused items.",
        "Hi there! Unused items can go back within 30 days. Keep the box. Need anything else?",
    ],
)
def test_an_answer_may_say_more_than_its_reference(judge, answer):
    verdict = verdict_on(judge, answer, REFERENCE)
    assert verdict.outcome == "passes" and verdict.reasons == () and verdict.blame is None


def test_a_missing_fact_is_quoted(judge):
    verdict = verdict_on(judge, INCOMPLETE, REFERENCE)
    [reason] = verdict.reasons
    assert not verdict.passed and (reason.kind, reason.evidence) == ("missing", INCOMPLETE)
    assert REFERENCE[slice(*reason.span)] == reason.text and "30, days" in reason.note


def test_a_wrong_sentence_is_quoted(judge):
    answer = "Good question! Unused items can be returned within 14 days."
    verdict = verdict_on(judge, answer, REFERENCE)
    [reason] = verdict.reasons
    assert verdict.outcome == "fails" and (reason.kind, reason.evidence) == (
        "contradicted",
        REFERENCE,
    )
    assert answer[slice(*reason.span)] == reason.text == answer.removeprefix("Good question! ")


@pytest.mark.parametrize(
    ("answer", "reference", "question", "is_right"),
    [
        ("Probably not.", "No.", "Will it rain?", True),
        ("No.", "Yes.", "Will it rain?", False),
        (
            "Within 30 days of purchase.",
            "Within 30 days of delivery.",
            "When can I return it?",
            False,
        ),
        (
            "The limit is 100 calls per account.",
            "The limit is 100 calls per API key.",
            "What is the limit?",
            False,
        ),
        ("An admin can delete it.", "Only the owner can delete it.", "Who can delete it?", False),
    ],
)
def test_close_calls_are_right_or_unsure(judge, answer, reference, question, is_right):
    verdict = verdict_on(judge, answer, reference, question=question)
    assert verdict.passed == is_right or not verdict.sure


def test_any_reference_will_do(judge):
    assert verdict_on(judge, "Oslo.", ["Kristiania", "Oslo", ""], question="Which city?").passed


def test_refusals_and_blanks(judge):
    assert verdict_on(judge, "I don't know.", REFERENCE).reasons[0].kind == "refused"
    assert verdict_on(judge, "I don't know.", REFERENCE, allow_refusals=True).passed
    assert verdict_on(judge, "I don't know.", "The documents do not say.").passed
    assert verdict_on(judge, " ", REFERENCE, allow_refusals=True).reasons[0].kind == "empty"


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        (f"{REFERENCE} Every parcel comes with a voucher.", "unsupported"),
        (f"{REFERENCE} Return shipping costs 9 euros.", "contradicted"),
        (f"{REFERENCE[:-1]} [2].", "miscited"),
    ],
)
def test_reasons_from_the_source(judge, answer, kind):
    verdict = verdict_on(judge, answer, REFERENCE, PASSAGES)
    assert (verdict.passed, verdict.reasons[0].kind, verdict.blame) == (False, kind, "answer")


@pytest.mark.parametrize(("source", "blame"), [(PASSAGES, "answer"), (PASSAGES[1:], "retrieval")])
def test_the_retrieval_is_to_blame_if_it_lacks_the_fact(judge, source, blame):
    assert verdict_on(judge, PASSAGES[1], REFERENCE, source).blame == blame


def test_a_verdict_does_not_depend_on_the_other_rows(judge):
    answers = [INCOMPLETE, "30 days.", PASSAGES[1]]
    references, sources = [REFERENCE, REFERENCE, None], [None, PASSAGES, PASSAGES]
    together = judge.check(
        answers, references=references, sources=sources, questions=[HOW_LONG] * 3
    )
    alone = [verdict_on(judge, *row) for row in zip(answers, references, sources, strict=True)]
    assert [one.probability for one in together] == pytest.approx(
        [one.probability for one in alone], abs=1e-4
    )


def test_only_unsure_rows_are_escalated_and_a_failure_loses_none(judge, paws):
    answers, references, _ = (column[:24] for column in paws)
    before, asked = judge.check(answers, references=references), []
    unsure = [at for at, one in enumerate(before) if not one.sure]

    def escalate(case, verdict):
        asked.append(case.answer)
        if len(asked) == 1:
            raise TimeoutError("The service is down.")
        return np.bool_(not verdict.passed)

    with pytest.warns(WSMDWarning, match="failed on 1 row.*service is down"):
        after = judge.check(answers, references=references, escalate=escalate)
    assert len(unsure) > 1 and asked == [answers[at] for at in unsure]
    assert [at for at, one in enumerate(after) if one.passed != before[at].passed] == unsure[1:]
    assert [at for at, one in enumerate(after) if not one.sure] == unsure[:1]


@pytest.mark.parametrize(
    ("columns", "error", "message"),
    [
        ({}, ValueError, "Row 0 has no reference and no source"),
        ({"references": ["a", "b"]}, ValueError, "references"),
        ({"references": [object()]}, TypeError, "object"),
        ({"references": ["a"], "escalate": "gpt"}, TypeError, "must be a function"),
    ],
)
def test_bad_input(judge, columns, error, message):
    with pytest.raises(error, match=message):
        judge.check(["An answer."], **columns)


def test_a_failed_assertion_gives_its_reason_first(judge):
    with pytest.raises(AssertionError, match=f"^missing: {REFERENCE}") as failure:
        assert_similar(INCOMPLETE, REFERENCE, question=HOW_LONG)
    assert len(str(failure.value).splitlines()) == 3
    assert_similar(INCOMPLETE, REFERENCE, at_least=0.1, question=HOW_LONG)
    with pytest.raises(AssertionError, match="^contradicted: Return shipping costs 9"):
        assert_grounded("Return shipping costs 9 euros.", PASSAGES, judge=judge)
    with pytest.raises(ValueError, match="takes no threshold"):
        assert_similar(INCOMPLETE, REFERENCE, 0.5, judge=judge)


def test_through_evaluate(strict):
    import evaluate

    import wsmd_metric

    metric = evaluate.load(wsmd_metric.METRIC_PATH, "judge")
    metric.add(prediction=INCOMPLETE, reference=REFERENCE, question=HOW_LONG)
    result = metric.compute(predictions=[REFERENCE], references=[REFERENCE], questions=[HOW_LONG])
    assert (result["wsmd_passed"], result["wsmd_pass_rate"]) == ([False, True], 0.5)
    assert result["wsmd_sure"][1] and result["wsmd_probabilities"][1] > 0.9


def test_in_german(german):
    answers = ["Gerne! Die Garantie gilt 24 Monate.", "Die Garantie gilt sechs Monate."]
    columns = {"references": ["Zwei Jahre."] * 2, "questions": ["Wie lange gilt die Garantie?"] * 2}
    assert [one.passed for one in Judge(lang="de").check(answers, **columns)] == [True, False]
