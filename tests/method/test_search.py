from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import SMALL
from wsmd_metric import WSMD
from wsmd_metric.similarity.method import DefaultMethod

pytestmark = pytest.mark.filterwarnings("ignore::wsmd_metric.WSMDWarning")
words = st.sampled_from(
    ["dog", "cat", "the", "not", "chased", "fed", "Paris", "12", "7", ".", "😀"]
)
texts = st.lists(words, max_size=8).map(" ".join)


def assert_equals_brute_force(scorer, queries, corpus, top_k):
    matrix = scorer.similarity_matrix(queries, corpus)
    for row, hits in zip(matrix, scorer.search(queries, corpus, top_k=top_k), strict=True):
        expected = np.argsort(-row, kind="stable")[:top_k]
        assert [hit.row for hit in hits] == expected.tolist()
        assert [hit.similarity for hit in hits] == row[expected].tolist()


@pytest.mark.parametrize(
    ("preset", "options"),
    [
        ("default", {}),
        ("default", {"cost": "euclidean"}),
        pytest.param("default", {"cost": "swd"}, marks=pytest.mark.full),
        ("paper-wmd", {}),
        ("paper-wrd", {}),
        ("paper-smd", {}),
    ],
)
def test_real_sentences(fitted, paws, preset, options):
    scorer = fitted(preset, **options)
    assert_equals_brute_force(scorer, scorer.encode(paws[0][:3]), scorer.encode(paws[1][:80]), 7)


@settings(max_examples=25)
@given(
    texts,
    st.lists(texts, max_size=14),
    st.integers(1, 16),
    st.sampled_from(["default", "paper-wmd"]),
)
def test_any_corpus_with_repeats_and_empty_texts(fitted, query, corpus, top_k, preset):
    scorer = fitted(preset)
    assert_equals_brute_force(scorer, scorer.encode([query]), scorer.encode(corpus), top_k)


def test_most_candidates_are_never_solved(small, paws):
    query, corpus = small.encode(paws[0][:1]), small.encode(paws[1])
    with mock.patch.object(
        DefaultMethod, "compare", autospec=True, side_effect=DefaultMethod.compare
    ) as solve:
        [[hit]] = small.search(query, corpus, top_k=1)
    assert hit.row == 0 and 0 < sum(len(call.args[1]) for call in solve.call_args_list) < 20


def test_a_saved_corpus_is_whole_and_bound_to_its_signature(small, paws, tmp_path):
    path, corpus = (
        tmp_path / "corpus.safetensors",
        small.encode([*paws[1][:20], "", "Naïve. Yes 😀"]),
    )
    corpus.save(path)
    loaded, queries = small.load_corpus(path), small.encode(paws[0][:2])
    assert [item.text for item in loaded] == [item.text for item in corpus]
    assert small.search(queries, loaded) == small.search(queries, corpus)
    other = small.replace(structure_weight=0.2)
    for attempt in (lambda: other.load_corpus(path), lambda: other.search(paws[0][:1], corpus)):
        with pytest.raises(ValueError, match="another signature.*structure_weight"):
            attempt()
    whole = path.read_bytes()
    for damaged in (
        whole[:-9],
        whole[:100_000] + bytes(64) + whole[100_064:],
        whole.replace(b'"F32"', b'"I32"', 1),
        whole.replace(b'"vectors":{', b'"vectorz":{', 1),
    ):
        path.write_bytes(damaged)
        with pytest.raises(ValueError, match="damaged"):
            small.load_corpus(path)


def test_encoding_needs_fixed_statistics(small):
    with pytest.raises(ValueError, match="call fit"):
        WSMD("paper-wmd", model=SMALL).encode(["a dog"])
