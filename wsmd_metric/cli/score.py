"""`wsmd score`."""

import json
import re
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..atomic import replacing
from ..files import writers
from ..files.options import ReadOptions
from ..files.table import counted
from ..settings import short_signature
from .flags import AsJson, PairsFile, Preset, with_flags
from .messages import in_words, say

if TYPE_CHECKING:
    from ..files.pairs import Pairs
    from ..jobs.job import ScoredFile

_BELOW_THRESHOLD = 3  # 1 is an error, and 2 a wrong flag
_ROWS_LISTED = 50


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
    output_format: Annotated[
        str | None, typer.Option(help=f"{', '.join(writers.FORMATS)}.")
    ] = None,
    as_json: AsJson = False,
    restart: Annotated[bool, typer.Option("--restart", help="Discard an interrupted run.")] = False,
    ray: Annotated[
        str | None, typer.Option(metavar="[ADDRESS]", help="Score on Ray: a local one, or ADDRESS.")
    ] = None,
    workers: Annotated[int | None, typer.Option(min=1, help="Number of Ray workers.")] = None,
    fail_under: Annotated[
        float | None, typer.Option(min=0, max=1, help="Exit with status 3 if a row is below this.")
    ] = None,
    measure: Annotated[
        str | None, typer.Option(help="What --fail-under tests: similarity, precision or recall.")
    ] = None,
    preset: Preset = "default",
    options: dict[str, Any],
    reading: ReadOptions,
) -> None:
    """Write each row of a file with its score."""
    from ..files.pairs import open_pairs

    output = None if str(output) == "-" else output
    kind = writers.output_format(output, output_format)
    if measure and fail_under is None:
        raise ValueError("--measure has no effect without --fail-under.")
    measure = measure or "similarity"
    if workers and not ray:
        raise ValueError("--workers has no effect without --ray.")
    if output is None and (restart or (as_json and output_format)):
        flag = "--restart" if restart else "--output-format"
        raise ValueError(f"{flag} has no effect without --output.")
    _refuse_overwriting(output, [file, *(reading.predictions or []), *(reading.references or [])])
    with ExitStack() as stack:
        pairs = stack.enter_context(open_pairs(file, reading))
        say(*pairs.notes)
        labels = _labels_if_any(pairs, reading)

        from ..analysis.report import label_figures, report
        from ..inputs import require_measure
        from ..jobs import chunks, job, on_ray
        from ..scorer import WSMD

        folder = stack.enter_context(job.work_folder(output, restart))
        scorer = WSMD(preset, **options)
        require_measure(measure, scorer.measures)
        runner = stack.enter_context(on_ray.ray_runner(ray, workers)) if ray else chunks.run_here
        scored = stack.enter_context(job.run_job(pairs, scorer, folder, say, runner))
        if output:
            with replacing(output) as draft, draft.open("wb") as written:
                scored.write(written, kind)
        if as_json:
            print(json.dumps(report(scored.scores(), labels, scorer.threshold)))
        else:
            if not output:
                scored.write(sys.stdout.buffer, kind, with_signature=not sys.stdout.isatty())
            figures = {f"mean {name}": value for name, value in scored.means().items()}
            if labels is not None:
                figures |= label_figures(scored.scores(), labels, scorer.threshold)
            say(
                f"{counted(pairs.count, 'row')}: {in_words(figures)}",
                f"Signature: {scored.signature}",
            )
            say(f"In short: {short_signature(scored.signature)}")
        failed = fail_under is not None and _list_failures(scored, measure, fail_under)
    if failed:
        raise typer.Exit(_BELOW_THRESHOLD)


def _list_failures(scored: "ScoredFile", measure: str, threshold: float) -> int:
    count, noun = 0, scored.pairs.table.noun
    for pair, values in scored.rows():
        if values[measure] < threshold:
            count += 1
            if count <= _ROWS_LISTED:
                say(f"  {noun} {pair.number}: {values[measure]:.3f} {pair.predictions[0][:80]!r}")
    say(f"{count:,} of {scored.pairs.count:,} rows have a {measure} below {threshold}.")
    return count


def _refuse_overwriting(output: Path | None, sources: list[Path | None]) -> None:
    if output and output.exists() and any(s and s.exists() and s.samefile(output) for s in sources):
        raise ValueError(f"--output {output} is also the input. Choose another name.")


def _labels_if_any(pairs: "Pairs", reading: ReadOptions) -> Any:
    """Labels that were asked for must be sound. Those that were only found need not be."""
    try:
        return None if pairs.roles.label is None else pairs.labels()
    except ValueError as error:
        if reading.label_column:
            raise
        say(f"Warning: the labels are not used: {error}")
        return None
