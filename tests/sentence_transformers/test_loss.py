import json
import pickle
from unittest import mock

import numpy as np
import pytest
import torch
from datasets import Dataset
from sentence_transformers import (
    SentenceTransformer,
    SentenceTransformerTrainer,
    SentenceTransformerTrainingArguments,
)

from tests.support import PARAGRAPHS, small_sentence_transformer
from wsmd_metric import WSMDWarning
from wsmd_metric.sentence_transformers import WSMDLoss, WSMDModel
from wsmd_metric.similarity import structure

ANCHORS = ["The dog chased the postman.", "Ada paid Tom.", "A fox bit the hen.", "Rain hit Graz."]
SAME = [
    "The postman was chased by the dog.",
    "Tom was paid by Ada.",
    "The hen was bitten by a fox.",
    "Graz was hit by rain.",
]
OTHER = ["The postman chased the dog.", "Tom paid Ada.", "A hen bit the fox.", "Graz hit rain."]
PAIRS = {"a": ANCHORS * 2, "b": SAME + OTHER, "label": [1] * 4 + [0] * 4}
TRIPLETS = {"anchor": ANCHORS, "positive": SAME, "negative": OTHER}


@pytest.fixture
def model():
    return small_sentence_transformer()


def trainer_for(model, folder, columns=PAIRS, loss=None, **more):
    settings = {"max_steps": 2, "save_strategy": "no", "logging_steps": 1, "learning_rate": 1e-4}
    arguments = SentenceTransformerTrainingArguments(
        str(folder), report_to="none", disable_tqdm=True, use_cpu=True, **settings | more
    )
    return SentenceTransformerTrainer(
        model, arguments, Dataset.from_dict(columns), loss=loss or WSMDLoss(model)
    )


def losses(trainer, **more):
    trainer.train(**more)
    return [entry["loss"] for entry in trainer.state.log_history if "loss" in entry]


def ranking_loss(similarities, labels):
    gaps = 60 * (similarities[:, None] - similarities)
    return np.log1p(np.exp(gaps[np.less.outer(labels, labels)])).mean()


@pytest.mark.parametrize("options", [{}, {"structure_weight": 0}])
def test_its_similarities_are_the_scorers(model, paws, options):
    first = [*paws[0][:12], " ".join(PARAGRAPHS[0]), "Yes", "Same."]
    second = [*paws[1][:12], " ".join(PARAGRAPHS[0][:0:-1]), "No", "Same."]
    expected = WSMDModel(model, **options).scorer.similarities(first, second)
    found = WSMDLoss(model.train(), **options).similarities(first, second)
    np.testing.assert_allclose(found.detach(), expected, atol=1e-5)
    assert model.training and model.transformers_model.config._attn_implementation == "sdpa"


def test_gradients_match_finite_differences_with_the_plans_fixed(model):
    loss, solve, plans = WSMDLoss(model), structure.solve_plans, {}
    first, second = [*ANCHORS, " ".join(PARAGRAPHS[0])], [*OTHER, " ".join(PARAGRAPHS[1][:2])]

    def fixed(links, *more):
        key = tuple((link.pair, link.places) for link in links)
        return plans.setdefault(key, solve(links, *more))

    weights = dict(model.transformers_model.named_parameters())
    with mock.patch.object(structure, "solve_plans", fixed):
        loss.similarities(first, second).sum().backward()
        for name in (
            "attention.self.query.weight",
            "intermediate.dense.weight",
            "output.dense.bias",
        ):
            weight = weights[f"encoder.layer.2.{name}"]
            step, ends = 0.002 * weight.grad / weight.grad.norm(), []
            with torch.no_grad():
                for move in (step, -2 * step):
                    weight += move
                    ends.append(loss.similarities(first, second).double().sum())
                weight += step
            slope = float(ends[0] - ends[1]) / 0.004
            assert slope == pytest.approx(float(weight.grad.norm()), rel=0.02)


@pytest.mark.parametrize(
    "pairs",
    [
        [("Same text.", "Same text."), ("Hi", "Yo")],
        [("Yes", "No"), ("Yes", "Yes, it is.")],
        [("A", " ".join(PARAGRAPHS[0])), (ANCHORS[0], OTHER[0]), ("no no no", "no no")],
    ],
)
def test_gradients_are_finite(model, pairs):
    WSMDLoss(model).similarities(*zip(*pairs, strict=True)).sum().backward()
    gradients = torch.cat(
        [one.grad.flatten() for one in model.parameters() if one.grad is not None]
    )
    assert gradients.isfinite().all() and gradients.any()


def test_a_batch_of_equal_or_empty_texts_trains_nothing_and_warns(model, tmp_path):
    columns = {"a": ["Same.", ""], "b": ["Same.", "Other."], "label": [1, 0]}
    with pytest.warns(WSMDWarning, match="training data.*empty"):
        assert losses(trainer_for(model, tmp_path, columns)) == pytest.approx([0, 0], abs=1e-6)


@pytest.mark.parametrize("labels", [PAIRS["label"], [0.9, 0.8, 1.0, 0.7, 0.3, 0.1, 0.2, 0.0]])
def test_pairs_train_on_the_scorers_ranking(model, tmp_path, labels):
    before = WSMDModel(model).scorer.similarities(PAIRS["a"], PAIRS["b"])
    found = losses(trainer_for(model, tmp_path, PAIRS | {"label": labels}, max_steps=4))
    assert found[0] == pytest.approx(ranking_loss(before, labels), abs=1e-3)
    assert found[-1] < found[0]


def test_triplets_widen_the_gap(model, tmp_path):
    def gaps():
        scorer = WSMDModel(model).scorer
        return scorer.similarities(ANCHORS, SAME) - scorer.similarities(ANCHORS, OTHER)

    before = gaps()
    found = losses(trainer_for(model, tmp_path, TRIPLETS))
    assert found[0] == pytest.approx(np.log1p(np.exp(-60 * before)).mean(), abs=1e-3)
    assert (gaps() > before).all()


def test_prompts_are_read_as_in_encode(model, tmp_path):
    ours = WSMDModel(model)
    encoded = ours.encode(PAIRS["a"], prompt="query: "), ours.encode(PAIRS["b"])
    expected = ranking_loss(np.asarray(ours.similarity_pairwise(*encoded)), PAIRS["label"])
    [found] = losses(trainer_for(model, tmp_path, prompts={"a": "query: "}, max_steps=1))
    assert found == pytest.approx(expected, abs=1e-3)


@pytest.mark.full
def test_accumulated_steps_equal_one_large_step(tmp_path):
    def norm(**batching):
        trainer = trainer_for(
            small_sentence_transformer(), tmp_path, TRIPLETS, max_steps=1, **batching
        )
        trainer.train()
        return trainer.state.log_history[0]["grad_norm"]

    halves = norm(per_device_train_batch_size=2, gradient_accumulation_steps=2)
    assert halves == pytest.approx(norm(per_device_train_batch_size=4), rel=1e-3)


@pytest.mark.full
def test_mixed_precision_is_followed(tmp_path):
    def run(bf16):
        model = small_sentence_transformer()
        return losses(trainer_for(model, tmp_path, loss=WSMDLoss(model, scale=20), bf16=bf16))

    exact, mixed = run(False), run(True)
    assert 1e-5 < abs(mixed[0] - exact[0]) < 0.2 and mixed[1] < mixed[0]


@pytest.mark.full
def test_a_resumed_run_ends_where_a_whole_one_does(model, tmp_path):
    run = {"max_steps": 3, "save_strategy": "steps", "save_steps": 2}
    heads = [(1, 0), (4, 2)]
    whole = losses(trainer_for(model, tmp_path, loss=WSMDLoss(model, heads=heads), **run))
    checkpoint = str(tmp_path / "checkpoint-2")
    again = SentenceTransformer(checkpoint)
    resumed = losses(trainer_for(again, tmp_path, **run), resume_from_checkpoint=checkpoint)
    assert resumed == pytest.approx(whole, abs=1e-5)
    scores = [WSMDModel(one).scorer.similarities(ANCHORS, OTHER) for one in (model, again)]
    np.testing.assert_allclose(*scores, atol=1e-5)


def test_the_saved_model_opens_plain_and_with_its_heads(model, tmp_path):
    loss = WSMDLoss(model, heads=[(1, 0), (4, 2)])
    trainer_for(model, tmp_path, loss=loss).train()
    model.save(folder := str(tmp_path / "final"))
    np.testing.assert_allclose(
        SentenceTransformer(folder).encode(SAME), model.encode(SAME), atol=1e-6
    )
    scorer = WSMDModel(folder).scorer
    assert scorer.heads == loss.heads == ((1, 0), (4, 2))
    expected = loss.similarities(ANCHORS, OTHER).detach()
    np.testing.assert_allclose(scorer.similarities(ANCHORS, OTHER), expected, atol=1e-5)

    config = json.loads((path := tmp_path / "final" / "config.json").read_text())
    config["wsmd_training"]["format_version"] = 2
    path.write_text(json.dumps(config))
    with pytest.raises(ValueError, match="Upgrade the package, or pass heads"):
        WSMDModel(SentenceTransformer(folder))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"preset": "strict"}, "entailment check of strict has no gradients"),
        ({"preset": "paper-wmd"}, "Corpus statistics"),
        ({"dtype": "bfloat16"}, "dtype would train a copy"),
        ({"scale": 0}, "scale must be above 0"),
    ],
)
def test_options_that_cannot_train_are_refused(model, options, message):
    with pytest.raises(ValueError, match=message):
        WSMDLoss(model, **options)


def test_set_ups_that_would_train_on_something_else_are_refused(model, tmp_path):
    with pytest.raises(TypeError, match="not WSMDModel"):
        WSMDLoss(WSMDModel(model))
    with pytest.raises(ValueError, match="2 text columns and no label"):
        trainer_for(model, tmp_path, {"a": ANCHORS, "b": SAME}).train()
    with pytest.raises(ValueError, match="token ids without their texts"):
        trainer_for(small_sentence_transformer(), tmp_path, loss=WSMDLoss(model)).train()


def test_the_collator_can_be_sent_to_a_spawned_worker(model, tmp_path):
    collator = pickle.loads(pickle.dumps(trainer_for(model, tmp_path).data_collator))
    batch = collator([{"a": "One text.", "b": "Another.", "label": 1}])
    assert bytes(batch["a_wsmd_texts"][0].tolist()).startswith(b"One text.")


def test_model_init_takes_the_loss_as_a_callable(model, tmp_path):
    expected = losses(trainer_for(model, tmp_path, max_steps=1))
    trainer = SentenceTransformerTrainer(
        args=trainer_for(model, tmp_path, max_steps=1).args,
        train_dataset=Dataset.from_dict(PAIRS),
        loss=lambda fresh: WSMDLoss(fresh),
        model_init=lambda: small_sentence_transformer(),
    )
    assert losses(trainer) == pytest.approx(expected, abs=1e-4)
