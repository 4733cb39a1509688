"""The tensor path against a plain implementation of the manual, and its gradients."""

from unittest import mock

import numpy as np
import plain_method
import pytest
import torch
from support import SMALL
from transformers import AutoModel, AutoTokenizer

from wsmd_metric import WSMD
from wsmd_metric.methods import Statistics
from wsmd_metric.methods.default.comparing import Comparer

HEADS = [(1, 4), (2, 3), (4, 1)]
PAIRS = [
    (["The keeper fed the otter."], ["The otter was fed by the zookeeper."]),
    (["The keeper fed the otter at noon."], ["The otter fed the keeper at noon."]),
    (["Yes"], ["Copper prices slid for a third week."]),
    (
        ["Mira fired the kiln and Tom swept the yard."],
        ["Tom swept the yard.", "Mira lit the kiln."],
    ),
    (
        ["The ferry left late.", "Fog covered the bay.", "Nobody complained."],
        ["The bay was covered by fog.", "The boat departed late, and a gull followed it."],
    ),
]
FIRST, SECOND = ([" ".join(pair[side]) for pair in PAIRS] for side in (0, 1))


def test_version_2(small):
    scorer = small.replace(heads=HEADS)
    expected = np.array([plain_method.version_2(SMALL, HEADS, *pair) for pair in PAIRS])
    scores = scorer.score(FIRST, SECOND)
    np.testing.assert_allclose(scores.precisions, expected[:, 0].mean(axis=1), atol=1e-5)
    np.testing.assert_allclose(scores.recalls, expected[:, 1].mean(axis=1), atol=1e-5)
    by_head = scorer.head_scores(FIRST, SECOND).distances
    np.testing.assert_allclose(by_head, 1 - expected.mean(axis=1), atol=1e-5)


def test_version_1_and_each_words_share(small):
    scorer = WSMD("default-1", model=SMALL, heads=HEADS)
    by_head = scorer.head_scores(FIRST, SECOND).distances
    for pair, *texts, found in zip(PAIRS, FIRST, SECOND, by_head, strict=True):
        np.testing.assert_allclose(found, plain_method.version_1(SMALL, HEADS, *pair)[0], atol=1e-5)
        if len(pair[0][0].split()) > 1:
            explanation = scorer.explain(*texts)
            for side, order in ((explanation.first, pair), (explanation.second, pair[::-1])):
                _, words, structure = plain_method.version_1(SMALL, HEADS, *order)
                np.testing.assert_allclose(side.word_shares, words, atol=1e-5)
                np.testing.assert_allclose(side.structure_shares, structure, atol=1e-5)


@pytest.mark.parametrize("preset", ["default", "default-1"])
def test_gradients_reach_a_lent_model_and_match_finite_differences(preset):
    model = AutoModel.from_pretrained(SMALL)
    lent = {"model": model, "tokenizer": AutoTokenizer.from_pretrained(SMALL)}
    method = WSMD(preset, heads=HEADS, **lent)._method
    splits = method.split([*FIRST, *SECOND])

    def distance():
        records = method.prepare(list(splits.values()), HEADS, Statistics(), gradients=True)
        of_text = dict(zip(splits, records, strict=True))
        pairs = [(of_text[a], of_text[b]) for a, b in zip(FIRST, SECOND, strict=True)]
        return method.tensor_terms(pairs, precise=True)["distance"].sum()

    plans, solve = [], Comparer.plans
    with mock.patch.object(Comparer, "plans", lambda *a: plans.append(solve(*a)) or plans[-1]):
        distance().backward()
    assert all(one.grad.isfinite().all() for one in model.encoder.parameters())
    weight = model.encoder.layer[2].attention.self.query.weight
    step, ends = 0.002 * weight.grad / weight.grad.norm(), []
    for move in (step, -2 * step):
        with torch.no_grad():
            weight += move
        with mock.patch.object(Comparer, "plans", side_effect=plans):
            ends.append(distance().item())
    assert (ends[0] - ends[1]) / 0.004 == pytest.approx(weight.grad.norm().item(), rel=0.02)
