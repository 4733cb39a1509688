"""`wsmd compare`."""

import json
from typing import Annotated, Any

import typer

from ..files.options import ReadOptions
from ..notices import printable
from .flags import AsJson, Measure, PairsFile, Preset, Seed, with_flags
from .messages import say


@with_flags
def compare(
    file: PairsFile = None,
    *,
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
    from ..files.pairs import open_pairs

    reading.refuse("a comparison", "label_column")
    with open_pairs(file, reading, systems=True) as pairs:
        say(*pairs.notes)
        rows, noun = list(pairs), pairs.table.noun
        names = [printable(pairs.table.columns[column]) for column in pairs.roles.predictions]
    if len(set(names)) < 2:
        raise ValueError(
            "A comparison needs two systems or more: repeat -p or --prediction-column."
        )

    from ..analysis import comparison
    from ..scorer import WSMD

    systems = {name: [row.predictions[at] for row in rows] for at, name in enumerate(names)}
    result = comparison.compare(
        systems,
        [row.references for row in rows],
        scorer=WSMD(preset, **options),
        resamples=resamples,
        seed=seed,
        rows_shown=show,
        measure=measure,
    )
    if as_json:
        print(json.dumps(result.to_dict()))
        return
    print(result)
    for difference in (difference for difference in result.differences if difference.rows):
        print(f"\nWhere {difference.first} and {difference.second} differ most")
        for row in difference.rows:
            print(f"  {noun} {rows[row].number}, reference: {printable(rows[row].references[0])}")
            for name in (difference.first, difference.second):
                print(
                    f"    {result.measures[measure][name][row]:.3f} {name}:",
                    printable(systems[name][row]),
                )
    print(f"\nSignature: {result.signature}")
