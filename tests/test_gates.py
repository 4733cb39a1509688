"""Keeping a checkpoint, and failing a build."""

import json
import logging

import datasets
import evaluate
import pytest
import transformers
from support import PARAGRAPHS, SMALL, read_csv, write_csv

import wsmd_metric
from wsmd_metric.testing import assert_similar

WHOLE, PART = " ".join(PARAGRAPHS[0][:2]), PARAGRAPHS[0][0]


def test_a_seq2seq_trainer_keeps_its_best_checkpoint(small, tmp_path):
    tokenizer = transformers.AutoTokenizer.from_pretrained("google-t5/t5-small")
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained("google-t5/t5-small")
    texts = PARAGRAPHS[0]

    def rows(targets):
        return datasets.Dataset.from_dict(
            dict(tokenizer([f"summarize: {one}" for one in texts], text_target=targets))
        )

    arguments = transformers.Seq2SeqTrainingArguments(
        tmp_path, num_train_epochs=3, learning_rate=5e-4, eval_strategy="epoch",
        save_strategy="epoch", save_only_model=True, load_best_model_at_end=True,
        metric_for_best_model="wsmd_similarity", predict_with_generate=True,
        generation_max_length=14, per_device_eval_batch_size=2, report_to=[], use_cpu=True,
    )  # fmt: skip
    trainer = transformers.Seq2SeqTrainer(
        model,
        arguments,
        transformers.DataCollatorForSeq2Seq(tokenizer, model),
        train_dataset=rows(["bananas"] * 4),  # so that training makes the model worse
        eval_dataset=rows(texts),
        compute_metrics=wsmd_metric.trainer_metrics(tokenizer, model=SMALL),
    )
    trainer.train()
    logged = [
        one["eval_wsmd_similarity"] for one in trainer.state.log_history if "eval_loss" in one
    ]
    final = trainer.evaluate()
    trainer.log_metrics("eval", final)
    assert final["eval_wsmd_similarity"] == pytest.approx(max(logged), abs=1e-4)
    assert max(logged) > min(logged) + 0.05


def test_numbers_only(small):
    rows = {"predictions": [PART], "references": [WHOLE]}
    full = wsmd_metric.score(**rows, model=SMALL)
    expected = {
        key: full[key] for key in ("wsmd", "wsmd_similarity", "wsmd_precision", "wsmd_recall")
    }
    at_load = evaluate.load(wsmd_metric.METRIC_PATH, model=SMALL, per_row=False)
    assert at_load.compute(**rows) == expected
    assert at_load.compute(**rows, per_row=True) == full


def test_assert_similar(small):
    assert_similar(PART, WHOLE, 0.95, "precision", model=SMALL)
    with pytest.raises(AssertionError, match=r"(?s)recall is 0\.\d+, below 0.95.*cracks"):
        assert_similar(PART, ["", WHOLE], at_least=0.95, measure="recall", model=SMALL)
    with pytest.raises(ValueError, match="from 0 to 1"):
        assert_similar(PART, WHOLE, at_least=80)


def test_fail_under(wsmd, tmp_path):
    pairs = write_csv(
        tmp_path / "a.csv", [["prediction", "reference"], [WHOLE, WHOLE], [PART, WHOLE]]
    )
    command = ["score", pairs, "-o", tmp_path / "b.csv", "--model", SMALL, "--fail-under", 0.9]
    assert wsmd(*command, "--measure", "precision").code == 0
    (tmp_path / "b.csv").unlink()
    run = wsmd(*command, "--measure", "recall", "--json")
    assert run.code == 3 and "line 3: 0." in run.err and "line 2" not in run.err
    assert len(read_csv(tmp_path / "b.csv")) == len(json.loads(run.out)["distances"]) == 2
    assert not list(tmp_path.glob("*.partial"))
    assert "no effect" in wsmd("score", pairs, "--measure", "recall").err


def test_a_registered_metric_loads_without_a_notice(monkeypatch, caplog):
    monkeypatch.setattr(evaluate.config, "HF_EVALUATE_OFFLINE", True)
    wsmd_metric.register()
    logger = logging.getLogger("evaluate.loading")
    monkeypatch.setattr(logger, "handlers", [caplog.handler])
    evaluate.load("wsmd")
    assert not caplog.text
    monkeypatch.setattr(logger, "filters", [])
    evaluate.load("wsmd")
    assert "latest cached version" in caplog.text
