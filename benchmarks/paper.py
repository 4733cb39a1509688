"""The paper's comparison: WMD, WRD and SynWMD, each with and without structure, and SMD.

python -m benchmarks.paper PAWS_FILE [--dev PAWS_FILE] [--figures FOLDER] [--offset 1.7]

With --dev, its 1,500 shortest pairs give the paper's development table and the two figures.
Without it, the figures come from PAWS_FILE.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from wsmd_metric import WSMD
from wsmd_metric.analysis.agreement import estimate_quality, ranking_quality
from wsmd_metric.tuning.figures import head_map, layer_curves

from . import data
from .data import Labelled
from .measuring import print_table
from .sharing import shared_models

_FAMILIES = {"WMD": "paper-wmd", "WRD": "paper-wrd", "SynWMD": "paper-synwmd"}
_ROUNDING_OFFSET = 1.7
_EVERY_HEAD = [(layer, head) for layer in range(12) for head in range(12)]
# AUC × 100 from the authors' code: without structure, layer 7, and head 8 of layer 0.
DEVELOPMENT_TABLE: list[tuple[dict[str, Any], tuple[float, float, float]]] = [
    ({"weights": "uniform", "cost": "euclidean"}, (58.4, 65.4, 75.6)),
    ({"weights": "idf", "cost": "euclidean"}, (58.2, 64.5, 75.1)),
    ({"weights": "idf", "cost": "cosine"}, (56.2, 60.6, 64.4)),
    ({"weights": "norm", "cost": "cosine", "embedding_layer": 12}, (72.7, 73.2, 76.1)),
]


def development_figures(pairs: Labelled, options: dict[str, Any]) -> np.ndarray:
    """Without an offset, and with the one that stands for the authors' rounding."""
    layer_7, found = [(7, head) for head in range(12)], []
    scorer = WSMD("paper-wmd", heads=[(0, 8), *layer_7], **options)
    with shared_models([scorer]):
        scorer.fit(pairs.first + pairs.second)
        for offset in (0, 0 if "embedding_layer" in options else _ROUNDING_OFFSET):
            shifted = scorer.replace(whitening_offset=offset)
            scores = shifted.head_scores(*pairs[:2])
            distances = [shifted.replace(structure_weight=0).distances(*pairs[:2])]
            distances += [scores.select(heads).mean_distances for heads in (layer_7, [(0, 8)])]
            found.append([100 * ranking_quality(-one, pairs.labels) for one in distances])
    return np.array(found)


def development_rows(pairs: Labelled) -> Iterator[list[str]]:
    for options, published in DEVELOPMENT_TABLE:
        cells = zip(*development_figures(pairs, options), published, strict=True)
        yield [
            ", ".join(map(str, options.values())),
            *(f"{a:.1f}; {b:.1f} ({c})" for a, b, c in cells),
        ]


def comparison_rows(pairs: Labelled, offset: float) -> Iterator[list[str]]:
    def figure(scorer: WSMD) -> str:
        return f"{estimate_quality(-scorer.distances(*pairs[:2]), pairs.labels).percent():.1f}"

    smd = WSMD("paper-smd")
    with shared_models([smd]):
        for name, preset in _FAMILIES.items():
            scorer = WSMD(preset, whitening_offset=offset).fit(pairs.first + pairs.second)
            yield [name, figure(scorer.replace(structure_weight=0)), figure(scorer)]
        yield ["SMD", "", figure(smd)]


def draw_figures(pairs: Labelled, folder: Path, offset: float) -> None:
    scorer = WSMD("paper-wmd", heads=_EVERY_HEAD, weights="uniform", whitening_offset=offset)
    scorer.fit(pairs.first + pairs.second)
    distances = scorer.head_scores(*pairs[:2]).distances.T.reshape(12, 12, -1)
    by_head = ranking_quality(-distances, pairs.labels)
    plain = ranking_quality(-scorer.replace(structure_weight=0).distances(*pairs[:2]), pairs.labels)
    curves = {
        "WSMD, all heads of the layer": ranking_quality(-distances.mean(axis=1), pairs.labels),
        "WSMD, best head": by_head.max(axis=1),
        "WMD": np.full(12, plain),
    }
    folder.mkdir(parents=True, exist_ok=True)
    head_map(by_head, [], "ROC AUC").savefig(folder / "paper-heads.png", dpi=90)
    layer_curves(curves, "ROC AUC").savefig(folder / "paper-layers.png", dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--dev", type=Path)
    parser.add_argument("--figures", type=Path, default=Path("build"))
    parser.add_argument("--offset", type=float, default=0.0)
    arguments = parser.parse_args()
    pairs = data.read(arguments.file)
    development = data.shortest_pairs(data.read(arguments.dev or arguments.file), 1500)
    if arguments.dev:
        header = ["Mass, cost", "λ = 0", "Layer 7", "Layer 0, head 8"]
        print_table(header, development_rows(development))
    draw_figures(development, arguments.figures, arguments.offset)
    print_table(
        ["AUC × 100", "Without structure", "With structure"],
        comparison_rows(pairs, arguments.offset),
    )


if __name__ == "__main__":
    main()
