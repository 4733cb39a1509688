"""Heads for a model that has no chosen ones."""

import json
from unittest import mock

import pytest
import torch
from huggingface_hub import constants
from transformers import AutoModel, AutoTokenizer

from tests.support import BERT, SMALL
from wsmd_metric import WSMD
from wsmd_metric.options.signatures import describe_heads
from wsmd_metric.scorer import engine_of
from wsmd_metric.similarity import heads as probe


def lent():
    return {
        "model": AutoModel.from_pretrained(SMALL),
        "tokenizer": AutoTokenizer.from_pretrained(SMALL),
    }


def test_probed_once_signed_and_saved(small, monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "cache"))
    with mock.patch.object(probe, "_best_heads", wraps=probe._best_heads) as probing:
        first, second = WSMD(**lent()), WSMD(**lent())
        assert probing.call_count == 1
        [cached] = (tmp_path / "cache").rglob("*.json")
        cached.write_text("{")
        assert WSMD(**lent()).heads == first.heads == second.heads == small.heads
    assert len(first.heads) == 8 and f"heads:{describe_heads(first.heads, 12)}|" in first.signature
    small.save(tmp_path)
    stored = json.loads((tmp_path / "wsmd.json").read_text())["settings"]["heads"]
    assert tuple(map(tuple, stored)) == small.heads


@pytest.mark.parametrize(
    "damage", [{"heads": [[0, 0]]}, {"heads": [[99, 0]]}, {"format_version": 99}, {"checksum": ""}]
)
def test_a_damaged_cache_is_probed_again(small, monkeypatch, tmp_path, damage):
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path))
    with mock.patch.object(probe, "_best_heads", return_value=small.heads) as probing:
        WSMD(**lent())
        [cached] = tmp_path.rglob("*.json")
        cached.write_text(json.dumps(json.loads(cached.read_text()) | damage))
        assert WSMD(**lent()).heads == small.heads and probing.call_count == 2


def test_they_stay_while_a_model_trains(small):
    given = lent()
    scorer = WSMD(**given)
    before = scorer.signature
    with torch.no_grad():
        for layer in given["model"].encoder.layer:
            layer.attention.self.query.weight.mul_(-1)
    assert scorer.signature != before
    assert scorer.heads == WSMD(**given).heads == small.heads
    assert probe._best_heads(engine_of(scorer).method.encoder) != small.heads


def test_another_model_gets_its_own(small, default):
    assert small.replace(model=default.settings.model).heads == default.heads


@pytest.mark.parametrize("model", [pytest.param(BERT, marks=pytest.mark.full), SMALL])
def test_the_passive_beats_the_swap_on_sentences_that_the_probe_lacks(model):
    scorer, wins = WSMD(model=model), 0
    for a, verb, b in [
        ("the dog", "chased", "the postman"),
        ("the bank", "sued", "the contractor"),
        ("the teacher", "praised", "the student"),
        ("the police", "arrested", "the thief"),
        ("the cat", "followed", "the child"),
        ("the editor", "thanked", "the author"),
    ]:
        others = [f"{b} was {verb} by {a}.", f"{b} {verb} {a}."]
        passive, swapped = scorer.similarities([f"{a} {verb} {b}."] * 2, others)
        wins += passive > swapped
    assert wins >= 5
