"""Large inputs: `wsmd score` on ten times the rows, and exact search against brute force.

python -m benchmarks.scale [search] [streaming]
"""

import csv
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

from wsmd_metric import WSMD

from . import data
from .measuring import Table, alternate, in_new_process, print_tables, ratio

_SMALL_MODEL = [
    "--model",
    "sentence-transformers/all-MiniLM-L6-v2",
    "--embedding-layer",
    1,
    "--layers",
    0,
]


def streaming() -> Iterator[list[str]]:
    paws, measured = data.read(data.PAWS_DEV), []
    with tempfile.TemporaryDirectory() as folder:
        for copies in (1, 10):
            path = Path(folder) / f"{copies}.csv"
            with path.open("w", newline="", encoding="utf-8") as file:
                writer = csv.writer(file)
                writer.writerow(["prediction", "reference"])
                for number in range(copies * len(paws.first)):  # numbered, so that none repeats
                    row = number % len(paws.first)
                    writer.writerow([f"{number + 100_000} {side[row]}" for side in paws[:2]])
            command = ["-m", "wsmd_metric", "score", path, "-o", f"{path}.parquet", *_SMALL_MODEL]
            seconds, peak, _ = in_new_process(command)
            measured.append((seconds, peak))
            yield [f"{copies * len(paws.first):,}", f"{seconds:.0f} s", f"{peak:.2f} GB"]
    yield ["Ratio", *(f"{large / small:.2f}×" for small, large in zip(*measured, strict=True))]


def search() -> Iterator[list[str]]:
    scorer, paws = WSMD(), data.read(data.PAWS_DEV)
    test = data.read(data.PAWS_TEST)  # the dev set alone has too few distinct sentences
    texts = list(dict.fromkeys(paws.first + paws.second + test.first + test.second))
    corpus, queries = scorer.encode(texts[:10_000]), scorer.encode(texts[10_000::500][:5])
    expected = np.argsort(-scorer.similarity_matrix(queries, corpus), kind="stable")[:, :10]
    found = [[hit.row for hit in hits] for hits in scorer.search(queries, corpus)]
    work: dict[str, Callable[[], object]] = {
        "brute force": partial(scorer.similarity_matrix, queries, corpus),
        "search": partial(scorer.search, queries, corpus),
    }
    seconds = alternate(work, 2)
    each = [f"{1000 * median(times) / len(queries):,.0f} ms" for times in seconds.values()]
    yield [*each, ratio(*seconds.values()), "yes" if found == expected.tolist() else "no"]


_TABLES: dict[str, Table] = {
    "search": (["Brute force", "`search`", "Speed-up", "Same top 10"], search),
    "streaming": (["Distinct pairs", "Time", "Peak memory"], streaming),
}

if __name__ == "__main__":
    print_tables(_TABLES)
