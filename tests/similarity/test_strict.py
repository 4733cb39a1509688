import json
import random
import string
from unittest import mock

import evaluate
import numpy as np
import pytest
import torch
from sentence_transformers import SentenceTransformer
from transformers import AutoModelForSequenceClassification, AutoTokenizer

import wsmd_metric
from tests.support import PARAGRAPHS, SMALL, read_csv, write_csv
from wsmd_metric import WSMD, LongTextError, Trouble, WSMDWarning
from wsmd_metric.claims.clashes import quantities_clash
from wsmd_metric.language.locales import number_marks
from wsmd_metric.models.classifier import Classifier
from wsmd_metric.scorer import engine_of
from wsmd_metric.scoring.choosing import choose_options
from wsmd_metric.scoring.presets import ENGLISH_CLASSIFIER, MULTILINGUAL_CLASSIFIER
from wsmd_metric.sentence_transformers import WSMDTripletEvaluator
from wsmd_metric.text.document import sentences_of

SAFE, UNSAFE = "The drug is safe for children.", "The drug is not safe for children."
# An anchor, a faithful rewording, and a wrong fact.
FACTS = {
    "negation": (SAFE, "Children can take the drug safely.", UNSAFE),
    "number": (
        "The firm hired 40 people in May.",
        "In May, 40 people were taken on by the firm.",
        "The firm hired 400 people in May.",
    ),
    "unit": (
        "The path is 5 miles long.",
        "The length of the path is five miles.",
        "The path is 5 kilometres long.",
    ),
    "unit of time": (
        "The repair will take three days.",
        "The repair is going to need three days.",
        "The repair will take three weeks.",
    ),
    "name": (
        "The prize went to Marie Dubois.",
        "Marie Dubois won the prize.",
        "The prize went to Clara Dubois.",
    ),
}


@pytest.fixture
def checked():
    """Every premise and hypothesis that the classifier is asked about."""
    pairs, logits = [], Classifier.logits
    with mock.patch.object(
        Classifier, "logits", lambda one, asked: pairs.extend(asked) or logits(one, asked)
    ):
        yield pairs


@pytest.mark.parametrize("within", [[], PARAGRAPHS[0]], ids=["alone", "in a paragraph"])
@pytest.mark.parametrize("kind", FACTS)
def test_a_wrong_fact_is_below_a_rewording(strict, kind, within):
    anchor, *others = (" ".join([*within[:2], one, *within[2:]]) for one in FACTS[kind])
    scores = strict.score(others, [anchor] * 2)
    assert scores.similarities[0] > scores.similarities[1]
    assert scores.contradictions[0] < 0.1 and scores.contradictions[1] > 0.5


@pytest.mark.parametrize(
    ("first", "second", "lang", "differ"),
    [
        ("It is 300 metres tall.", "It is a 300-foot tower.", "en", True),
        ("It holds 2.5 l.", "It holds 2.5 gallons.", "en", True),
        ("Es sind 5 Meilen.", "Es sind 5 km.", "de", True),
        ("It is 5 km long.", "It is 5 kilometers long.", "en", False),
        ("It is 5 km long.", "It is 3 miles long.", "en", False),
        ("Run 5 km, then 5 miles.", "Run 5 miles.", "en", False),
        ("She ran 5 miles.", "She ran 5 in all, and lost 5 pounds.", "en", False),
        ("Take 50 \u03bcg.", "Take 50 mg.", "en", True),
        ("这条路5公里长。", "这条路5英里长。", "zh", True),
        ("这条路5公里长。", "这条路长5公里。", "zh", False),
        ("The 5G phone weighs five ounces.", "The phone weighs 5 ounces.", "en", False),
        ("It was -5 degrees.", "It was 5 degrees.", "en", True),
        ("It rose by +5 points.", "It rose by 5 points.", "en", False),
        ("Answer: - 42", "42", "en", False),
        ("It has 1013 rooms.", "It has 1031 rooms.", "en", True),
        ("It has 10 rooms.", "It has 100 rooms.", "en", True),
        ("About 300 people came.", "About 310 people came.", "en", False),
        ("Pi is 3.14.", "Pi is 3.14159.", "en", False),
        ("It takes 3-5 days, as COVID-19 did.", "It takes 5 days, not 19.", "en", False),
    ],
)
def test_numbers_that_clash(first, second, lang, differ):
    [first], [second] = sentences_of(first, lang), sentences_of(second, lang)
    assert quantities_clash(first, second, lang, number_marks(lang).decimal) == differ


def test_symmetric_the_same_in_any_batch_and_never_above_the_default(strict, default, paws):
    first, second = (
        [*paws[0][:8], " ".join(PARAGRAPHS[0])],
        [*paws[1][:8], PARAGRAPHS[0][1] + " " + SAFE],
    )
    together = strict.similarities(first, second)
    alone = [strict.similarities([b], [a])[0] for a, b in zip(first, second, strict=True)]
    np.testing.assert_allclose(alone, together, atol=1e-5)
    assert (together < default.similarities(first, second)).all()
    assert strict.similarities(first, first).tolist() == [1.0] * 9


def test_precision_and_recall_ask_opposite_questions(strict, default):
    rows = ["Apollo 11 landed in 1969.", "1968"], ["1969"] * 2
    recalls = strict.score(*rows).recalls
    assert recalls[0] > recalls[1]
    rows = ["A brown dog is sleeping on the porch."], ["A dog is sleeping."]
    checked, plain = strict.score(*rows), default.score(*rows)
    assert checked.recalls / plain.recalls > 0.8 > 0.75 > checked.precisions / plain.precisions


def test_the_classifier_gives_what_transformers_gives(strict):
    pairs = [(SAFE, UNSAFE), (" ".join(PARAGRAPHS[0] * 9), PARAGRAPHS[0][0]), ("Yes.", "No.")]
    model = AutoModelForSequenceClassification.from_pretrained(ENGLISH_CLASSIFIER)
    tokenizer = AutoTokenizer.from_pretrained(ENGLISH_CLASSIFIER)
    order = [model.config.label2id[name] for name in ("entailment", "contradiction", "neutral")]
    for pair in pairs:
        with torch.no_grad():
            expected = model(**tokenizer(*pair, return_tensors="pt")).logits[:, order]
        np.testing.assert_allclose(
            engine_of(strict).method.classifier.logits([pair]), expected, atol=1e-4
        )


def test_only_the_changed_sentence_of_a_long_text_is_checked(strict, paws, checked):
    start = " ".join(paws[0][:40])
    scores = strict.score([f"{start} {SAFE}"], [f"{start} {UNSAFE}"])
    assert sorted(checked) == sorted([(SAFE, UNSAFE), (UNSAFE, SAFE)])
    assert scores.contradictions[0] > 0.9


def test_references_that_cannot_win_are_not_checked(strict, checked):
    references = [UNSAFE, FACTS["negation"][1], "Copper prices slid."]
    scores = strict.score([SAFE], [references])
    assert not any("Copper" in text for pair in checked for text in pair)
    alone = strict.score([SAFE] * 3, references)
    assert scores.closest.tolist() == [1] and scores.contradictions[0] < 0.1
    for name in ("similarities", "precisions", "recalls"):
        assert getattr(scores, name)[0] == pytest.approx(getattr(alone, name).max(), abs=1e-5)
    shared = strict.score([SAFE] * 2, [references, references[2:]])
    assert shared.similarities[1] == pytest.approx(alone.similarities[2], abs=1e-5)


def test_search_is_exact_and_checks_few(strict, paws, checked):
    corpus = strict.encode([*paws[1][:40], *(text for one in FACTS.values() for text in one[1:])])
    [hits] = strict.search([SAFE], corpus, top_k=2)
    assert len(checked) < len(corpus) / 2
    [row] = strict.similarity_matrix([SAFE], corpus)
    assert [hit.row for hit in hits] == np.argsort(-row)[:2].tolist() == [40, 41]
    np.testing.assert_allclose([hit.similarity for hit in hits], row[[40, 41]], atol=1e-5)


def test_the_check_is_a_third_part_of_an_explanation(strict, default):
    for texts in ((SAFE, UNSAFE), (UNSAFE, SAFE)):
        found = strict.explain(*texts)
        assert found.distance == pytest.approx(strict.distances(texts[:1], texts[1:])[0], abs=1e-5)
        assert found.word_part + found.structure_part == pytest.approx(
            default.explain(*texts).distance
        )
        assert tuple(check.hypothesis for check in found.checks) == texts
    assert found.entailment_part > 0.3 and "+ entailment" in str(found)
    assert (
        "contradicted" in found.to_html() and json.loads(found.to_json())["checks"][1]["side"] == 1
    )


def test_files_evaluate_and_evaluators(strict, wsmd, tmp_path):
    rows = [["prediction", "reference"], [UNSAFE, SAFE], [FACTS["negation"][1], SAFE]]
    pairs, output = write_csv(tmp_path / "pairs.csv", rows), tmp_path / "scores.csv"
    assert wsmd("score", pairs, "-o", output, "--preset", "strict").code == 0
    written = [float(row["wsmd_contradiction"]) for row in read_csv(output)]
    result = evaluate.load(wsmd_metric.METRIC_PATH, "strict").compute(
        predictions=[row[0] for row in rows[1:]], references=[SAFE] * 2
    )
    assert written == pytest.approx(result["wsmd_contradictions"]) and written[0] > 0.9 > written[1]
    opposites = "The door is open.", "The door is not closed.", "The door is closed."
    triples = list(zip(*FACTS.values(), opposites, strict=True))
    model = SentenceTransformer(strict.settings.model)
    accuracy = [
        WSMDTripletEvaluator(*triples, preset=one)(model)["wsmd_accuracy"]
        for one in ("strict", "default")
    ]
    assert accuracy[0] == 1 > accuracy[1]


@pytest.mark.full
def test_labels_are_read_from_the_config_and_the_model_is_saved(strict, tmp_path):
    model = AutoModelForSequenceClassification.from_pretrained(ENGLISH_CLASSIFIER)
    with torch.no_grad():
        for weight in model.classifier.parameters():
            weight.copy_(weight.flip(0))
    model.config.id2label = {2 - at: name.upper() for at, name in model.config.id2label.items()}
    model.save_pretrained(tmp_path / "nli")
    AutoTokenizer.from_pretrained(ENGLISH_CLASSIFIER).save_pretrained(tmp_path / "nli")
    own = WSMD("strict", entailment_model=tmp_path / "nli")
    assert "entailment_model:local@" in own.signature
    expected = pytest.approx(strict.similarities([SAFE], [UNSAFE]), abs=1e-5)
    for scorer in (strict, own):
        scorer.save(tmp_path / "saved")
        loaded = WSMD(tmp_path / "saved")
        assert loaded.signature == scorer.signature
        assert loaded.similarities([SAFE], [UNSAFE]) == expected
    torch.nn.init.zeros_(model.classifier.bias)
    model.save_pretrained(tmp_path / "nli")
    with pytest.raises(ValueError, match="another entailment model"):
        WSMD(tmp_path / "saved")


def test_lang_picks_a_multilingual_classifier():
    assert choose_options("strict", {"lang": "de"}).entailment_model == MULTILINGUAL_CLASSIFIER


@pytest.mark.parametrize(
    ("preset", "options", "message"),
    [
        ("strict", {"entailment_model": SMALL}, "no weights for classifier"),
        ("strict", {"fusion": "sum"}, "no other fusion"),
        ("strict", {"weights": "swf"}, "do not go with the strict preset"),
        ("default", {"entailment_model": ENGLISH_CLASSIFIER}, 'goes with the preset "strict"'),
    ],
)
def test_what_has_no_meaning_is_refused(default, preset, options, message):
    with pytest.raises(ValueError, match=message):
        WSMD(preset, **options)


def test_calibration_is_refused(strict, paws):
    with pytest.raises(ValueError, match="strict preset cannot be calibrated"):
        wsmd_metric.calibrate(*paws, scorer=strict)


@pytest.mark.parametrize(
    ("prediction", "reference"),
    [
        (
            "Port 443 is used for HTTPS. Most browsers show a padlock. Ask your admin for help.",
            "Port 443 is used for HTTPS.",
        ),
        *((paragraph[0], " ".join(paragraph)) for paragraph in PARAGRAPHS),
        ("The 5G phone weighs five ounces.", "The phone weighs 5 ounces."),
        ("It was –40 that night.", "It was -40 that night."),
    ],
)
def test_what_the_other_text_says_nothing_about_is_no_contradiction(strict, prediction, reference):
    assert strict.score([prediction], [reference]).contradictions[0] < 0.3


@pytest.mark.parametrize(
    ("prediction", "reference"),
    [
        ("The window is 30 days. Sorry, that is wrong: it is 14 days.", "The window is 30 days."),
        ("The dose is 50 \u00b5g.", "The dose is 50 mg."),
        ("It was -5 degrees.", "It was 5 degrees."),
    ],
)
def test_a_contradiction_on_one_topic_is_caught(strict, prediction, reference):
    assert strict.score([prediction], [reference]).contradictions[0] > 0.9


def test_another_number_does_not_pass_for_the_answer(strict):
    answers = [f"6 times 7 is {number}. So the answer is **{number}**." for number in (42, 43)]
    right, wrong = strict.score(answers, ["42"] * 2).recalls
    assert wrong < 0.3 < right


def test_a_pair_that_the_classifier_cannot_read_whole_is_flagged(strict):
    key = "".join(random.Random(0).choices(string.ascii_letters + string.digits, k=576))
    rows = [f"The key {key} is not valid.", SAFE], [f"The key {key} is valid.", UNSAFE]
    with pytest.warns(WSMDWarning, match=r"row 0\).*truncated"):
        assert strict.score(*rows).troubles.tolist() == [Trouble.TRUNCATED, 0]
    with pytest.raises(LongTextError):
        strict.replace(long_texts="error").score(*rows)
