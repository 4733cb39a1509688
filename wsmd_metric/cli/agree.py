"""`wsmd agree`."""

import json
from typing import Annotated, Any

import typer

from ..files.options import ReadOptions
from ..scoring.choosing import against_of, takes_questions
from ..scoring.gate import require_measure
from .flags import EVERY_PRODUCT, AsJson, Measure, PairsFile, Preset, Seed, SystemColumn, with_flags
from .messages import say


@with_flags(*EVERY_PRODUCT, also={"question_column"})
def agree(
    file: PairsFile = None,
    *,
    system_column: SystemColumn = None,
    segment_column: Annotated[
        str | None, typer.Option(help="Rows with one value here are resampled together.")
    ] = None,
    resamples: Annotated[int, typer.Option(min=1, help="For intervals.")] = 1000,
    seed: Seed = 0,
    measure: Measure = "similarity",
    as_json: AsJson = False,
    preset: Preset = "default",
    options: dict[str, Any],
    reading: ReadOptions,
) -> None:
    """Measure agreement with human ratings, over rows and over systems."""
    from ..files.pairs import open_pairs

    asks = takes_questions(preset, options)
    with open_pairs(file, reading, against=against_of(preset), questions=asks) as pairs:
        say(*pairs.notes)
        rows, ratings = list(pairs), pairs.labels()
        named = {"systems": system_column, "segments": segment_column}
        groups = {name: pairs.column(column) for name, column in named.items() if column}

    from ..analysis.human_ratings import human_agreement
    from ..scorer import WSMD, engine_of

    scorer = WSMD(preset, **options)
    require_measure(measure, scorer.measures)
    scores: Any = engine_of(scorer).score([pair.row for pair in rows])
    found = human_agreement(
        scores.measure(measure), ratings, **groups, resamples=resamples, seed=seed
    )
    about = {"measure": measure, "signature": scores.signature}
    print(json.dumps(found.to_dict() | about) if as_json else found)
    say(f"Signature: {scores.signature}")
