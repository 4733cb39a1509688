"""`wsmd tune`."""

import json
import tempfile
from pathlib import Path
from typing import Annotated, Any

import typer

from ..files.options import ReadOptions
from ..paper.options import PaperOptions
from ..similarity.options import SimilarityOptions
from .flags import AsJson, PairsFile, Preset, Seed, with_flags
from .messages import say


@with_flags(SimilarityOptions, PaperOptions)
def tune(
    file: PairsFile = None,
    *,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="Folder for the tuned scorer and its figures.")
    ],
    select: Annotated[str | None, typer.Option(help="heads, layer, range or keep.")] = None,
    top: Annotated[
        int | None, typer.Option(help="How many heads to choose; 8 unless given.")
    ] = None,
    calibrate: Annotated[
        bool, typer.Option("--calibrate", help="Also fit probabilities and a threshold.")
    ] = False,
    ignore_labels: Annotated[
        bool, typer.Option("--ignore-labels", help="Rank by attention variability.")
    ] = False,
    seed: Seed = 0,
    as_json: AsJson = False,
    preset: Preset = "default",
    options: dict[str, Any],
    reading: ReadOptions,
) -> None:
    """Choose layers or heads for your pairs, and save a scorer that --preset takes."""
    from ..files.pairs import open_pairs

    with open_pairs(file, reading) as pairs:
        say(*pairs.notes)
        first, second = pairs.texts()
        has_labels = not ignore_labels and (calibrate or pairs.roles.label is not None)
        labels = pairs.labels() if has_labels else None
    if labels is None:
        say("No labels are used: layers are ranked by attention variability (--label-column).")
    nearest_existing = next(path for path in (output, *output.absolute().parents) if path.exists())
    try:
        tempfile.TemporaryFile(dir=nearest_existing).close()
    except OSError as error:
        raise OSError(f"Cannot write {output}: {error.strerror}") from None

    from .. import tuning
    from ..scorer import WSMD

    scorer = WSMD(preset, **options)
    result = tuning.tune(
        first, second, labels, scorer=scorer, select=select, top=top, calibrate=calibrate, seed=seed
    )
    result.save(output)
    print(json.dumps(result.to_dict()) if as_json else result)
    say(f"Saved. Use it with --preset {output}; heads.png and layers.png are there too.")
