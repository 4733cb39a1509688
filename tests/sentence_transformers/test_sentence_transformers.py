import inspect

import datasets
import numpy as np
import pytest
import sentence_transformers
import torch
from packaging.version import Version
from scipy.stats import spearmanr
from sentence_transformers import SentenceTransformer, util
from sentence_transformers.cross_encoder import evaluation as cross
from sklearn.metrics import average_precision_score

from tests.support import read_csv, small_sentence_transformer
from wsmd_metric import WSMD
from wsmd_metric.sentence_transformers import (
    WSMDBinaryClassificationEvaluator,
    WSMDEmbeddingSimilarityEvaluator,
    WSMDModel,
    WSMDTripletEvaluator,
)
from wsmd_metric.sentence_transformers.pair_evaluator import stock

USES_MODEL_SIMILARITY = Version(sentence_transformers.__version__) >= Version("6.1")
CASTS = [
    ("dog", "chased", "postman"),
    ("firm", "sued", "bank"),
    ("nurse", "called", "doctor"),
    ("cat", "bit", "boy"),
]
QUERIES = [f"The {a} {verb} the {b}." for a, verb, b in CASTS]
SAME = [f"A {a} {verb} the {b} today." for a, verb, b in CASTS]
SWAPPED = [f"The {b} {verb} the {a}." for a, verb, b in CASTS]
SAMPLES = [
    {"query": q, "positive": [p], "negative": [n]}
    for q, p, n in zip(QUERIES, SAME, SWAPPED, strict=True)
]


@pytest.fixture(scope="module")
def plain():
    return small_sentence_transformer(device="cpu")


@pytest.fixture(scope="module")
def model(plain):
    return WSMDModel(plain)


@pytest.fixture(scope="module")
def pairs(paws):
    return [column[:40] for column in paws]


def cosines(plain, first, second):
    return plain.similarity_pairwise(plain.encode(first), plain.encode(second)).numpy()


def reciprocal_rank(scorer):
    return np.where(scorer(QUERIES, SAME) > scorer(QUERIES, SWAPPED), 1, 0.5).mean()


def test_reranking(model, plain, small):
    arguments = {} if USES_MODEL_SIMILARITY else {"similarity_fct": model.similarity}
    found = stock.RerankingEvaluator(SAMPLES, **arguments)(model)["mrr@10"]
    assert (
        found
        == reciprocal_rank(small.similarities)
        > stock.RerankingEvaluator(SAMPLES)(plain)["mrr@10"]
    )


def test_information_retrieval(model, plain, small):
    def run(one):
        names = [str(at) for at in range(8)]
        queries, corpus = (
            dict(zip(names, QUERIES, strict=False)),
            dict(zip(names, SAME + SWAPPED, strict=True)),
        )
        return stock.InformationRetrievalEvaluator(queries, corpus, {at: {at} for at in queries})(
            one
        )

    expected = np.mean(small.similarity_matrix(QUERIES, SAME + SWAPPED).argmax(axis=1) == range(4))
    assert run(model)["wsmd_accuracy@1"] == expected > run(plain)["cosine_accuracy@1"]


def test_paraphrase_mining(model, plain, small):
    texts = QUERIES + SAME + SWAPPED
    rows, columns = np.triu_indices(len(texts), 1)
    direct = small.similarity_matrix(texts, texts)[rows, columns]
    assert util.paraphrase_mining(model, texts, score_function=model.similarity)[0][
        0
    ] == pytest.approx(direct.max())
    evaluator = stock.ParaphraseMiningEvaluator(
        {str(at): text for at, text in enumerate(texts)},
        [(str(at), str(at + 4)) for at in range(4)],
    )
    if not USES_MODEL_SIMILARITY:
        with pytest.raises(TypeError, match="gives no vectors"):
            evaluator(model)
        return
    expected = average_precision_score((columns == rows + 4) & (rows < 4), direct)
    assert evaluator(model)["average_precision"] == pytest.approx(expected)
    assert evaluator(plain)["average_precision"] < expected - 0.1


def test_cross_encoder_evaluators(model, plain, small, pairs):
    first, second, labels = pairs
    both = [list(pair) for pair in zip(first, second, strict=True)]
    direct, cosine = small.similarities(first, second), cosines(plain, first, second)
    found = cross.CrossEncoderClassificationEvaluator(both, labels)(model)["average_precision"]
    assert found == pytest.approx(average_precision_score(labels, direct))
    assert found > average_precision_score(labels, cosine)
    found = cross.CrossEncoderCorrelationEvaluator(both, labels)(model)["spearman"]
    assert found == pytest.approx(spearmanr(labels, direct).statistic)
    assert found > spearmanr(labels, cosine).statistic
    found = cross.CrossEncoderRerankingEvaluator(SAMPLES)(model)["mrr@10"]
    assert (
        found
        == reciprocal_rank(small.similarities)
        > reciprocal_rank(lambda *texts: cosines(plain, *texts))
    )


@pytest.mark.parametrize(
    "ours",
    [WSMDBinaryClassificationEvaluator, WSMDEmbeddingSimilarityEvaluator, WSMDTripletEvaluator],
)
def test_our_evaluators_mirror_the_stock_ones(ours, model, plain, small, pairs, tmp_path):
    theirs = getattr(stock, ours.__name__.removeprefix("WSMD"))
    assert list(inspect.signature(ours).parameters)[:-1] == list(
        inspect.signature(theirs).parameters
    )
    columns, direct = pairs, small.similarities(*pairs[:2])
    if ours is WSMDTripletEvaluator:
        columns, expected = (QUERIES, SAME, SWAPPED), 2 * reciprocal_rank(small.similarities) - 1
    elif ours is WSMDBinaryClassificationEvaluator:
        expected = average_precision_score(pairs[2], direct)
    else:
        expected = spearmanr(pairs[2], direct).statistic
    mine, other = ours(*columns, name="dev"), theirs(*columns, name="dev")
    for name in "ab":
        (tmp_path / name).mkdir()
    found, cosine = mine(plain, str(tmp_path / "a"), 1, 5), other(plain, str(tmp_path / "b"), 1, 5)
    assert (
        found[mine.primary_metric] == pytest.approx(expected)
        and expected > cosine[other.primary_metric]
    )
    assert mine.primary_metric == other.primary_metric.replace("cosine", "wsmd")
    assert found.keys() == {name.replace("cosine", "wsmd") for name in cosine}
    [row], [stock_row] = (read_csv(tmp_path / name / other.csv_file) for name in "ab")
    assert list(row) == [name.replace("cosine", "wsmd") for name in stock_row]
    assert mine(model) == found
    both = ours(*columns, name="dev", similarity_fn_names=["wsmd", "cosine"])(plain)
    assert both[other.primary_metric] == pytest.approx(cosine[other.primary_metric], abs=1e-5)
    with pytest.raises(TypeError, match=ours.__name__):
        other(model)


def test_nothing_else_can_ignore_wsmd(model):
    with pytest.raises(TypeError, match="ignore WSMD"):
        stock.TranslationEvaluator(QUERIES, SAME)(model)
    with pytest.raises(TypeError, match="ignore WSMD"):
        stock.RerankingEvaluator(SAMPLES, similarity_fct=util.cos_sim)(model)
    with pytest.raises(ValueError, match="truncate_dim"):
        model.encode(QUERIES, truncate_dim=64)


def test_the_model_interface(model, small):
    direct = small.similarity_matrix(QUERIES[:1], SAME + SWAPPED)
    corpus = model.encode_document(SAME + SWAPPED)
    np.testing.assert_allclose(
        model.similarity(model.encode_query(QUERIES[0]), corpus), direct, atol=1e-5
    )
    assert model.similarity_pairwise(QUERIES, QUERIES).tolist() == [1] * 4
    assert model.predict((QUERIES[0], SAME[0])) == pytest.approx(direct[0, 0], abs=1e-5)
    for documents in (corpus, SAME + SWAPPED):
        ranked = model.rank(QUERIES[0], documents, top_k=2, return_documents=True)
        assert [(hit["corpus_id"], hit["text"]) for hit in ranked] == [
            (0, SAME[0]),
            (4, SWAPPED[0]),
        ]


def test_prompts_are_shared_and_are_not_words(small, tmp_path):
    plain = small_sentence_transformer(
        device="cpu", prompts={"query": "query: ", "document": "passage: "}
    )
    before, model = plain.encode(QUERIES), WSMDModel(plain, structure_weight=0.7)
    query, document = model.encode_query(QUERIES[0]), model.encode_document(QUERIES[0])
    assert query.sentence.words == ["The", "dog", "chased", "the", "postman", "."]
    expected = small.encode(QUERIES[:1], prompt="query: ")[0].sentence.vectors
    np.testing.assert_allclose(query.sentence.vectors, expected, atol=1e-5)
    assert 0.5 < model.similarity(query, document).item() < 1

    model.save(tmp_path)
    loaded = WSMDModel.load(tmp_path)
    assert loaded.signature == model.signature
    assert WSMD.load(tmp_path).signature == model.scorer.signature
    assert loaded.prompts["query"] == "query: "
    np.testing.assert_allclose(plain.encode(QUERIES), before)
    np.testing.assert_allclose(
        SentenceTransformer(str(tmp_path)).encode(QUERIES), before, atol=1e-6
    )


@pytest.mark.full
def test_training_picks_its_best_checkpoint_by_wsmd(paws, pairs, tmp_path):
    from sentence_transformers import (
        SentenceTransformerTrainer,
        SentenceTransformerTrainingArguments,
        losses,
    )

    torch.manual_seed(0)
    plain = small_sentence_transformer(device="cpu")
    model = WSMDModel(plain)
    old = model.encode(QUERIES)
    evaluator = WSMDEmbeddingSimilarityEvaluator(*pairs, name="paws")
    training = {
        "a": paws[0][100:124],
        "b": paws[1][100:124],
        "score": list(map(float, paws[2][100:124])),
    }
    trainer = SentenceTransformerTrainer(
        model=plain,
        args=SentenceTransformerTrainingArguments(
            str(tmp_path),
            max_steps=3,
            learning_rate=5e-4,
            eval_strategy="steps",
            eval_steps=1,
            save_steps=1,
            save_only_model=True,
            load_best_model_at_end=True,
            metric_for_best_model="eval_paws_pearson_wsmd",
            report_to=[],
            use_cpu=True,
        ),
        train_dataset=datasets.Dataset.from_dict(training),
        loss=losses.CosineSimilarityLoss(plain),
        evaluator=stock.SequentialEvaluator([evaluator]),
    )
    trainer.train()
    name = "eval_paws_pearson_wsmd"
    logged = {entry["step"]: entry[name] for entry in trainer.state.log_history if name in entry}
    assert len(set(logged.values())) == 3
    best = max(logged, key=logged.get)
    assert trainer.state.best_model_checkpoint.endswith(f"checkpoint-{best}")
    for one in (model, WSMDModel(trainer.state.best_model_checkpoint, heads=model.scorer.heads)):
        assert evaluator(one)["paws_pearson_wsmd"] == pytest.approx(logged[best], abs=1e-4)
    with pytest.raises(ValueError, match="another signature"):
        model.similarity(QUERIES, old)
