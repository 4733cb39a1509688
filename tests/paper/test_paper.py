import json
import sys

import numpy as np
import pytest
import spacy

from benchmarks.sharing import shared_models
from tests.support import BERT, ROOT, SMALL
from wsmd_metric import WSMD
from wsmd_metric.language.tables import STOP_WORDS
from wsmd_metric.text import parsers

pytestmark = pytest.mark.filterwarnings("ignore:Corpus statistics")


@pytest.fixture(scope="module")
def bert():
    """All settings share one pass of the model over each text."""
    scorer = WSMD("paper-wmd", heads=[(0, 8), *((7, head) for head in range(12))])
    with shared_models([scorer]):
        yield scorer


@pytest.fixture(scope="module")
def reference():
    return json.loads((ROOT / "tests/stored/authors/reference-values.json").read_text())


@pytest.mark.parametrize("case", range(12))
def test_the_authors_values(reference, bert, case):
    case = reference["cases"][case]
    first, second = zip(*reference["pairs"], strict=True)
    options = {name: case[name] for name in ("weights", "cost", "embedding_layer")}
    preset = "paper-wmd" if case["cost"] == "euclidean" else "paper-wrd"
    if case["weights"] == "swf":
        heads = [one for pair in reference["dependency_heads"] for one in pair]
        texts = [text for pair in reference["pairs"] for text in pair]
        preset, options["parses"] = "paper-synwmd", dict(zip(texts, heads, strict=True))
    scorer = WSMD(preset, whitening="none", **options)
    np.testing.assert_allclose(
        scorer.head_scores(first, second).distances, case["per_head"], rtol=1e-4
    )
    plain = scorer.replace(structure_weight=0).distances(first, second)
    np.testing.assert_allclose(plain, case["without_structure"], rtol=1e-4)


def test_the_stop_words_are_the_authors(reference):
    assert set(reference["stop_words"]) == STOP_WORDS


@pytest.mark.full
def test_the_presets_are_the_published_settings(bert):
    for preset, weights, cost in [
        ("wmd", "idf", "euclidean"),
        ("wrd", "idf", "cosine"),
        ("synwmd", "swf", "cosine"),
    ]:
        scorer = WSMD(f"paper-{preset}")
        settings = scorer.settings
        assert (settings.model, settings.weights, settings.cost) == (BERT, weights, cost)
        assert (settings.embedding_layer, settings.whitening) == (0, "corpus")
        assert settings.whitening_offset == 0
        assert scorer.heads == tuple((7, head) for head in range(12))


def test_the_offset_raises_the_scale_of_structure_and_leaves_wmd(fitted, paws):
    shifted, pairs = fitted("paper-wmd").replace(whitening_offset=1.7), (paws[0][:8], paws[1][:8])
    both = shifted, shifted.replace(whitening_offset=0)
    assert both[0].signature != both[1].signature
    assert (both[0].distances(*pairs) > both[1].distances(*pairs)).all()
    plain = [one.replace(structure_weight=0).distances(*pairs) for one in both]
    np.testing.assert_allclose(*plain, atol=1e-3)


def test_smd_is_the_structure_term_alone(fitted):
    import ot

    scorer = fitted("paper-smd", heads=((2, 3),))
    texts = ["The farmer sold the old horse a saddle.", "A sailor painted three boats."]
    first, second = scorer.encode(texts).sentences
    structures = (one.structure[0].astype(float) for one in (first, second))
    expected = ot.gromov.gromov_wasserstein2(*structures, first.mass, second.mass)
    assert scorer.distances(texts[:1], texts[1:])[0] == pytest.approx(expected, abs=1e-8)


def test_head_terms_add_up_to_the_distance(fitted, paws):
    scorer, pairs = fitted("paper-wrd").replace(structure_weight=0.3), (paws[0][:8], paws[1][:8])
    scores = scorer.head_scores(*pairs)
    np.testing.assert_allclose(0.7 * scores.word + 0.3 * scores.structure, scores.distances)
    np.testing.assert_allclose(scores.distances.mean(axis=1), scorer.distances(*pairs))


@pytest.mark.full
def test_spacy_gives_the_tree_that_a_user_would():
    pipeline = spacy.load("en_core_web_sm")
    parses = {
        text: [0 if word.dep_ == "ROOT" else word.head.i + 1 for word in pipeline(text)]
        for text in ("The farmer sold a horse .", "An old sailor bought the boat in May .")
    }
    flat = {text: [0] + [1] * (len(heads) - 1) for text, heads in parses.items()}
    first, second = ([text] for text in parses)

    def distance(**options):
        return WSMD("paper-synwmd", model=SMALL, cost="swd", **options).distances(first, second)[0]

    assert distance() == pytest.approx(distance(parses=parses))
    assert distance() != pytest.approx(distance(parses=flat))


@pytest.mark.parametrize(
    ("parses", "message"),
    [
        ({"a b": [2, 1]}, "must be a tree"),
        ({"a b": [0]}, "each of its 2"),
        ({"a b": [0, 1]}, "no entry"),
    ],
)
def test_bad_parses_are_refused(small, parses, message):
    with pytest.raises(ValueError, match=message):
        WSMD("paper-synwmd", model=SMALL, parses=parses).distances(["a b"], ["c d"])


def test_a_missing_parser_gives_the_install_command(small, monkeypatch):
    with pytest.raises(OSError, match="python -m spacy download xx_absent"):
        WSMD("paper-synwmd", model=SMALL, parser="xx_absent")
    parsers._load.cache_clear()
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(ImportError, match=r'pip install ".\[syntax\]"'):
        WSMD("paper-synwmd", model=SMALL)
