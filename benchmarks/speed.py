"""Speed beside the `bert-score` package and POT: same model, pairs and threads, warm, in turns.

python -m benchmarks.speed [bertscore] [commit] [solver] [length] [first] [costs]

`commit` compares with the commit that `WSMD_COMMIT` names, or else with HEAD.
"""

import os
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
from wsmd_metric.models.taps import Taps
from wsmd_metric.scoring.presets import ENGLISH_MODEL

from . import data, peers, solver
from .measuring import Table, alternate, in_new_process, print_tables, ratio
from .other_commit import code_of

_ROUNDS = 3
_FIRST_SCORE = "import wsmd_metric; wsmd_metric.WSMD().distances(['A dog ran.'], ['A cat sat.'])"
_BARE = (
    f"import transformers as t; name = {ENGLISH_MODEL!r}; t.logging.disable_progress_bar()\n"
    "tokenizer = t.AutoTokenizer.from_pretrained(name)\n"
    "tokens = tokenizer(['A dog ran.', 'A cat sat.'], return_tensors='pt')\n"
    "t.AutoModel.from_pretrained(name)(**tokens)"
)
_ON_PAWS = "from benchmarks import data; paws = data.read(data.PAWS_DEV); import wsmd_metric as w\n"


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
        start = time.perf_counter()
        work()
        total = time.perf_counter() - start
    return total, total - sum(inside)


def against_commit() -> Iterator[list[str]]:
    paws = data.read(data.PAWS_DEV)
    long = data.long_pairs(paws, 23, 16)

    def rounds_of(texts: Any, size: int) -> list[Any]:
        """No round repeats a text, so that no cache of words flatters either side."""
        return [[side[at : at + size] for side in texts] for at in range(0, 8 * size, size)]

    work = [
        ("default", "PAWS pairs", rounds_of(paws[:2], 150)),
        ("default", "About 500 words", rounds_of(long, 2)),
        ("strict", "PAWS pairs", rounds_of(paws[:2], 25)),
    ]
    with code_of(os.environ.get("WSMD_COMMIT", "HEAD")) as theirs, code_of(None) as ours:
        for preset, name, parts in work:
            turns = [
                [ask(preset, {"solver": "numba"}, "distances", *part)[0] for ask in (theirs, ours)]
                for part in parts
            ]
            before, now = zip(*turns[1:], strict=True)
            each = 1000 * median(now) / len(parts[0][0])
            yield [f"`{preset}`, {name}", f"{each:.1f}", ratio(before, now)]


def timed_pairs() -> data.Labelled:
    return data.read(data.PAWS_DEV).take(slice(-300, None))


def against_bertscore() -> Iterator[list[str]]:
    pairs = timed_pairs()
    scorers = {"Default": WSMD()}
    if torch.cuda.is_available() or torch.ops.mkldnn._is_mkldnn_bf16_supported():
        scorers["Default, bfloat16"] = WSMD(dtype="bfloat16")
    yield from _race(scorers, pairs)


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


def by_length() -> Iterator[list[str]]:
    """Documents of PAWS sentences, each in a process of its own."""
    before = None
    for words, count in ((500, 8), (5000, 2), (16_000, 1)):
        program = f"from benchmarks.speed import documents; documents(paws, {words}, {count})"
        _, peak, printed = in_new_process(["-c", _ON_PAWS + program])
        seconds = float(printed)
        yield [
            f"{words:,}",
            f"{seconds:.1f}",
            f"{seconds / before:.1f}×" if before else "",
            f"{peak:.2f} GB",
        ]
        before = before or seconds


def documents(paws: data.Labelled, words: int, count: int) -> None:
    """Prints the seconds for one pair. No sentence comes twice."""
    scorer, texts = WSMD(solver="numba"), ([""], [""])
    seen: set[str] = set()
    scorer.distances(paws.first[:8], paws.second[:8])
    for pair in zip(paws.first[8:], paws.second[8:], strict=True):
        if seen.isdisjoint(pair) and len(texts[0]) <= count:
            seen.update(pair)
            is_full = len(texts[0][-1].split()) + len(pair[0].split()) > words
            for side, sentence in zip(texts, pair, strict=True):
                side += [sentence] if is_full else [f"{side.pop()} {sentence}"]
    total, _ = share_outside_encoder(partial(scorer.distances, texts[0][:count], texts[1][:count]))
    print(total / count)


def first_scores() -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as cold:
        WSMD(solver="numba").distances(["A dog ran."], ["A cat sat."])  # fills the usual cache
        work: dict[str, Callable[[], object]] = {
            "Bare `AutoModel`": partial(in_new_process, ["-W", "ignore", "-c", _BARE]),
            "Warm Numba cache": partial(in_new_process, ["-c", _FIRST_SCORE]),
            "Cold Numba cache": partial(in_new_process, ["-c", _FIRST_SCORE], NUMBA_CACHE_DIR=cold),
        }
        seconds = alternate(work, _ROUNDS)
    for name, times in seconds.items():
        yield [name, f"{median(times):.1f}", ratio(times, seconds["Bare `AutoModel`"])]


def tuning(paws: data.Labelled) -> None:
    bert = WSMD(model="google-bert/bert-base-uncased")
    total, outside = share_outside_encoder(partial(tune, *paws.take(slice(1500)), scorer=bert))
    print(f"; {total / (total - outside):.2f}× its one encoder pass", end="")


def other_costs() -> Iterator[list[str]]:
    programs = {
        "8,000 PAWS-Wiki dev pairs through `evaluate`": (
            "import evaluate; w.register(); result = evaluate.load('wsmd').compute("
            "predictions=paws.first, references=paws.second, labels=paws.labels)\n"
            "print(f'; AUC {100 * result[\"roc_auc\"]:.1f}', end='')"
        ),
        "64 texts of 512 tokens": "w.WSMD().distances(*data.long_pairs(paws, 19, 32))",
        "500 PAWS pairs under `strict`": "w.WSMD('strict').distances(*paws.take(slice(500))[:2])",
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
    "commit": (["Texts", "ms a pair", "Speed against the commit"], against_commit),
    "solver": (solver.HEADER, solver.rows),
    "length": (["Words a text", "Seconds a pair", "Against 500", "Peak memory"], by_length),
    "first": (["First score in a new process", "Seconds", "Against bare"], first_scores),
    "costs": (["Cost", "Measured"], other_costs),
}

if __name__ == "__main__":
    warnings.simplefilter("ignore", WSMDWarning)  # the long texts are cut on purpose
    print_tables(_TABLES)
