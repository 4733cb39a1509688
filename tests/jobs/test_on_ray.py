"""Scoring on Ray, which starts once for all these tests."""

import json
import os
import pickle
import signal
from contextlib import nullcontext
from unittest import mock

import numpy as np
import pytest

from tests.jobs.test_jobs import QUICK, many_pairs
from tests.support import PARAGRAPHS
from wsmd_metric.inputs.rows import Row
from wsmd_metric.jobs import on_ray
from wsmd_metric.jobs.chunks import Chunk

pytestmark = pytest.mark.full


@pytest.fixture(scope="module")
def runner():
    with on_ray.ray_runner("local", 2) as started:
        yield started


@pytest.fixture
def alone_and_on_ray(runner, wsmd):
    """Runs a command both ways, and gives what it prints."""

    def run(*command):
        with mock.patch.object(on_ray, "ray_runner", return_value=nullcontext(runner)) as start:
            spread = wsmd(*command, "--json", "--ray", "--workers", 2)
        assert spread.code == 0, spread.err
        start.assert_called_once_with("local", 2)
        return json.loads(wsmd(*command, "--json").out), json.loads(spread.out)

    return run


def test_chunks_come_back_in_order_with_fitted_statistics(alone_and_on_ray, tmp_path):
    pairs = many_pairs(tmp_path / "pairs.csv", 600)
    alone, spread = alone_and_on_ray("score", pairs, *QUICK, "--weights", "idf")
    assert spread["signature"] == alone["signature"]
    for key in ("distances", "wsmd_precisions", "wsmd_recalls"):
        np.testing.assert_allclose(spread[key], alone[key], atol=1e-4)


def test_a_workers_stage_keeps_passages_as_passages(checker):
    rows = [Row("The bridge was closed, and bees dance.", passages=[*map(" ".join, PARAGRAPHS)])]
    stage = on_ray._ScoreChunks(pickle.loads(pickle.dumps(checker)), checker.signature, "line")
    values = np.frombuffer(stage({"chunk": json.dumps(Chunk(0, [1], rows))})["values"], "<f8")
    expected = checker.score([rows[0].prediction], [rows[0].passages]).similarities[0]
    assert values[1] == pytest.approx(expected, abs=1e-5)


def test_each_row_once_when_a_worker_is_killed(runner, fitted, paws, tmp_path):
    import ray

    from wsmd_metric import ray as wsmd_ray

    scorer, marker = fitted("default", weights="idf"), tmp_path / "killed"

    class DiesOnce(wsmd_ray.ScoreBatch):
        def __call__(self, batch):
            if 30 in batch["id"] and not marker.exists():
                marker.touch()
                os.kill(os.getpid(), signal.SIGKILL)
            return super().__call__(batch)

    rows = [{"id": at, "predictions": paws[0][at], "references": paws[1][at]} for at in range(50)]
    with mock.patch.object(wsmd_ray, "ScoreBatch", DiesOnce):
        dataset = ray.data.from_items(rows, override_num_blocks=5)
        scored = wsmd_ray.score_dataset(dataset, scorer, workers=1, batch_size=10).take_all()
    scored.sort(key=lambda row: row["id"])
    assert marker.exists() and [row["id"] for row in scored] == list(range(50))
    expected = scorer.score(paws[0][:50], paws[1][:50])
    for name in ("distance", "precision", "recall"):
        found = [row[f"wsmd_{name}"] for row in scored]
        np.testing.assert_allclose(found, expected.measure(name), atol=1e-4)
