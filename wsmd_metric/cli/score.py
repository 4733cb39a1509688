"""`wsmd score`."""

import json
import re
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..files import writers
from ..files.options import ReadOptions
from ..inputs.rows import Against
from ..options.signatures import short_signature
from ..plumbing.atomic import replacing
from ..plumbing.notices import counted
from ..scoring.choosing import against_of, takes_questions
from ..scoring.presets import GATE_PRESET
from .flags import EVERY_PRODUCT, PRESET_HELP, AsJson, PairsFile, Restart, with_flags
from .gates import (
    FAILED,
    AllowRefusals,
    FailUnder,
    MaxContradiction,
    MinPassRate,
    RowGate,
    gate_option,
)
from .messages import in_words, say
from .outputs import refuse_overwriting

if TYPE_CHECKING:
    from ..files.pairs import Pairs
    from ..jobs.job import ScoredFile


def with_ray_address(arguments: list[str]) -> list[str]:
    """Typer has no flag with an optional value, so a bare `--ray` gets its value here."""
    address = re.compile(r"auto|local|\w+://.+|.+:\d+")
    return [
        "--ray=local" if argument == "--ray" and not address.fullmatch(following) else argument
        for argument, following in zip(arguments, [*arguments[1:], ""], strict=False)
    ]


@with_flags(*EVERY_PRODUCT, also={"question_column"})
def score(
    file: PairsFile = None,
    *,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="File for the scored rows; resumable.")
    ] = None,
    output_format: Annotated[
        str | None, typer.Option(help=f"{', '.join(writers.FORMATS)}.")
    ] = None,
    as_json: AsJson = False,
    restart: Restart = False,
    ray: Annotated[
        str | None, typer.Option(metavar="[ADDRESS]", help="Score on Ray: a local one, or ADDRESS.")
    ] = None,
    workers: Annotated[int | None, typer.Option(min=1, help="Number of Ray workers.")] = None,
    fail_under: FailUnder = None,
    max_contradiction: MaxContradiction = None,
    min_pass_rate: MinPassRate = None,
    allow_refusals: AllowRefusals = False,
    baseline: Annotated[
        Path | None,
        typer.Option(help="An earlier output, for --max-drop.", rich_help_panel="Gates"),
    ] = None,
    max_drop: Annotated[float | None, gate_option("How far the mean may fall below its.")] = None,
    measure: Annotated[
        str | None,
        typer.Option(
            help="What they test: similarity, precision or recall.", rich_help_panel="Gates"
        ),
    ] = None,
    preset: Annotated[
        str | None,
        typer.Option(
            help=f"{PRESET_HELP} Else default, strict for a gate, or that of the baseline.",
            rich_help_panel="Models",
        ),
    ] = None,
    options: dict[str, Any],
    reading: ReadOptions,
) -> None:
    """Write each row of a file with its score."""
    from ..files.pairs import open_pairs
    from .baseline import Baseline, preset_of

    output = None if str(output) == "-" else output
    kind = writers.output_format(output, output_format)
    if (baseline is None) != (max_drop is None):
        raise ValueError("--baseline and --max-drop go together.")
    if measure and fail_under is None and baseline is None:
        raise ValueError("--measure has no effect without --fail-under or --baseline.")
    gate = RowGate(
        measure or "similarity", fail_under, max_contradiction, min_pass_rate, allow_refusals
    )
    if workers and not ray:
        raise ValueError("--workers has no effect without --ray.")
    if output is None and (restart or (as_json and output_format)):
        flag = "--restart" if restart else "--output-format"
        raise ValueError(f"{flag} has no effect without --output.")
    refuse_overwriting(output, reading, file, baseline)
    baseline_preset = preset or (preset_of(baseline) if baseline else "default")
    if preset is None:
        is_default_gate = gate.is_set and baseline_preset == "default"
        preset = GATE_PRESET if is_default_gate else baseline_preset
    if allow_refusals and against_of(preset) is not Against.PASSAGES:
        raise ValueError("--allow-refusals has no effect without --preset grounding.")
    with ExitStack() as stack:
        pairs = stack.enter_context(
            open_pairs(
                file,
                reading,
                against=against_of(preset),
                questions=takes_questions(preset, options),
            )
        )
        say(*pairs.notes)
        labels = _labels_if_any(pairs, reading)
        earlier = Baseline(baseline, pairs, gate.measure) if baseline else None

        from ..jobs import chunks, job, on_ray
        from ..scorer import WSMD

        folder = stack.enter_context(job.work_folder(output, restart))
        scorer = WSMD(preset, **options)
        gate.for_measures(scorer.measures)
        as_earlier = (
            scorer if baseline_preset == preset or not earlier else WSMD(baseline_preset, **options)
        )
        if earlier and not as_earlier.needs_fit:
            earlier.require_signature(as_earlier.signature)
        runner = stack.enter_context(on_ray.ray_runner(ray, workers)) if ray else chunks.run_here
        scored = stack.enter_context(job.run_job(pairs, scorer, folder, say, runner))
        if output:
            with replacing(output) as draft, draft.open("wb") as written:
                scored.write(written, kind)
        elif not as_json:
            scored.write(sys.stdout.buffer, kind, with_signature=not sys.stdout.isatty())
        _summarise(scored, labels, as_json)
        passes = gate.passes(scored)
        if as_earlier is not scorer:
            say(f"The rows are scored under {baseline_preset} too, as the baseline was.")
            aside = stack.enter_context(job.work_folder(None, restart=False))
            scored = stack.enter_context(job.run_job(pairs, as_earlier, aside, say, runner))
        holds = not earlier or earlier.holds(scored, max_drop or 0)
    if not (passes and holds):
        raise typer.Exit(FAILED)


def _summarise(scored: "ScoredFile", labels: Any, as_json: bool) -> None:
    from ..analysis.summary import label_figures, summary_of
    from ..scoring.review import beside_the_mean

    threshold = scored.scorer.threshold
    if as_json:
        print(json.dumps(summary_of(scored.scores(), labels, threshold)))
        return
    scores = scored.scores()
    names = ("distance", "similarity", *scores.optional_measures())
    figures = {f"mean {name}": scores.mean(name) for name in names}
    figures |= label_figures(scores, labels, threshold)
    say(
        f"{counted(scored.pairs.count, 'row')}: {in_words(figures)}",
        *beside_the_mean(scores.troubles),
        f"Signature: {scored.signature}",
        f"In short: {short_signature(scored.signature)}",
    )


def _labels_if_any(pairs: "Pairs", reading: ReadOptions) -> Any:
    """Labels that were asked for must be sound. Those that were only found need not be."""
    try:
        return None if pairs.roles.label is None else pairs.labels()
    except ValueError as error:
        if reading.label_column:
            raise
        say(f"Warning: the labels are not used: {error}")
        return None
