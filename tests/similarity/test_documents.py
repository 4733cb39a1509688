"""Texts of many sentences, and precision and recall."""

import pickle
import warnings

import numpy as np
import pytest

from tests.support import PARAGRAPHS
from wsmd_metric import WSMD, LongTextError, WSMDWarning, compare

join = " ".join
INVENTED = "A parrot escaped from the zoo on Sunday."
SWAPS = [
    ("The firm sued the bank.", "The bank was sued by the firm.", "The bank sued the firm."),
    ("Nora taught Felix.", "Felix was taught by Nora.", "Felix taught Nora."),
    (
        "The dog chased the postman.",
        "The postman was chased by the dog.",
        "The postman chased the dog.",
    ),
]
CASES = list(zip(PARAGRAPHS, SWAPS, strict=True))


def against(scorer, reference, *predictions):
    return scorer.score(predictions, [reference] * len(predictions))


@pytest.mark.parametrize(("paragraph", "swap"), CASES)
def test_reordering_beats_an_invention_and_a_swap(default, paragraph, swap):
    whole = [*paragraph, swap[0]]
    others = whole[::-1], [*whole, INVENTED], [*paragraph, swap[2]]
    reordered, invented, swapped = against(default, join(whole), *map(join, others)).similarities
    assert reordered > 0.99 and max(invented, swapped) < reordered - 0.02


@pytest.mark.parametrize("paragraph", PARAGRAPHS)
def test_omission_lowers_recall_and_invention_precision(default, paragraph):
    scores = against(default, join(paragraph), join(paragraph[:-1]), join([*paragraph, INVENTED]))
    assert scores.recalls[0] < scores.precisions[0] - 0.1
    assert scores.precisions[1] < scores.recalls[1] - 0.1
    turned = default.score([join(paragraph)], [join(paragraph[:-1])])
    assert turned.precisions[0] == pytest.approx(scores.recalls[0], abs=1e-5)
    assert turned.similarities[0] == pytest.approx(scores.similarities[0], abs=1e-5)


@pytest.mark.parametrize("swap", SWAPS)
def test_the_swap_stays_below_the_passive_among_eight_equal_sentences(default, swap):
    texts = [join([*PARAGRAPHS[0], one, *PARAGRAPHS[1]]) for one in swap]
    passive, swapped = against(default, *texts).similarities
    assert swapped < passive < 1


@pytest.mark.parametrize("swap", SWAPS)
def test_joining_sentences_is_no_role_swap(default, swap):
    rest = "the judge fined the lawyer."
    apart, joined = f"{swap[0]} {rest.capitalize()}", f"{swap[0][:-1]}, and {rest}"
    swapped = apart.replace(swap[0], swap[2])
    assert np.diff(against(default, apart, swapped, joined).similarities) > 0.03
    assert np.diff(against(default, joined, swapped, apart).similarities) > 0.02


@pytest.mark.filterwarnings("error::wsmd_metric.WSMDWarning")
@pytest.mark.parametrize("punctuated", [True, False])
def test_the_end_of_2000_tokens_counts(default, paws, punctuated):
    start = join(paws[0][:100]) if punctuated else join(paws[0][:100]).replace(".", "")
    assert len(start.split()) > 1800
    ends = [f"{start} The jury found him {verdict}" for verdict in ("guilty.", "innocent.")]
    assert 0.9 < default.similarities(ends[:1], ends[1:])[0] < 0.9999


@pytest.mark.full
def test_a_word_longer_than_the_model_reads_is_scored_whole():
    scorer, long = WSMD(model="FacebookAI/roberta-base", layers=[0]), "qx7" * 400
    assert join(scorer.encode([long])[0].sentence.words).replace(" ", "") == long


def test_max_tokens_still_cuts_a_text(small):
    short, texts = small.replace(max_tokens=12), [join([*PARAGRAPHS[0], one]) for one in SWAPS[0]]
    with pytest.warns(WSMDWarning, match="12 tokens"):
        assert short.similarities(texts[:1], texts[2:]).tolist() == [1]
    with pytest.raises(LongTextError):
        short.replace(long_texts="error").similarities(texts[:1], texts[2:])


def test_each_measure_takes_its_own_best_reference(default):
    paragraph = PARAGRAPHS[0]
    prediction, references = join(paragraph[:3]), ["", paragraph[0], join(paragraph), INVENTED]
    scores = default.score([prediction], [references])
    alone = against(default, prediction, *references[1:])
    assert scores.closest.tolist() == [2]
    assert scores.precisions[0] == pytest.approx(alone.recalls[1], abs=1e-5)
    assert scores.recalls[0] == pytest.approx(alone.precisions[0], abs=1e-5)
    assert alone.precisions[0] > alone.precisions[1] + 0.1


def test_scores_show_the_measures_that_their_preset_has(small, fitted):
    scores = small.score(["A dog ran."], ["A dog ran home."])
    assert (scores.probabilities, scores.signature) == (None, small.signature)
    assert pickle.loads(pickle.dumps(scores)).recalls == scores.recalls
    assert "precisions=array([" in repr(scores) and "recalls=array([" in repr(scores)
    assert fitted("paper-smd").score(["A dog."], ["A cat."]).recalls is None


def test_compare_tells_a_terse_system_from_a_wordy_one(default):
    systems = {
        "terse": [join(one[:2]) for one in PARAGRAPHS],
        "wordy": [join([*one, INVENTED]) for one in PARAGRAPHS],
    }
    references = list(map(join, PARAGRAPHS))
    for measure, sign in (("precision", 1), ("recall", -1)):
        result = compare(systems, references, scorer=default, measure=measure, resamples=100)
        assert sign * result.differences[0].mean.value > 0.05
    assert "Mean recall" in str(result) and "precision" in str(result)
    with pytest.raises(ValueError, match="no recall"):
        compare(systems, references, scorer=default.replace(fusion="sum"), measure="recall")


def test_search_among_documents_is_exact(small):
    corpus = small.encode(
        [join(one[a:b]) for one in PARAGRAPHS for a in range(4) for b in range(a + 1, 5)]
    )
    queries = small.encode([join(PARAGRAPHS[0][::-1][:3]), PARAGRAPHS[1][0], INVENTED])
    matrix = small.similarity_matrix(queries, corpus)
    for row, hits in zip(matrix, small.search(queries, corpus, top_k=4), strict=True):
        assert [hit.row for hit in hits] == np.argsort(-row, kind="stable")[:4].tolist()


def test_an_explanation_finds_the_sentence_at_fault(default):
    first, second = (join([*PARAGRAPHS[0], one, *PARAGRAPHS[1]]) for one in SWAPS[0][::2])
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        found = default.explain(first, second)
    assert found.similarity == pytest.approx(default.similarities([first], [second])[0], abs=1e-6)
    worst = np.argsort(-found.first.structure_shares)[:3]
    assert {found.first.words[at] for at in worst} == {"firm", "sued", "bank"}
