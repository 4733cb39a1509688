"""`wsmd compare`."""

import json
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..files.options import ReadOptions
from ..plumbing.notices import printable
from ..scoring.choosing import against_of, takes_questions
from .flags import (
    EVERY_PRODUCT,
    AsJson,
    Measure,
    PairsFile,
    Preset,
    Seed,
    SegmentColumn,
    SystemColumn,
    with_flags,
)
from .messages import say

if TYPE_CHECKING:
    from ..analysis.comparison import Comparison
    from ..files.pairs import FileRow

_SHOWN_CHARACTERS = 2000
Systems = dict[str, list[str]]


@with_flags(*EVERY_PRODUCT, also={"question_column"})
def compare(
    file: PairsFile = None,
    *,
    by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Also compare within each of its values.")
    ] = None,
    system_column: SystemColumn = None,
    segment_column: SegmentColumn = None,
    with_column: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="Another metric or a rating to show; may repeat."),
    ] = None,
    lower_is_better: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="The same, for a count of errors.")
    ] = None,
    table: Annotated[str | None, typer.Option(help="Print a table: markdown or latex.")] = None,
    resamples: Annotated[int, typer.Option(min=1, help="For intervals and tests.")] = 10_000,
    seed: Seed = 0,
    measure: Measure = "similarity",
    show: Annotated[int, typer.Option(min=0, help="Rows shown for each two systems.")] = 3,
    as_json: AsJson = False,
    preset: Preset = "default",
    options: dict[str, Any],
    reading: ReadOptions,
) -> None:
    """Compare systems against the same references.

    Repeat -p or --prediction-column for each system.
    """
    from ..analysis.tables import require_style
    from ..files.pairs import open_pairs
    from ..files.systems import numbers_of_systems, side_by_side, stacked

    if reading.label_column:
        raise ValueError(
            "--label-column has no effect on a comparison; --with-column shows ratings."
        )
    if table is not None:
        require_style(table)
        if as_json:
            raise ValueError("Give --table or --json, not both.")
    if segment_column and not system_column:
        raise ValueError("--segment-column has no effect without --system-column.")
    beside = [name for name in (by, system_column, segment_column) if name]
    with open_pairs(
        file,
        reading,
        systems=not system_column,
        beside=beside,
        against=against_of(preset),
        questions=takes_questions(preset, options),
    ) as pairs:
        say(*pairs.notes)
        outputs = (
            stacked(pairs, system_column, segment_column) if system_column else side_by_side(pairs)
        )
        systems = {name: system.texts for name, system in outputs.items()}
        rows = next(iter(outputs.values())).rows
        groups = None if by is None else pairs.column(by, rows)
        others = {
            printable(name): numbers_of_systems(pairs, outputs, name, bool(system_column))
            for name in [*(with_column or []), *(lower_is_better or [])]
        }
    if len(systems) < 2:
        raise ValueError(
            "A comparison needs two systems or more: repeat -p or --prediction-column, or pass "
            "--system-column."
        )

    from ..analysis import comparison
    from ..scorer import WSMD

    result = comparison.compare(
        systems,
        [pair.row.others for pair in rows],
        questions=[pair.row.question for pair in rows],
        scorer=WSMD(preset, **options),
        resamples=resamples,
        seed=seed,
        rows_shown=show,
        measure=measure,
        by=groups,
        others=others,
        lower_is_better=list(map(printable, lower_is_better or [])),
    )
    if as_json:
        print(json.dumps(result.to_dict()))
    elif table:
        print(result.to_table(table))
        say(f"Signature: {result.signature}")
    else:
        _print_with_rows(result, systems, rows, pairs.table.noun)


def _print_with_rows(
    result: "Comparison", systems: Systems, rows: list["FileRow"], noun: str
) -> None:
    print(result)
    for difference in (difference for difference in result.differences if difference.rows):
        print(f"\nWhere {difference.first} and {difference.second} differ most")
        for row in difference.rows:
            reference = printable(rows[row].row.others[0][:_SHOWN_CHARACTERS])
            print(f"  {noun} {rows[row].number}, reference: {reference}")
            for name in (difference.first, difference.second):
                score = result.measures[result.measure][name][row]
                print(f"    {score:.3f} {name}:", printable(systems[name][row]))
    print(f"\nSignature: {result.signature}\nIn short: {result.short_signature}")
