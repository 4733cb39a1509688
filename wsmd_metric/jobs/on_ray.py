"""Runs a job's chunks on Ray."""

import json
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from ..inputs.rows import Row
from ..plumbing.extras import require
from ..scorer import WSMD
from .chunks import Chunk, Runner, ledger_columns, score_chunk

_CHUNKS_IN_FLIGHT = 400  # the driver alone can read the file, and holds this much of it at a time


def worker_pool(scorer: WSMD, workers: int | None) -> dict[str, Any]:
    """Ask for a worker for each processor or, with a CUDA device, for each GPU."""
    ray, data = require("ray", "ray"), require("ray.data", "ray")
    resource = "GPU" if (scorer.settings.device or "").startswith("cuda") else "CPU"
    available = int(ray.cluster_resources().get(resource, 0))
    if not 1 <= (workers or available) <= available:
        raise ValueError(f"Ray has {available} of {resource}, too few for {workers or 1} workers.")
    return {
        "compute": data.ActorPoolStrategy(size=workers or available),
        # Just under a whole processor each, so that Ray still finds room for its reading tasks.
        "num_cpus": 0.5 if resource == "GPU" else 0.49,
        "num_gpus": int(resource == "GPU"),
    }


def for_workers(scorer: WSMD) -> WSMD:
    """Ray does not hide the GPUs from workers that asked for none, so they would all use GPU 0."""
    return scorer.replace(progress=False, device=scorer.settings.device or "cpu")


class _ScoreChunks:
    """The stage of `wsmd score --ray`: a row is a whole chunk, as a local run scores it."""

    def __init__(self, scorer: WSMD, signature: str, noun: str) -> None:
        self._scorer, self._signature, self._noun = scorer, signature, noun

    def __call__(self, row: dict[str, Any]) -> dict[str, Any]:
        start, numbers, rows = json.loads(row["chunk"])
        chunk = Chunk(start, numbers, [Row(*fields) for fields in rows])
        try:
            if self._scorer.signature != self._signature:
                raise ValueError(f"A Ray worker has another model: {self._scorer.signature}")
            values = score_chunk(self._scorer, chunk, self._noun)
        except ValueError as error:
            return {"start": chunk.start, "values": b"", "error": str(error)}
        return {"start": chunk.start, "values": values.astype("<f8").tobytes(), "error": ""}


def _run_on_ray(
    workers: int | None, scorer: WSMD, chunks: Iterator[Chunk], noun: str
) -> Iterator[tuple[int, np.ndarray]]:
    data = require("ray.data", "ray")
    while window := [{"chunk": json.dumps(chunk)} for chunk in islice(chunks, _CHUNKS_IN_FLIGHT)]:
        scored = data.from_items(window, override_num_blocks=len(window)).map(
            _ScoreChunks,
            fn_constructor_args=(for_workers(scorer), scorer.signature, noun),
            **worker_pool(scorer, workers),
        )
        for row in scored.iter_rows():
            if row["error"]:
                raise ValueError(row["error"])
            values = np.frombuffer(row["values"], "<f8")
            yield int(row["start"]), values.reshape(-1, len(ledger_columns(scorer)))


@contextmanager
def ray_runner(address: str, workers: int | None) -> Iterator[Runner]:
    """Join the cluster at `address`, or start one here if it is `local`."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    ray, data = require("ray", "ray"), require("ray.data", "ray")
    local: dict[str, Any] = {"num_cpus": workers, "include_dashboard": False}
    with redirect_stdout(sys.stderr):
        ray.init(
            address,
            logging_level="ERROR",
            log_to_driver=False,
            **local if address == "local" else {},
        )
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    data.DataContext.get_current().enable_progress_bars = False
    try:
        yield partial(_run_on_ray, workers)
    finally:
        ray.shutdown()
