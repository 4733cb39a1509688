"""`wsmd report`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..files.options import ReadOptions
from ..inputs.rows import Against
from ..plumbing.notices import printable
from ..scoring.choosing import against_of, takes_questions
from .flags import EVERY_PRODUCT, PairsFile, Preset, SystemColumn, with_flags
from .messages import say
from .outputs import refuse_overwriting, require_writable


@with_flags(*EVERY_PRODUCT, without={"label_column"}, also={"question_column", "expected_column"})
def report(
    file: PairsFile = None,
    *,
    output: Annotated[Path, typer.Option("--output", "-o", help="The HTML file to write.")],
    by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Count errors for each of its values.")
    ] = None,
    system_column: SystemColumn = None,
    preset: Preset = "default",
    options: dict[str, Any],
    reading: ReadOptions,
) -> None:
    """Write one page with the scores, the kinds of error, and the worst rows explained.

    For several systems, repeat -p or --prediction-column, or pass --system-column.
    """
    from ..files.pairs import open_pairs

    refuse_overwriting(output, reading, file)
    require_writable(output, ".html", ".htm")
    beside = [name for name in (by, system_column) if name]
    against = against_of(preset)
    has_systems = _has_systems(file, reading, beside, against)
    with open_pairs(
        file,
        reading,
        systems=has_systems,
        beside=beside,
        against=against,
        questions=takes_questions(preset, options),
        expected=against is Against.PASSAGES,
    ) as pairs:
        say(*pairs.notes)
        rows = list(pairs)
        systems = [printable(pairs.table.columns[column]) for column in pairs.roles.predictions]
        others = [printable(pairs.table.columns[column]) for column in pairs.roles.references]
        labels = [pairs.column(name, rows) for name in (system_column, by) if name]

    from ..reporting import Output, report_on
    from ..scorer import WSMD

    outputs = [
        Output(
            name=f"{pairs.table.noun} {pair.number}",
            labels=[*([system] if len(systems) > 1 else []), *(column[at] for column in labels)],
            row=row,
        )
        for at, pair in enumerate(rows)
        for system, row in zip(systems, pair.rows, strict=True)
    ]
    names = systems[0] if len(systems) == 1 else "Prediction", ", ".join(others[:3])
    result = report_on(outputs, WSMD(preset, **options), names)
    result.save(output)
    print(result)
    say(f"Saved {output}.", f"Signature: {result.signature}")


def _has_systems(
    file: Path | None, reading: ReadOptions, beside: list[str], against: Against
) -> bool:
    """Tell whether the flags name several systems, or no one column is the prediction."""
    from ..files.pairs import open_pairs
    from ..files.table import ReadError

    if len(reading.predictions or reading.prediction_column or []) > 1:
        return True
    if str(file) == "-":  # it can be read only once
        return False
    try:
        with open_pairs(file, reading, beside=beside, against=against, questions=True):
            return False
    except ReadError as error:
        return "--prediction-column" in error.flags
