"""Timing, memory and tables."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from wsmd_metric.options.signatures import digest

Table = tuple[Sequence[str], Callable[[], Iterable[Sequence[object]]]]  # a header, and its rows


def alternate(work: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, list[float]]:
    """Seconds for each piece of work, taking turns so that all meet the same machine."""
    seconds: dict[str, list[float]] = {name: [] for name in work}
    for _ in range(rounds):
        for name, run in work.items():
            start = time.perf_counter()
            run()
            seconds[name].append(time.perf_counter() - start)
    return seconds


def ratio(slower: Sequence[float], faster: Sequence[float]) -> str:
    """The median over the rounds, with the range."""
    ratios = [one / other for one, other in zip(slower, faster, strict=True)]
    digits = 0 if min(ratios) >= 20 else 1 if min(ratios) >= 4 else 2
    middle, low, high = (f"{pick(ratios):.{digits}f}" for pick in (statistics.median, min, max))
    return f"{middle}× ({low}–{high})"


def in_new_process(arguments: Sequence[object], **environment: str) -> tuple[float, float, str]:
    """Seconds, peak gigabytes and output of a Python process."""
    # A child inherits its parent's peak, so a small process stands between the two.
    watcher = (
        "import json, resource, subprocess, sys, time; start = time.perf_counter()\n"
        "run = subprocess.run(sys.argv[1:], check=True, stdout=subprocess.PIPE, text=True)\n"
        "peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss\n"
        "print(json.dumps([time.perf_counter() - start, peak, run.stdout]))"
    )
    command = [sys.executable, "-c", watcher, sys.executable, *map(str, arguments)]
    output = subprocess.check_output(command, env=os.environ | environment)
    seconds, peak, printed = json.loads(output)
    return seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e9, printed


def remembered(key: Any, compute: Callable[[], np.ndarray]) -> np.ndarray:
    """Scores are kept in the folder that `WSMD_BENCHMARK_CACHE` names, if it is set."""
    folder = os.environ.get("WSMD_BENCHMARK_CACHE")
    if not folder:
        return compute()
    path = Path(folder) / f"{digest(repr(key))}.npy"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        np.save(path, compute())
    return np.load(path)


def print_tables(tables: Mapping[str, Table]) -> None:
    """Those that the command line names, or else all."""
    if unknown := set(sys.argv[1:]) - tables.keys():
        raise SystemExit(f"There is no table {min(unknown)!r}; there are: {', '.join(tables)}.")
    for name in sys.argv[1:] or tables:
        header, rows = tables[name]
        print_table(header, rows())


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, each row as soon as it is measured."""
    print("\n| " + " | ".join(header) + " |\n|" + " --- |" * len(header), flush=True)
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
