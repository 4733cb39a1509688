"""`wsmd explain`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from .flags import EVERY_PRODUCT, AsJson, Preset, with_flags
from .outputs import require_writable


@with_flags(*EVERY_PRODUCT)
def explain(
    first: Annotated[str, typer.Argument(help="A text.")],
    second: Annotated[str, typer.Argument(help="The text to compare it with, or its source.")],
    *,
    question: Annotated[str | None, typer.Option(help="The question that was answered.")] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Also save it as .html, .png, .svg, .pdf or .json."),
    ] = None,
    as_json: AsJson = False,
    preset: Preset = "default",
    options: dict[str, Any],
) -> None:
    """Show which words and relations make two texts differ."""
    from ..scorer import WSMD

    if output:
        require_writable(output)
    explanation = WSMD(preset, **options).explain(first, second, question=question)
    print(json.dumps(explanation.to_dict()) if as_json else explanation)
    if output:
        explanation.save(output)
