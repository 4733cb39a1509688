import json
import pickle
import subprocess
import sys
from unittest import mock

import datasets
import evaluate
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import wsmd_metric
from tests.support import ROOT, SMALL
from wsmd_metric.models import loading

A, B, C = "The dog chased the postman.", "The postman chased the dog.", "A dog chased the postman."


def load(*preset, **options):
    return evaluate.load(wsmd_metric.METRIC_PATH, *preset, **{"model": SMALL} | options)


@pytest.fixture
def metric(small):
    return load()


def test_loads_by_name_once_registered(small, paws, monkeypatch):
    monkeypatch.setattr(evaluate.config, "HF_EVALUATE_OFFLINE", True)
    assert wsmd_metric.register() == wsmd_metric.register()
    first, second, labels = (column[:30] for column in paws)
    result = evaluate.load("wsmd", model=SMALL).compute(
        predictions=first, references=second, labels=labels
    )
    assert json.loads(json.dumps(result)) == result
    assert result["distances"] == small.distances(first, second).tolist()
    assert result["wsmd"] == pytest.approx(np.mean(result["distances"]))
    assert result["roc_auc"] == roc_auc_score(labels, result["similarities"])
    assert result["signature"] == small.signature and "average_precision" in result


def test_the_spaces_script_is_the_same_metric(small):
    metric = evaluate.load(str(ROOT / "hub_card" / "wsmd.py"), model=SMALL)
    assert metric.compute(predictions=[A], references=[B])["wsmd"] == small.distances([A], [B])[0]


def test_graded_labels(metric):
    result = metric.compute(predictions=[A] * 3, references=[A, C, "Rain."], labels=[5, 4.5, 0])
    assert (
        result["spearman"] == pytest.approx(1) and "pearson" in result and "roc_auc" not in result
    )


def test_add_and_add_batch(metric):
    expected = metric.compute(predictions=[A, A, B], references=[B, [B, C], B], labels=[0, 1, 1])
    metric.add(prediction=A, reference=B, label=0)
    with pytest.raises(ValueError, match="all rows or for none"):
        metric.add(prediction=A, reference=B)
    metric.add_batch(predictions=pd.Series([A], index=[5]), references=[[B, C]], labels=[1])
    assert metric.compute(predictions=[B], references=[B], labels=[1]) == expected


def test_the_closest_reference_counts(metric, small):
    result = metric.compute(predictions=[A, A, A], references=[B, [B, C], ("Rain.", A)])
    np.testing.assert_allclose(result["distances"], small.distances([A] * 3, [B, C, A]), atol=1e-5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"predictions": A, "references": [B]}, "predictions must be a list"),
        ({"predictions": [A], "references": [A, B]}, "predictions has 1, references has 2"),
        ({"predictions": [A, None], "references": [A, B]}, "predictions, row 1"),
        ({"predictions": [A, A], "references": [A, [B, np.nan]]}, "references, row 1"),
        ({"predictions": [A, A], "references": [A, []]}, "references, row 1, is an empty list"),
        ({"predictions": [A]}, "references must be a list"),
        ({"predictions": [], "references": []}, "nothing to score"),
        ({}, "nothing to score"),
        ({"predictions": [A, A], "references": [A, B], "labels": [1, 1]}, "one class"),
        ({"predictions": [A], "references": [B], "lamda": 1}, "Unknown option"),
        (
            {
                "predictions": ["a " * 600],
                "references": [B],
                "long_texts": "error",
                "max_tokens": 512,
            },
            "512 tokens",
        ),
    ],
)
def test_works_after_an_error(metric, arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        metric.compute(**arguments)
    assert metric.compute(predictions=[A], references=[A])["distances"] == [0]


def test_a_failed_compute_keeps_the_added_rows(metric):
    metric.add_batch(predictions=[A, A], references=[B, C])
    for mistake in (
        {"layers": [99]},
        {"labels": [1, 1]},
        {"max_tokens": 4, "long_texts": "error"},
    ):
        with pytest.raises(ValueError):
            metric.compute(**mistake)
    assert metric.compute(labels=[0, 1])["roc_auc"] == 1


def test_an_unknown_option_is_refused_at_load():
    with pytest.raises(ValueError, match="Unknown option 'lamda'"):
        load(lamda=0.3)


@pytest.mark.filterwarnings("ignore:Corpus statistics")
def test_nothing_is_stale_between_calls(small, paws):
    metric, rows = load("paper-wrd"), {"predictions": paws[0][:5], "references": paws[1][:5]}
    expected = metric.compute(**rows)
    other = metric.compute(predictions=paws[0][:9], references=paws[1][:9])
    assert other["signature"] != expected["signature"]
    assert metric.compute(**rows, structure_weight=0)["distances"] != expected["distances"]
    assert metric.compute(**rows, preset="default")["signature"] == small.signature
    assert metric.compute(**rows) == expected


def test_the_model_loads_once():
    metric = evaluate.load(wsmd_metric.METRIC_PATH)
    with mock.patch.object(loading, "_load", side_effect=loading._load) as loads:
        for weight in (0.5, 0.2, 0.5):
            metric.compute(
                predictions=[A],
                references=[B],
                model=SMALL,
                revision="main",
                structure_weight=weight,
            )
    assert loads.call_count == 1


def test_combine(metric, tmp_path):
    (tmp_path / "counted.py").write_text(
        "import datasets\nimport evaluate\n"
        "class Counted(evaluate.Metric):\n"
        "    def _info(self):\n"
        "        names = dict.fromkeys(['predictions', 'references'], datasets.Value('string'))\n"
        "        return evaluate.MetricInfo('', '', datasets.Features(names))\n"
        "    def _compute(self, predictions, references):\n"
        "        return {'rows': len(predictions)}\n"
    )
    both = evaluate.combine([metric, evaluate.load(str(tmp_path / "counted.py"))])
    expected = both.compute(predictions=[A, A], references=[B, C])
    both.add(A, B)
    both.add_batch([A], [C])
    assert both.compute() == expected and expected["rows"] == len(expected["distances"]) == 2


def test_survives_pickling(metric):
    expected = metric.compute(predictions=[A], references=[B])
    assert pickle.loads(pickle.dumps(metric)).compute(predictions=[A], references=[B]) == expected


@pytest.mark.full
def test_several_processes(metric, tmp_path):
    shared = {"num_process": 2, "experiment_id": "two", "cache_dir": str(tmp_path)}
    program = (
        "import evaluate, wsmd_metric\n"
        f"metric = evaluate.load(wsmd_metric.METRIC_PATH, process_id=1, **{shared})\n"
        f"assert metric.compute(predictions=[{A!r}], references=[[{C!r}, 'x']], labels=[1]) is None"
    )
    with subprocess.Popen([sys.executable, "-c", program]) as other:
        result = load(process_id=0, **shared).compute(predictions=[A], references=[B], labels=[0])
    assert other.returncode == 0
    assert result == metric.compute(predictions=[A, A], references=[B, [C, "x"]], labels=[0, 1])


def test_an_evaluators_bootstrap_gets_numbers_only(metric):
    class Echo:
        task = "text2text-generation"

        def __call__(self, texts, **_):
            return [{"generated_text": text} for text in texts]

    class Evaluator(evaluate.Text2TextGenerationEvaluator):
        def prepare_pipeline(self, model_or_pipeline, **_):
            # evaluate's own looks for a TensorFlow class that transformers 5 lacks.
            return model_or_pipeline

    data = datasets.Dataset.from_dict({"text": [A, A, A, C], "label": [A, B, C, B]})
    result = Evaluator().compute(
        Echo(), data, metric=metric, strategy="bootstrap", n_resamples=8, random_state=0
    )
    low, high = result["wsmd_similarity"]["confidence_interval"]
    assert 0.5 < low < high <= 1
