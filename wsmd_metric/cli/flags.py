"""Turns the declared options into command-line flags."""

import inspect
from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from ..files.options import ReadOptions
from ..settings import PRESETS, Settings

PairsFile = Annotated[
    Path | None,
    typer.Argument(help="CSV, TSV, JSON Lines, Parquet or Excel file; - for standard input."),
]
Preset = Annotated[
    str,
    typer.Option(
        help=f"{', '.join(PRESETS)}, or a saved scorer's folder.", rich_help_panel="Scoring"
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Measure = Annotated[str, typer.Option(help="similarity, precision or recall.")]
SystemColumn = Annotated[
    str | None, typer.Option(help="Names each row's system, where a row has one output.")
]
SegmentColumn = Annotated[
    str | None, typer.Option(help="With --system-column: rows with one value are paired.")
]
Seed = Annotated[int, typer.Option(min=0, help="Seed of the resampling.")]

_GROUPS = {"options": (Settings, "Scoring"), "reading": (ReadOptions, "Reading")}


def with_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Expand a command's `options` and `reading` parameters into one flag for each field."""
    own = inspect.signature(command).parameters
    groups = {name: group for name, group in _GROUPS.items() if name in own}
    parameters = [parameter for name, parameter in own.items() if name not in groups]
    for declaration, panel in groups.values():
        parameters += [_parameter(field, panel) for field in fields(declaration)]

    @wraps(command)
    def expanded(**values: Any) -> None:
        for name, (declaration, _) in groups.items():
            taken = {field.name: values.pop(field.name) for field in fields(declaration)}
            given = {key: value for key, value in taken.items() if value not in (None, [])}
            values[name] = ReadOptions(**given) if declaration is ReadOptions else given
        command(**values)

    expanded.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    expanded.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return expanded


def _parameter(field: Any, panel: str) -> inspect.Parameter:
    kind, flag = field.metadata["typed_as"], field.name.replace("_", "-")
    names = [
        f"--{flag}/--no-{flag}" if kind is bool else f"--{flag}",
        *field.metadata.get("names", ()),
    ]
    option = typer.Option(
        *names, help=field.metadata["help"], rich_help_panel=panel, show_default=False
    )
    return inspect.Parameter(
        field.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=None,
        annotation=Annotated[kind | None, option],
    )
