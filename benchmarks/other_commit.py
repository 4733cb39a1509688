"""Runs the code of any commit, which git supplies, in a process that waits for its turn.

As a script, this file is that process. It uses only names that every commit has.
"""

import json
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

_ROOT = Path(__file__).parents[1]

# Takes a preset, its options, the name of a method of `WSMD`, and two lists of texts.
# Gives the seconds that the call took, and its result as lists.
Ask = Callable[[str, dict[str, Any], str, list[str], list[str]], tuple[float, Any]]


@contextmanager
def checkout_of(commit: str) -> Iterator[str]:
    """Yield a temporary folder with a commit's package."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit, "wsmd_metric"], cwd=_ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        yield folder


@contextmanager
def code_of(commit: str | None) -> Iterator[Ask]:
    """Start a commit's code or, without one, that of the working tree."""
    with ExitStack() as stack:
        folder = stack.enter_context(checkout_of(commit)) if commit else str(_ROOT)
        pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        worker: Any = stack.enter_context(
            subprocess.Popen([sys.executable, __file__, folder], **pipes)
        )

        def ask(*request: Any) -> tuple[float, Any]:
            print(json.dumps(request), file=worker.stdin, flush=True)
            return json.loads(worker.stdout.readline())

        yield ask


def _work(folder: str) -> None:
    sys.path[0] = folder
    warnings.simplefilter("ignore")
    from wsmd_metric import WSMD

    open_scorer = cache(lambda preset, options: WSMD(preset, **json.loads(options)))
    for line in sys.stdin:
        preset, options, name, first, second = json.loads(line)
        call, start = getattr(open_scorer(preset, json.dumps(options)), name), time.perf_counter()
        result = call(first, second)
        answer = time.perf_counter() - start, result
        print(json.dumps(answer, default=_as_plain), flush=True)


def _as_plain(result: Any) -> Any:
    return getattr(result, "similarities", result).tolist()


if __name__ == "__main__":
    _work(sys.argv[1])
