"""The tensor path against a plain implementation of the manual, and its gradients."""

from unittest import mock

import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoTokenizer

from tests.similarity import plain_method
from tests.support import SMALL
from wsmd_metric import WSMD
from wsmd_metric.encoding.statistics import Statistics
from wsmd_metric.scorer import engine_of
from wsmd_metric.similarity import structure
from wsmd_metric.similarity.scores import credits_of, scores_of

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
        ["The ferry left late.", "Fog covered the bay.", "Nobody on board complained."],
        ["The bay was covered by fog.", "The boat departed late, and a gull followed it."],
    ),
    (
        ["The lamp needs 6 bulbs.", "It hangs in the hall hall hall.", "The lamp needs 6 bulbs."],
        ["A lamp in the hall needs 8 bulbs."],
    ),
    (["We sing at dusk.", "The hall is cold."] * 2, ["We dance at dusk."] * 3 + ["It is cold."]),
]
FIRST, SECOND = ([" ".join(pair[side]) for pair in PAIRS] for side in (0, 1))


def test_precision_and_recall(small):
    scorer, texts = small.replace(heads=HEADS), (FIRST, SECOND)
    expected = np.array([plain_method.precision_and_recall(SMALL, HEADS, *pair) for pair in PAIRS])
    scores = scorer.score(*texts)
    np.testing.assert_allclose(scores.precisions, expected[:, 0].mean(axis=1), atol=1e-5)
    np.testing.assert_allclose(scores.recalls, expected[:, 1].mean(axis=1), atol=1e-5)
    by_head = scorer.head_scores(*texts).distances
    np.testing.assert_allclose(by_head, 1 - expected.mean(axis=1), atol=1e-5)


def test_an_alignment_names_links_partners_and_spans(small):
    texts = "Tom **swept** the yard. Mira lit the kiln.", "MIRA FIRED THE KILN. Tom swept the yard."
    method, reader = engine_of(small).method, engine_of(small).method.reader
    splits = list(reader.split(texts).values())
    alignment = method.align([tuple(reader.read(splits, method.heads, Statistics()))])
    assert sorted(link.places for link in alignment.links) == [(0, 1), (1, 0)]
    words = [split.given[slice(*span)] for split in splits for span in split.word_spans()]
    partners = {words[slot]: words[alignment.partners[slot]] for slot in range(10)}
    assert (partners["swept"], partners["lit"], partners["kiln"]) == ("swept", "FIRED", "KILN")


def test_gradients_reach_a_lent_model_and_match_finite_differences():
    model = AutoModel.from_pretrained(SMALL)
    lent = {"model": model, "tokenizer": AutoTokenizer.from_pretrained(SMALL)}
    method = engine_of(WSMD(heads=HEADS, **lent)).method
    splits = method.reader.split([*FIRST, *SECOND])

    def distance():
        records = method.reader.read(list(splits.values()), HEADS, Statistics(), gradients=True)
        of_text = dict(zip(splits, records, strict=True))
        pairs = [(of_text[a], of_text[b]) for a, b in zip(FIRST, SECOND, strict=True)]
        alignment = method.align(pairs, precise=True)
        return scores_of(alignment, credits_of(alignment, method.options))["distance"].sum()

    plans, solve = [], structure.solve_plans
    with mock.patch.object(
        structure, "solve_plans", lambda *a: plans.append(solve(*a)) or plans[-1]
    ):
        distance().backward()
    assert all(one.grad.isfinite().all() for one in model.encoder.parameters())
    weight = model.encoder.layer[2].attention.self.query.weight
    step, ends = 0.002 * weight.grad / weight.grad.norm(), []
    for move in (step, -2 * step):
        with torch.no_grad():
            weight += move
        with mock.patch.object(structure, "solve_plans", side_effect=plans):
            ends.append(distance().item())
    assert (ends[0] - ends[1]) / 0.004 == pytest.approx(weight.grad.norm().item(), rel=0.02)
