import json
from unittest import mock

import evaluate
import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from tests.support import SMALL
from wsmd_metric import METRIC_PATH, WSMD, calibrate, tune
from wsmd_metric.analysis.agreement import ranking_quality
from wsmd_metric.encoding.whitening import REFERENCE_TEXTS
from wsmd_metric.models.encoder import Encoder
from wsmd_metric.models.loading import open_encoder
from wsmd_metric.sample import PAWS_SAMPLE


def test_ranking_quality_equals_the_libraries():
    random = np.random.default_rng(0)
    scores, grades = random.integers(0, 9, 99) / 3, random.integers(0, 5, 99)
    assert ranking_quality(scores, grades) == pytest.approx(spearmanr(scores, grades).statistic)
    assert ranking_quality(scores, grades % 2) == pytest.approx(roc_auc_score(grades % 2, scores))


def test_chooses_the_best_heads_in_one_pass(small, paws):
    with mock.patch.object(Encoder, "encode", autospec=True, side_effect=Encoder.encode) as encode:
        result = tune(*paws, scorer=small, top=4)
    encoded = sum(len(call.args[1]) for call in encode.call_args_list)
    assert encoded <= len({*paws[0], *paws[1]}) + len(REFERENCE_TEXTS)
    assert result.by_head.shape == (6, 12)
    assert (
        min(result.by_head[head] for head in result.heads) == np.sort(result.by_head, axis=None)[-4]
    )
    assert result.choosing_pairs + result.held_out_pairs == 200
    chosen = result.held_out["chosen"]
    assert 0.7 < chosen.low < chosen.value < chosen.high <= 1


def test_the_report_is_on_pairs_that_did_not_choose(small, paws):
    """With labels that mean nothing, the best heads look good only where they were chosen."""
    figures = []
    for seed in range(4):
        labels = np.random.default_rng(seed).permutation(paws[2][:60])
        result = tune(paws[0][:60], paws[1][:60], labels, scorer=small, top=1, seed=seed)
        figures.append(result.by_head[result.heads[0]] - result.held_out["chosen"].value)
    assert np.mean(figures) > 0.05


@pytest.mark.parametrize("select", ["layer", "range"])
def test_whole_layers(small, paws, select):
    result = tune(*(column[:60] for column in paws), scorer=small, select=select)
    layers = sorted({layer for layer, _ in result.heads})
    assert len(result.heads) == 12 * (layers[-1] - layers[0] + 1)
    assert select == "range" or layers == [result.by_layer.argmax()]


def test_without_labels_it_uses_attention_variability(small, paws):
    whole_texts, texts = small.replace(fusion="sum"), paws[0][:30] + paws[1][:30]
    result = tune(texts[:30], texts[30:], scorer=whole_texts)
    encoder = open_encoder(small.settings)
    rows = [tokens.ids for tokens in encoder.tokenize(texts, 512)]
    matrices = [batch.attention[0, 0].numpy() for batch in encoder.encode(rows, 0, [(2, 5)], 1)]
    longest = max(map(len, matrices))
    mean = np.mean([np.pad(one, (0, longest - len(one))) for one in matrices], axis=0)
    deviation = sum(abs(one - mean[: len(one), : len(one)]).sum() for one in matrices)
    assert result.by_head[2, 5] == pytest.approx(deviation / 2 / sum(map(len, matrices)), rel=1e-3)
    assert not result.held_out and (result.by_layer.argmax(), 0) in result.heads


def test_calibration(small, paws):
    scorer = calibrate(*(column[:100] for column in paws), scorer=small)
    first, second, labels = (column[100:] for column in paws)
    probabilities = scorer.probabilities(first, second)
    assert roc_auc_score(labels, probabilities) > 0.85
    assert np.mean((probabilities >= scorer.threshold) == labels) > 0.75
    assert "calibration:" in scorer.signature and small.threshold is None
    with pytest.raises(ValueError, match="calibrated, so heads cannot change"):
        scorer.replace(heads=[(0, 0)])


@pytest.mark.full
def test_a_tuned_folder_works_everywhere_and_only_for_its_model(wsmd, default, paws, tmp_path):
    folder, first, second = tmp_path / "tuned", paws[0][:1], paws[1][:1]
    run = wsmd(
        "tune", PAWS_SAMPLE, "-o", folder, "--model", SMALL, "--calibrate", "--select", "heads"
    )
    assert run.code == 0 and "held-out" in run.out and "Threshold" in run.out
    assert all(
        (folder / name).read_bytes()[:4] == b"\x89PNG" for name in ("heads.png", "layers.png")
    )
    scorer = WSMD.load(folder)
    assert json.loads((folder / "tuning.json").read_text())["signature"] == scorer.signature
    result = evaluate.load(METRIC_PATH, str(folder)).compute(predictions=first, references=second)
    assert result["probabilities"] == scorer.probabilities(first, second).tolist()
    printed = json.loads(wsmd("score", PAWS_SAMPLE, "--preset", folder, "--json").out)
    assert printed["signature"] == scorer.signature and printed["calibrated_roc_auc"] > 0.85
    assert wsmd("paws", "--sample", "--limit", 20, "--preset", folder).code == 0
    with pytest.raises(ValueError, match="other weights"):
        WSMD.load(folder, model=default.settings.model)


@pytest.mark.parametrize(
    ("rows", "labels", "arguments", "message"),
    [
        (10, [0, 1] * 5, {}, "Too few pairs"),
        (40, [1] * 40, {}, "one class"),
        (40, [1] * 38 + [0] * 2, {}, "rarer class"),
        (40, [0, 1] * 20, {"top": 73}, "only 72 heads"),
        (40, [0, 1] * 20, {"select": "best"}, "heads, layer, range"),
        (40, [0, 2.5] * 20, {"calibrate": True}, "0 and 1"),
        (40, None, {"calibrate": True}, "needs labels"),
    ],
)
def test_refusals(small, paws, rows, labels, arguments, message):
    with pytest.raises(ValueError, match=message):
        tune(paws[0][:rows], paws[1][:rows], labels, scorer=small, **arguments)
