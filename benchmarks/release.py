"""Speed against the code of the last release, which git supplies.

Each side is a process that waits for its turn. As a script, this file is that process.
"""

import json
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from typing import Any
from unittest import mock

COMMIT = "c2eee32"
HEADER = ["Texts", "Preset", "ms a pair", "Outside the encoder", "Speed against release 0.2"]
_RELEASE = "Release 0.2"
_ROOT = Path(__file__).parents[1]


def share_outside_encoder(work: Callable[[], object]) -> tuple[float, float]:
    """All seconds, and those outside the model's forward pass."""
    import torch

    from wsmd_metric.encoder.taps import Taps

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


def rows() -> Iterator[list[str]]:
    from . import data
    from .measuring import ratio

    paws = data.read(data.PAWS_DEV)
    long = data.long_pairs(paws, 23, 24)
    # No round repeats a text, so that no cache of words flatters either side.
    rounds: dict[str, list[Any]] = {
        "PAWS pairs": [paws.take(slice(at, at + 150))[:2] for at in range(0, 1200, 150)],
        "About 500 words": [[side[at : at + 4] for side in long] for at in range(0, 24, 4)],
    }
    with ExitStack() as stack:
        old = stack.enter_context(tempfile.TemporaryDirectory())
        archive = subprocess.check_output(["git", "archive", COMMIT, "wsmd_metric"], cwd=_ROOT)
        subprocess.run(["tar", "-x", "-C", old], input=archive, check=True)
        sides = {
            _RELEASE: (old, "default"),
            **{f"`{preset}`": (_ROOT, preset) for preset in ("default-2", "default")},
        }
        pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        workers = {
            name: stack.enter_context(
                subprocess.Popen([sys.executable, __file__, *map(str, side)], **pipes)
            )
            for name, side in sides.items()
        }
        for texts, parts in rounds.items():
            turns = [{name: _ask(one, part) for name, one in workers.items()} for part in parts][1:]
            total, outside = (
                {name: [turn[name][at] for turn in turns] for name in workers} for at in (0, 1)
            )
            for name in workers:
                yield [
                    texts,
                    name,
                    *(
                        f"{1000 * median(one[name]) / len(parts[0][0]):.2f}"
                        for one in (total, outside)
                    ),
                    ratio(total[_RELEASE], total[name]) * (name != _RELEASE),
                ]


def _ask(worker: Any, pairs: Any) -> list[float]:
    print(json.dumps(pairs), file=worker.stdin, flush=True)
    return json.loads(worker.stdout.readline())


def _work(folder: str, preset: str) -> None:
    sys.path[0] = folder
    warnings.simplefilter("ignore")
    from functools import partial

    from wsmd_metric import WSMD

    scorer = WSMD(preset)
    for line in sys.stdin:
        print(
            json.dumps(share_outside_encoder(partial(scorer.distances, *json.loads(line)))),
            flush=True,
        )


if __name__ == "__main__":
    _work(*sys.argv[1:])
