import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from wsmd_metric import WSMD, WSMDWarning

SENTENCES = [
    "The committee did not approve his plan before the summer",
    "She sold 12 paintings to a museum in Lisbon",
]


def test_structure_separates_look_alike_pairs(default, paws):
    first, second, labels = (column[:100] for column in paws)
    plain = default.replace(structure_weight=0)
    assert roc_auc_score(labels, default.similarities(first, second)) > 0.88
    assert roc_auc_score(labels, plain.similarities(first, second)) < 0.7


def test_symmetric_and_the_same_in_any_batch(default, paws):
    first, second = paws[0][:16], paws[1][:16]
    together = default.similarities(first, second)
    alone = [default.similarities([b], [a])[0] for a, b in zip(first, second, strict=True)]
    np.testing.assert_allclose(alone, together, atol=1e-5)
    reordered = default.replace(batch_size=7).similarities(first[::-1], second[::-1])
    np.testing.assert_allclose(reordered[::-1], together, atol=1e-5)
    assert default.similarities(first, first).tolist() == [1.0] * 16


@pytest.mark.parametrize("sentence", SENTENCES)
def test_falls_when_any_word_is_replaced(default, sentence):
    words = sentence.split()
    changed = [" ".join([*words[:at], "turnip", *words[at + 1 :]]) for at in range(len(words))]
    assert (default.similarities([sentence] * len(words), changed) < 0.97).all()
    # Also from a partner that was not equal to begin with.
    partner = sentence + " yesterday"
    start = default.similarities([partner], [sentence])[0]
    assert (default.similarities([partner] * len(words), changed) < start).all()


@pytest.mark.parametrize(
    ("old", "new"),
    [("did not", "did"), ("his", "her"), ("before", "after"), ("12", "21")],
)
def test_a_change_of_meaning_costs_more_than_a_change_of_typing(default, old, new):
    """Each changes one word in ten, so it has to cost a visible part of that tenth."""
    [sentence] = [one for one in SENTENCES if old in one]
    others = [sentence.replace(old, new), f"  {sentence.lower()}\n"]
    changed, retyped = default.similarities([sentence] * 2, others)
    assert changed < 0.985 and retyped == 1


def test_the_passive_is_closer_than_swapped_roles(default):
    for a, verb, b in [("the firm", "sued", "the bank"), ("Nora", "taught", "Felix")]:
        others = [f"{b} was {verb} by {a}.", f"{b} {verb} {a}.", "It may snow tonight."]
        passive, swapped, unrelated = default.similarities([f"{a} {verb} {b}."] * 3, others)
        assert passive > swapped > unrelated > 0


def test_words_that_the_vocabulary_lacks_still_differ(default):
    same, other = default.similarities(["I feel 😀 today"] * 2, ["I feel 😀 now", "I feel 😡 now"])
    assert same > other + 0.1
    with pytest.warns(WSMDWarning, match="vocabulary; set lang"):
        default.replace(lang="en").similarities(["警察抓住了窃贼"], ["窃贼抓住了警察"])


@pytest.mark.parametrize(
    ("lang", "anchor", "same", "swapped", "word"),
    [
        (
            "de",
            "Der Hund jagte den Mann.",
            "Ein Hund jagte den Mann.",
            "Der Mann jagte den Hund.",
            "Hund",
        ),
        ("zh-CN", "警察昨天抓住了小偷。", "警察昨天抓到了小偷。", "小偷昨天抓住了警察。", "警察"),
        (
            "ja",
            "警察が泥棒を捕まえた。",
            "警察は泥棒を捕まえた。",
            "泥棒が警察を捕まえた。",
            "泥棒",
        ),
    ],
)
def test_other_languages(german, lang, anchor, same, swapped, word):
    scorer = WSMD(lang=lang)
    assert "multilingual" in scorer.signature and f"lang:{lang[:2]}" in scorer.signature
    near, far = scorer.similarities([anchor] * 2, [same, swapped])
    assert near > far + 0.05
    sentence = scorer.encode([anchor])[0].sentence
    assert sentence.mass[sentence.words.index(word)] > 3 * sentence.mass[-1]


def test_a_language_without_resources_works_and_says_so(german):
    with pytest.warns(WSMDWarning, match="no word frequency list for lang='th'"):
        scorer = WSMD(lang="th")
    near, far = scorer.similarities(["สุนัขไล่แมวในสวน"] * 2, ["หมาไล่แมวในสวน", "วันนี้ฝนตกหนัก"])
    assert near > far + 0.3
    assert len(scorer.encode(["สุนัขไล่แมวในสวน"])[0].sentence.words) > 2


def test_one_signature_one_score(default):
    """If these move, the default needs a new version."""
    assert default.signature == (
        "wsmd:5|model:sentence-transformers/all-MiniLM-L12-v2@4f4643ab9cf2|lang:en|"
        "structure_weight:0.5|embedding_layer:12|heads:3.6,4.0,4.8,5.0,5.4,5.5,6.2,6.8|"
        "weights:frequency|cost:cosine|whitening:model|words:whole|attention:root|fusion:matched|"
        "sentence_weight:0.3|drop_stop_words:False|dtype:float32"
    )
    first = ["The dog chased the postman.", "Anna won the race. Peter lost his job."]
    second = ["The postman chased the dog.", "Anna won the race and Peter lost his job."]
    np.testing.assert_allclose(default.distances(first, second), [0.270, 0.085], atol=1e-3)
