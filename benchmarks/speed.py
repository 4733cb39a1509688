"""Speed beside the `bert-score` package and POT: same model, pairs and threads, warm, in turns.

python -m benchmarks.speed [bertscore] [solver] [length] [costs]
"""

import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median
from typing import Any
from unittest import mock

import torch

from wsmd_metric import WSMD, WSMDWarning, tune
from wsmd_metric.analysis.agreement import ranking_quality
from wsmd_metric.encoder.taps import Taps

from . import data, peers, solver
from .measuring import Table, alternate, in_new_process, print_tables, ratio

_ROUNDS = 3
_FIRST_SCORE = "import wsmd_metric; wsmd_metric.WSMD().distances(['A dog ran.'], ['A cat sat.'])"
_ON_PAWS = "from benchmarks import data; paws = data.read(data.PAWS_DEV); import wsmd_metric as w\n"


def timed_pairs() -> data.Labelled:
    return data.read(data.PAWS_DEV).take(slice(-600, None))


def against_bertscore() -> Iterator[list[str]]:
    pairs = timed_pairs()
    scorers = {"Default": WSMD()}
    if torch.cuda.is_available() or torch.ops.mkldnn._is_mkldnn_bf16_supported():
        scorers["Default, bfloat16"] = WSMD(dtype="bfloat16")
    yield from _race(scorers, pairs)
    yield from _race({"`paper-wmd`, BERT-base": WSMD("paper-wmd")}, pairs.take(slice(250)))


def _race(scorers: dict[str, WSMD], pairs: data.Labelled) -> Iterator[list[str]]:
    """The scorers share a model, which the peer gets too."""
    first, second, labels = pairs
    peer = peers.bert_scorer(str(next(iter(scorers.values())).settings.model))
    work: dict[str, Callable[[], Any]] = {"peer": partial(peer.score, first, second)}
    work |= {name: partial(one.similarities, first, second) for name, one in scorers.items()}
    warm = {name: run() for name, run in work.items()}
    seconds = alternate(work, _ROUNDS)
    for name in scorers:
        rates = [f"{len(first) / median(seconds[key]):.0f}" for key in (name, "peer")]
        quality = f"{100 * ranking_quality(warm[name], labels):.2f}"
        yield [name, *rates, ratio(seconds["peer"], seconds[name]), quality]


def share_outside_encoder(work: Callable[[], object]) -> tuple[float, float]:
    """All seconds, and those outside the model's forward pass."""
    inside, read = [], Taps.read

    def timed_read(*arguments: Any) -> Any:
        start = time.perf_counter()
        found = read(*arguments)
        if torch.cuda.is_available():
            torch.cuda.synchronize()
        inside.append(time.perf_counter() - start)
        return found

    with mock.patch.object(Taps, "read", timed_read):
        [total] = alternate({"work": work}, 1)["work"]
    return total, total - sum(inside)


def by_length() -> Iterator[list[str]]:
    pairs = timed_pairs()
    for tokens in (16, 32, 128, 512):
        scorer = WSMD(max_tokens=tokens)
        texts = data.long_pairs(pairs, max(1, tokens // 16), 4096 // tokens)
        scorer.distances(texts[0][:1], texts[1][:1])
        total, outside = share_outside_encoder(partial(scorer.distances, *texts))
        yield [str(tokens), f"{1000 * total / len(texts[0]):.1f}", f"{outside / total:.0%}"]


def tuning(paws: data.Labelled) -> None:
    bert = WSMD(model="google-bert/bert-base-uncased")
    total, outside = share_outside_encoder(partial(tune, *paws.take(slice(1500)), scorer=bert))
    print(f"; {total / (total - outside):.2f}× its one encoder pass", end="")


def other_costs() -> Iterator[list[str]]:
    scorer, pairs = WSMD(), timed_pairs()
    scorer.distances(pairs.first[:8], pairs.second[:8])
    total, outside = share_outside_encoder(partial(scorer.distances, *pairs[:2]))
    yield ["Share of the default's time outside the encoder", f"{outside / total:.1%}"]

    with tempfile.TemporaryDirectory() as cache:
        for state in ("cold", "warm"):
            seconds, _, _ = in_new_process(["-c", _FIRST_SCORE], NUMBA_CACHE_DIR=cache)
            yield [f"First score in a new process, {state} Numba cache", f"{seconds:.1f} s"]
    programs = {
        "8,000 PAWS-Wiki dev pairs through `evaluate`": (
            "import evaluate; w.register(); result = evaluate.load('wsmd').compute("
            "predictions=paws.first, references=paws.second, labels=paws.labels)\n"
            "print(f'; AUC {100 * result[\"roc_auc\"]:.1f}', end='')"
        ),
        "64 texts of 512 tokens": "w.WSMD().distances(*data.long_pairs(paws, 32, 32))",
        "Tuning 144 heads of BERT-base on 1,500 pairs": (
            "from benchmarks.speed import tuning; tuning(paws)"
        ),
    }
    for name, program in programs.items():
        seconds, peak, printed = in_new_process(["-W", "ignore", "-c", _ON_PAWS + program])
        yield [name, f"{seconds:.0f} s; peak {peak:.2f} GB{printed}"]


_TABLES: dict[str, Table] = {
    "bertscore": (
        ["Work", "Our pairs/s", "`bert-score` pairs/s", "Speed-up", "Our AUC"],
        against_bertscore,
    ),
    "solver": (solver.HEADER, solver.rows),
    "length": (["Tokens a text", "ms a pair", "Outside the encoder"], by_length),
    "costs": (["Cost", "Measured"], other_costs),
}

if __name__ == "__main__":
    warnings.simplefilter("ignore", WSMDWarning)  # the long texts are cut on purpose
    print_tables(_TABLES)
