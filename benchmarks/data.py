"""The labelled sets, from the folder that `WSMD_DATA` names."""

import json
import os
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wsmd_metric.files.pairs import open_pairs

FOLDER = Path(os.environ.get("WSMD_DATA", Path(__file__).parents[2] / "shared" / "data"))
WRITTEN = Path(__file__).with_name("written")  # model-written and model-labelled
PAWS_DEV, PAWS_TEST = FOLDER / "paws-wiki/dev.tsv", FOLDER / "paws-wiki/test.tsv"


class Labelled(NamedTuple):
    first: list[str]
    second: list[str]
    labels: np.ndarray

    def take(self, rows: slice | list[int]) -> "Labelled":
        chosen = np.arange(len(self.labels))[rows]
        return Labelled(
            [self.first[row] for row in chosen],
            [self.second[row] for row in chosen],
            self.labels[chosen],
        )


def require(path: Path) -> Path:
    if not path.is_file():
        raise SystemExit(f"{path} is missing. Set WSMD_DATA; docs/benchmarks.md lists the files.")
    return path


def json_lines(path: Path) -> list[dict[str, Any]]:
    with require(path).open(encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def read(path: Path) -> Labelled:
    with open_pairs(require(path)) as pairs:
        return Labelled(*pairs.texts(), pairs.labels())


def from_triples(triples: list[tuple[str, ...]]) -> Labelled:
    anchors = [triple[0] for triple in triples for _ in range(2)]
    others = [other for triple in triples for other in triple[1:]]
    return Labelled(anchors, others, np.tile([1.0, 0.0], len(triples)))


def shortest_pairs(pairs: Labelled, count: int) -> Labelled:
    """The paper's development set: a stable sort by the two lengths and the label."""
    keys = [(len(a.split()), len(b.split()), label) for a, b, label in zip(*pairs, strict=True)]
    return pairs.take(sorted(range(len(keys)), key=keys.__getitem__)[:count])


def long_pairs(pairs: Labelled, sentences: int, count: int) -> tuple[list[str], list[str]]:
    """Look-alike paragraphs, joined from consecutive pairs."""
    starts = range(0, sentences * count, sentences)
    first, second = ([" ".join(side[at : at + sentences]) for at in starts] for side in pairs[:2])
    return first, second
