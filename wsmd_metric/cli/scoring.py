"""`wsmd register`, `wsmd score` and `wsmd paws`."""

import json
import re
import sys
import warnings
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .. import registration
from ..atomic import replacing
from ..files.options import ReadOptions
from ..sample import PAWS_SAMPLE
from .flags import AsJson, PairsFile, Preset, with_flags
from .messages import in_words, say

if TYPE_CHECKING:
    from ..files.pairs import Pairs


def register() -> None:
    """Make evaluate.load("wsmd") work on this machine."""
    say(f'Registered: evaluate.load("wsmd") now reads {registration.register()}')


def with_ray_address(arguments: list[str]) -> list[str]:
    """Typer has no flag with an optional value, so a bare `--ray` gets its value here."""
    address = re.compile(r"auto|local|\w+://.+|.+:\d+")
    return [
        "--ray=local" if argument == "--ray" and not address.fullmatch(following) else argument
        for argument, following in zip(arguments, [*arguments[1:], ""], strict=False)
    ]


@with_flags
def score(
    file: PairsFile = None,
    *,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="File for the scored rows; resumable.")
    ] = None,
    output_format: Annotated[str | None, typer.Option(help="csv, tsv, jsonl or parquet.")] = None,
    as_json: AsJson = False,
    restart: Annotated[bool, typer.Option("--restart", help="Discard an interrupted run.")] = False,
    ray: Annotated[
        str | None, typer.Option(metavar="[ADDRESS]", help="Score on Ray: a local one, or ADDRESS.")
    ] = None,
    workers: Annotated[int | None, typer.Option(min=1, help="Number of Ray workers.")] = None,
    preset: Preset = "default",
    options: dict[str, Any],
    reading: ReadOptions,
) -> None:
    """Write each row of a file with its score."""
    from ..files import writers
    from ..files.pairs import open_pairs

    output = None if str(output) == "-" else output
    kind = writers.output_format(output, output_format)
    if workers and not ray:
        raise ValueError("--workers has no effect without --ray.")
    if output is None and (restart or (as_json and output_format)):
        raise ValueError(
            f"--{'restart' if restart else 'output-format'} has no effect without --output."
        )
    sources = [file, *(reading.predictions or []), *(reading.references or [])]
    if output and output.exists() and any(s and s.exists() and s.samefile(output) for s in sources):
        raise ValueError(f"--output {output} is also the input. Choose another name.")
    with ExitStack() as stack:
        pairs = stack.enter_context(open_pairs(file, reading))
        say(*pairs.notes)
        labels = _labels_if_any(pairs, reading)

        from ..analysis.report import label_figures, report
        from ..jobs import chunks, job
        from ..ray import ray_runner
        from ..scorer import WSMD

        folder = stack.enter_context(job.work_folder(output, restart))
        scorer = WSMD(preset, **options)
        runner = stack.enter_context(ray_runner(ray, workers)) if ray else chunks.run_here
        scored = stack.enter_context(job.run_job(pairs, scorer, folder, say, runner))
        if output:
            with replacing(output) as draft, draft.open("wb") as written:
                scored.write(written, kind)
        if as_json:
            print(json.dumps(report(scored.scores(), labels, scorer.threshold)))
            return
        if not output:
            scored.write(sys.stdout.buffer, kind, with_signature=not sys.stdout.isatty())
        figures = dict(zip(("mean distance", "mean similarity"), scored.means(), strict=True))
        if labels is not None:
            figures |= label_figures(scored.scores(), labels, scorer.threshold)
        say(f"{pairs.count:,} rows: {in_words(figures)}", f"Signature: {scored.signature}")


def _labels_if_any(pairs: "Pairs", reading: ReadOptions) -> Any:
    """Labels that were asked for must be sound. Those that were only found need not be."""
    try:
        return None if pairs.roles.label is None else pairs.labels()
    except ValueError as error:
        if reading.label_column:
            raise
        say(f"Warning: the labels are not used: {error}")
        return None


@with_flags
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

    import datasets
    import evaluate

    from ..inputs import is_binary

    columns = {"sentence1": first[:limit], "sentence2": second[:limit], "label": labels[:limit]}
    data = datasets.Dataset.from_dict(columns)
    if not is_binary(labels):
        raise ValueError("PAWS labels are 0 or 1. For graded labels, use wsmd score.")
    rows = {
        "predictions": data["sentence1"],
        "references": data["sentence2"],
        "labels": data["label"],
    }
    metric = evaluate.load(registration.METRIC_PATH, preset, keep_in_memory=True)
    results = {"with_structure": metric.compute(**rows, **options)}
    if "fusion:structure-only" not in results["with_structure"]["signature"]:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the first run gave them
            results["without_structure"] = metric.compute(
                **rows, **options | {"structure_weight": 0}
            )
    _print_paws(results, len(data), as_json)


def _print_paws(results: dict[str, dict[str, Any]], pairs: int, as_json: bool) -> None:
    kept = ("roc_auc", "average_precision", "calibrated_roc_auc", "signature")
    results = {name: {k: one[k] for k in kept if k in one} for name, one in results.items()}
    if as_json:
        print(json.dumps({"pairs": pairs, **results}))
        return
    print(f"{f'{pairs:,} pairs':<24}{'ROC AUC':>8}{'Average precision':>20}")
    for name, one in results.items():
        title = "WSMD" if name == "with_structure" else "WMD (without structure)"
        print(f"{title:<24}{100 * one['roc_auc']:>8.1f}{100 * one['average_precision']:>20.1f}")
    print(f"Signature: {results['with_structure']['signature']}")
