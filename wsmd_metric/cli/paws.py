"""`wsmd paws`."""

import json
import warnings
from dataclasses import replace
from typing import Annotated, Any

import typer

from ..files.options import ReadOptions
from ..integrations import registration
from ..paper.options import PaperOptions
from ..sample import PAWS_SAMPLE
from ..similarity.options import SimilarityOptions
from .flags import AsJson, PairsFile, Preset, with_flags
from .messages import say


@with_flags(SimilarityOptions, PaperOptions)
def paws(
    file: PairsFile = None,
    *,
    sample: Annotated[
        bool, typer.Option("--sample", help="Use the 200 PAWS-Wiki pairs that ship with wsmd.")
    ] = False,
    limit: Annotated[int | None, typer.Option(min=2, help="Use only the first rows.")] = None,
    as_json: AsJson = False,
    preset: Preset = "default",
    options: dict[str, Any],
    reading: ReadOptions,
) -> None:
    """AUC and average precision on PAWS, with and without structure.

    Without a file, this loads the PAWS-Wiki validation split from the Hub.
    """
    from ..files.pairs import open_pairs

    if sample and file:
        raise ValueError("Give a file or --sample, not both.")
    if not (sample or file or reading.dataset or reading.predictions):
        config, split = reading.config or "labeled_final", reading.split or "validation"
        reading = replace(
            reading, dataset="google-research-datasets/paws", config=config, split=split
        )
    with open_pairs(PAWS_SAMPLE if sample else file, reading) as pairs:
        say(*pairs.notes)
        (first, second), labels = pairs.texts(), pairs.labels()

    import evaluate

    from ..inputs.validation import is_binary

    if not is_binary(labels):
        raise ValueError("PAWS labels are 0 or 1. For graded labels, use wsmd score.")
    rows = {"predictions": first[:limit], "references": second[:limit], "labels": labels[:limit]}
    metric = evaluate.load(registration.METRIC_PATH, preset, keep_in_memory=True)
    results = {"with_structure": metric.compute(**rows, **options)}
    if "fusion:structure-only" not in results["with_structure"]["signature"]:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the first run gave them
            results["without_structure"] = metric.compute(
                **rows, **options | {"structure_weight": 0}
            )
    _print_paws(results, len(first[:limit]), as_json)


def _print_paws(results: dict[str, dict[str, Any]], pairs: int, as_json: bool) -> None:
    kept = ("roc_auc", "average_precision", "calibrated_roc_auc", "signature")
    results = {
        name: {key: result[key] for key in kept if key in result}
        for name, result in results.items()
    }
    if as_json:
        print(json.dumps({"pairs": pairs, **results}))
        return
    print(f"{f'{pairs:,} pairs':<24}{'ROC AUC':>8}{'Average precision':>20}")
    for name, result in results.items():
        title = "WSMD" if name == "with_structure" else "WMD (without structure)"
        print(
            f"{title:<24}{100 * result['roc_auc']:>8.1f}{100 * result['average_precision']:>20.1f}"
        )
    print(f"Signature: {results['with_structure']['signature']}")
