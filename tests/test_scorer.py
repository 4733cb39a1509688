import unicodedata
import warnings
from dataclasses import fields

import datasets
import numpy as np
import pandas as pd
import pytest

from tests.support import PRESETS, SMALL
from wsmd_metric import WSMD, Settings, WSMDWarning, score

A, B = "The dog chased the postman.", "A cat followed the children home."


@pytest.fixture(params=PRESETS)
def scorer(request, fitted):
    return fitted(request.param)


def test_empty_texts(scorer):
    with pytest.warns(WSMDWarning) as caught:
        scores = scorer.score(["", A, "  ", "", A], [A, B, B, " ", A])
    assert [str(one.message).partition(":")[0] for one in caught] == [
        "2 rows (rows 0, 2)",
        "1 row (row 3)",
    ]
    assert scores.similarities[[0, 2, 3, 4]].tolist() == [0, 0, 1, 1]
    assert scores.distances[[3, 4]].tolist() == [0, 0]
    assert np.isfinite(scores.distances).all() and scores.distances[0] > scores.distances[1]


def test_only_stop_words_one_word_and_repeats(scorer):
    first = ["It is what it is", "Yes", "?!", "cat", "cat " * 50, "cat " * 50]
    second = ["It was what it was not", "No", "...", "dog", "dog " * 50, "cat"]
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        distances = scorer.distances(first, second)
    assert np.isfinite(distances).all() and (distances > 0).all()


def test_alone_reordered_and_swapped(scorer, paws):
    first, second = paws[0][:12], paws[1][:12]
    together = scorer.distances(first, second)
    np.testing.assert_allclose(
        scorer.distances(second[::-1], first[::-1])[::-1], together, atol=1e-4
    )
    assert scorer.distances(first[3:4], second[3:4])[0] == pytest.approx(together[3], abs=1e-4)
    matrix = scorer.similarity_matrix(first[:4], second[:5])
    np.testing.assert_allclose(
        matrix.diagonal(), scorer.similarities(first[:4], second[:4]), atol=1e-4
    )


@pytest.mark.parametrize("preset", ["paper-wmd", "paper-wrd"])
def test_a_single_pair_with_corpus_statistics(preset, small):
    scorer = WSMD(preset, model=SMALL)
    with pytest.warns(WSMDWarning, match="call fit"):
        near, far = (
            scorer.distances([A], [other])[0] for other in ("Today the dog chased a postman.", B)
        )
    assert far > 1.5 * near


def test_equivalent_forms_score_the_same(small):
    plain = "The café's \"new\" menu isn't cheap."
    forms = [
        unicodedata.normalize("NFD", plain),
        "The  café’s “new”\u00a0menu isn’t cheap.\u200b\n",
    ]
    assert small.distances(forms, [plain] * 2).tolist() == [0, 0]
    assert small.encode(["a [SEP] b"])[0].sentence.words == ["a", "[", "SEP", "]", "b"]


@pytest.mark.parametrize(
    "wrap",
    [
        tuple,
        np.array,
        iter,
        lambda texts: pd.Series(texts, index=[7, 3]),
        lambda texts: datasets.Dataset.from_dict({"text": texts})["text"],
    ],
)
def test_containers(small, wrap):
    assert (
        small.distances(wrap([A, B]), wrap([B, B])).tolist()
        == small.distances([A, B], [B, B]).tolist()
    )


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        (A, [B], "first must be a list of texts, not one string"),
        ([A], [A, B], "first has 1, second has 2"),
        ([A, A], [B, None], "second, row 1, is None"),
        ([A, float("nan")], [A, B], "first, row 1, is nan"),
        ([A, "x" * 100_001], [A, B], "first, row 1, has 100,001 characters; the limit is 100,000"),
        ([A, "\ud800"], [A, B], "row 1, is not valid Unicode"),
        ({A, B}, [A, B], "not set"),
        (pd.DataFrame({"a": [A]}), [B], "not DataFrame"),
    ],
)
def test_bad_texts(small, first, second, message):
    with pytest.raises((TypeError, ValueError), match=message):
        small.distances(first, second)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([1, 1], "one class"),
        ([-1, 1], "placeholder"),
        ([-1, -1], "placeholder"),
        ([0, None], "row 1"),
        ([0, 1, 1], "labels has 3"),
    ],
)
def test_bad_labels(labels, message):
    with pytest.raises(ValueError, match=message):
        score([A, B], [B, A], labels=labels, model=SMALL)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"layer": 3}, "Did you mean 'layers'.*The options are"),
        ({"preset": "paper-wmd", "keep_reasoning": True}, "no effect"),
        ({"preset": "default-2"}, "neither a preset"),
        ({"method_version": 2}, "Unknown option"),
        ({"whitening_offset": 1}, "no effect"),
        ({"fusion": "grounding"}, 'goes with the preset "grounding"'),
        ({"preset": "paper"}, "paper-wmd"),
        ({"structure_weight": 1.5}, "from 0 to 1"),
        ({"structure_weight": float("nan")}, "from 0 to 1"),
        ({"cost": "manhattan"}, "cosine, euclidean, swd"),
        ({"layers": [6]}, "layers 0 to 5"),
        ({"layers": []}, "layer indices"),
        ({"heads": [(1, 12)]}, "head 12 of layer 1.*0 to 11"),
        ({"heads": [1, 2]}, "pairs"),
        ({"embedding_layer": 7}, "0 to 6"),
        ({"layers": [1], "heads": [(1, 1)]}, "not both"),
        ({"max_tokens": 513}, "3 to 512"),
        ({"lang": "english"}, "language code"),
        ({"device": "cuda:99"}, "not available"),
        ({"parser": "en_core_web_sm"}, "no effect"),
        ({"parses": {"a": [0]}}, "parses needs"),
        ({"fusion": "sum", "lang": "de", "weights": "uniform"}, "no effect"),
        ({"preset": "paper-wmd", "lang": "de"}, "stop words are English"),
        ({"preset": "paper-wmd", "sentence_weight": 0.5}, "no effect"),
        ({"preset": "paper-smd", "cost": "cosine"}, "no effect"),
        ({"preset": "paper-smd", "structure_weight": 0.5}, "no effect"),
    ],
)
def test_bad_options(small, options, message):
    with pytest.raises(ValueError, match=message):
        WSMD(model=SMALL, **options)


CHANGES = [
    ("model", "sentence-transformers/all-MiniLM-L12-v2"),
    ("lang", "de"),
    ("structure_weight", 0.9),
    ("embedding_layer", 2),
    ("layers", "0-1"),
    ("heads", [(1, 1)]),
    *(("weights", one) for one in ("uniform", "idf", "norm")),
    ("cost", "euclidean"),
    *(("whitening", one) for one in ("none", "corpus")),
    ("words", "first-token"),
    ("attention", "raw"),
    *(("fusion", one) for one in ("sum", "structure-only")),
    ("sentence_weight", 0),
    ("drop_stop_words", True),
    ("prompt", "query: "),
    ("max_tokens", 8),
    ("dtype", "bfloat16"),
]


@pytest.mark.filterwarnings("ignore::wsmd_metric.WSMDWarning")
@pytest.mark.parametrize(
    ("name", "value"),
    [
        *CHANGES,
        pytest.param("weights", "swf", marks=pytest.mark.full),
        pytest.param("cost", "swd", marks=pytest.mark.full),
    ],
)
def test_each_signed_option_changes_score_and_signature(small, default, paws, name, value):
    changed, pairs = small.replace(**{name: value}), (paws[0][:4], paws[1][:4])
    assert changed.signature != small.signature
    assert abs(changed.distances(*pairs) - small.distances(*pairs)).max() > 1e-5


def test_every_signed_option_is_tried():
    signed = {option.name for option in fields(Settings) if option.metadata["signed"]}
    assert signed - {name for name, _ in CHANGES} == {
        "entailment_model",
        "keep_reasoning",
        "parser",
        "region",
        "whitening_offset",
    }  # in test_strict.py, test_degenerate.py and test_paper.py


def test_the_signature_holds_nothing_that_cannot_change_a_score(small):
    runtime = {"batch_size": 2, "threads": 1, "solver": "pot", "progress": False, "device": "cpu"}
    assert (
        small.replace(**runtime, heads=small.heads[::-1], embedding_layer=6).signature
        == small.signature
    )
    plain = small.replace(structure_weight=0)
    assert small.replace(layers=[0]).replace(structure_weight=0).signature == plain.signature


def test_fit_without_an_effect_says_so(small):
    with pytest.warns(WSMDWarning, match="no effect"):
        small.fit([A])
