import json
import pickle
from collections import Counter
from unittest import mock

import evaluate
import pytest

import wsmd_metric
from tests.support import PARAGRAPHS, SMALL_CLASSIFIER, read_csv, write_csv
from wsmd_metric import WSMD, Trouble, WSMDWarning
from wsmd_metric.models.encoder import Encoder
from wsmd_metric.testing import assert_grounded

PASSAGES = [" ".join(paragraph) for paragraph in PARAGRAPHS]
FAITHFUL, INVENTED = "The old bridge was closed on Monday.", "The mayor resigned over a bribe."
QUICK = ["--entailment-model", SMALL_CLASSIFIER]


@pytest.fixture(params=["small", pytest.param("own", marks=pytest.mark.full)])
def either(request, checker):
    """With the small classifier, and with the preset's own."""
    return checker if request.param == "small" else request.getfixturevalue("own_checker")


@pytest.fixture
def answers(tmp_path):
    rows = [
        {"question": "What happened?", "answer": text, "contexts": PASSAGES}
        for text in (FAITHFUL, f"{FAITHFUL} {INVENTED}")
    ]
    (tmp_path / "answers.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return tmp_path / "answers.jsonl"


def test_one_invention_among_twenty_supported_sentences_fails(either):
    towns = "Graz Linz Bern Oslo Lima Cork Nice Pisa Riga Bonn".split()  # noqa: SIM905
    facts = [(town, crop) for town in towns for crop in ("rye", "plums")]
    source = " ".join(f"Farmers near {town} have long grown {crop}." for town, crop in facts)
    supported = [f"Farmers near {town} grow {crop}." for town, crop in facts]
    texts = [" ".join(supported), " ".join([*supported[:9], INVENTED, *supported[9:]])]
    scores = either.score(texts, [source] * 2)
    assert scores.similarities[0] > 0.3 > scores.similarities[1]
    assert scores.precisions[1] > 0.6 and scores.recalls is None
    assert [claim.text for claim in either.explain(texts[1], source).doubtful] == [INVENTED]


def test_a_claim_that_joins_two_passages_is_supported(either):
    passages = ["Lena opened a bakery in Graz.", PASSAGES[1], "Omar teaches physics in Bern."]
    [claim] = either.explain("Lena opened a bakery, and Omar teaches physics.", passages).claims
    assert claim.verdict == "supported"
    assert {found.passage for found in claim.evidence} == {0, 2}


def test_the_three_verdicts(either):
    answer = f"{FAITHFUL} Repairs will take two months. {INVENTED}"
    result = either.explain(answer, PASSAGES[0])
    verdicts = [claim.verdict for claim in result.claims]
    assert verdicts == ["supported", "contradicted", "unsupported"]
    scores = either.score([answer], [PASSAGES[0]])
    assert scores.similarities[0] == result.support == min(c.support for c in result.claims)
    assert scores.contradictions[0] == result.claims[1].contradiction
    assert scores.precisions[0] == pytest.approx(sum(c.mass * c.support for c in result.claims))


def test_the_order_of_passages_changes_nothing(checker):
    answer = "Lena sold rye bread, and bees dance to show the direction. Drivers use the tunnel."
    orders = [PASSAGES, ["", *PASSAGES[::-1]]]
    first, second = (checker.explain(answer, passages) for passages in orders)
    assert [claim.support for claim in first.claims] == pytest.approx(
        [claim.support for claim in second.claims], abs=1e-5
    )
    for ours, theirs in zip(first.claims, second.claims, strict=True):
        assert {(3 - found.passage, found.span) for found in ours.evidence} == {
            (found.passage, found.span) for found in theirs.evidence
        }


def assert_spans_hold(result):
    for claim in result.claims:
        assert result.answer[slice(*claim.span)] == claim.text
        for found in claim.evidence:
            assert result.passages[found.passage][slice(*found.span)] == found.text


def test_spans_hold_through_markdown_and_capitals(checker):
    claims = ["**The bridge** closed on MONDAY MORNING.", "It carried 12,500 cars a day…"]
    answer = f"<think>The bridge?</think>\n- {claims[0]}\n-   {claims[1]}\n"
    source = ["", "> THE BRIDGE CLOSED ON MONDAY MORNING.\n\nEach day, *12,500 cars* used it."]
    with pytest.warns(WSMDWarning, match="reasoning"):
        result = checker.explain(answer, source)
    assert [claim.text for claim in result.claims] == claims
    assert result.claims[0].evidence[0][::2] == (1, "THE BRIDGE CLOSED ON MONDAY MORNING.")
    assert_spans_hold(result)


def test_chinese(german):
    claims = ["**市长**星期一关闭了旧桥。", "市长因为受贿而辞职了。"]
    source = "工程师 发现 了 裂缝 。星期一，市长关闭了那座旧桥。维修需要８个月。"
    result = WSMD("grounding", lang="zh").explain("".join(claims), source)
    assert [claim.text for claim in result.claims] == claims
    assert [claim.verdict == "supported" for claim in result.claims] == [True, False]
    assert "星期一，市长关闭了那座旧桥。" in [found.text for found in result.claims[0].evidence]
    assert_spans_hold(result)


def test_greetings_and_refusals_are_no_claims(checker):
    polite = f"Sure, I can help with that! {FAITHFUL} Let me know if you need anything else."
    assert [claim.text for claim in checker.explain(polite, PASSAGES).claims] == [FAITHFUL]
    refusal = "Sorry, the passages do not give enough information to answer this."
    with pytest.warns(WSMDWarning, match="only declines"):
        scores = checker.score([refusal], [PASSAGES])
    assert (scores.similarities[0], scores.troubles[0]) == (0, Trouble.REFUSED)


@pytest.mark.parametrize(
    "answer",
    ["Sure, the mayor resigned!", "I hope this helps, it is 42.", "Yes.", "No.", "Yes, it is."],
)
def test_a_polite_or_short_answer_is_still_a_claim(checker, answer):
    assert checker.explain(answer, PASSAGES).claims


def test_empty_answers_and_sources(checker):
    scores = checker.score(["", FAITHFUL, ""], [PASSAGES, [" ", ""], ""], quiet=True)
    assert scores.similarities.tolist() == [0, 0, 0]
    assert scores.troubles.tolist() == [Trouble.EMPTY] * 3


def test_a_shared_passage_is_encoded_once(checker):
    with (
        mock.patch("wsmd_metric.encoding.cache._CHUNK_BYTES", 1),
        mock.patch.object(Encoder, "encode", autospec=True, side_effect=Encoder.encode) as encode,
    ):
        checker.score([FAITHFUL, INVENTED, "Lena bakes."], [PASSAGES[:2], PASSAGES, PASSAGES[::2]])
    counts = Counter(tuple(row) for call in encode.call_args_list for row in call.args[1])
    # An answer's sentences are read once more, for their roles.
    assert len(counts) > 12 and counts.total() == len(counts) + 3


def test_a_source_past_the_limit_is_told_to_come_in_passages(checker, wsmd, tmp_path):
    source = "word " * 20_001
    path = write_csv(tmp_path / "long.csv", [["summary", "document"], [FAITHFUL, source]])
    assert "list of passages" in wsmd("ground", path).err
    with pytest.raises(ValueError, match="sources, row 0.*list of passages"):
        checker.score([FAITHFUL], [source])


def test_what_has_no_meaning_is_refused_by_name(checker, default, paws):
    for name, arguments in {
        "search": (["a"], ["b"]),
        "similarity_matrix": (["a"], ["b"]),
        "head_scores": (["a"], ["b"]),
        "encode": (["a"],),
    }.items():
        with pytest.raises(ValueError, match=f"{name} has no meaning under the grounding"):
            getattr(checker, name)(*arguments)
    for option in ({"structure_weight": 0.5}, {"heads": "1.1"}, {"cost": "euclidean"}):
        with pytest.raises(ValueError, match=f"{min(option)} has no meaning"):
            checker.replace(**option)
    with pytest.raises(ValueError, match="tune has no meaning"):
        wsmd_metric.tune(*paws, scorer=checker)
    with pytest.raises(ValueError, match='needs the preset "grounding"'):
        default.ground([FAITHFUL], [PASSAGES])


def test_it_is_saved_and_pickled(checker, wsmd, answers, tmp_path):
    checker.save(tmp_path / "saved")
    for copy in (WSMD(tmp_path / "saved"), pickle.loads(pickle.dumps(checker))):
        assert copy.signature == checker.signature
    assert "fusion:grounding" in checker.signature and "structure" not in checker.signature
    assert "sources: contexts" in wsmd("score", answers, "--preset", tmp_path / "saved").err


def test_evaluate_files_gates_and_compare(checker, wsmd, answers, tmp_path):
    texts = [FAITHFUL, f"{FAITHFUL} {INVENTED}"]
    expected = checker.score(texts, [PASSAGES] * 2).similarities
    metric = evaluate.load(wsmd_metric.METRIC_PATH, "grounding", entailment_model=SMALL_CLASSIFIER)
    result = metric.compute(predictions=texts, references=[PASSAGES] * 2)
    assert result["similarities"] == pytest.approx(expected) and "wsmd_recall" not in result

    output = tmp_path / "scores.csv"
    run = wsmd("score", answers, "-o", output, "--preset", "grounding", *QUICK, "--fail-under", 0.3)
    assert run.code == 3 and "line 2: 0." in run.err and "line 1: 0." not in run.err
    asked = checker.score(texts, [PASSAGES] * 2, questions=["What happened?"] * 2).similarities
    assert [float(row["wsmd_similarity"]) for row in read_csv(output)] == pytest.approx(asked)

    systems = {"faithful": texts[:1] * 2, "inventive": texts[1:] * 2}
    compared = wsmd_metric.compare(systems, [PASSAGES] * 2, scorer=checker, resamples=20)
    assert compared.differences[0].mean.value > 0.3


def test_the_command(checker, wsmd, answers, tmp_path):
    run = wsmd("ground", answers, *QUICK)
    assert f"unsupported: {INVENTED}" in run.out and "passage 1: " in run.out
    assert f"supported: {FAITHFUL}" not in run.out and "doubtful: 1" in run.err
    assert wsmd("ground", answers, *QUICK, "-o", tmp_path / "claims.jsonl").out == ""
    rows = list(map(json.loads, (tmp_path / "claims.jsonl").read_text().splitlines()))
    assert [row["row"] for row in rows] == [1, 2] and rows[1]["format"] == "wsmd-grounding"
    claim = rows[1]["claims"][1]
    assert rows[1]["answer"][slice(*claim["span"])] == INVENTED
    assert claim["evidence"][0].keys() == {"passage", "span", "text"}
    assert "must end in .jsonl" in wsmd("ground", answers, "-o", tmp_path / "claims.csv").err


def test_assert_grounded(checker):
    assert_grounded(FAITHFUL, PASSAGES, entailment_model=SMALL_CLASSIFIER)
    with pytest.raises(AssertionError, match=rf"(?s)below 0.3.*unsupported: {INVENTED}.*passage"):
        assert_grounded(f"{FAITHFUL} {INVENTED}", PASSAGES, 0.3, entailment_model=SMALL_CLASSIFIER)
