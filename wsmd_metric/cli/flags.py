"""Turns the declared options into command-line flags."""

import inspect
from collections.abc import Callable, Collection
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from ..encoding.options import DocumentOptions, EncodingOptions
from ..files.options import ReadOptions
from ..grounding.options import GroundingOptions
from ..method.options import StructureOptions
from ..models.options import ClassifierOptions, ModelOptions
from ..paper.options import PaperOptions
from ..scoring.presets import PRESETS
from ..scoring.settings import Settings
from ..similarity.options import SimilarityOptions

PairsFile = Annotated[
    Path | None,
    typer.Argument(help="CSV, TSV, JSON Lines, Parquet or Excel file; - for standard input."),
]
PRESET_HELP = f"{', '.join(PRESETS)}, or a saved scorer's folder."
Preset = Annotated[str, typer.Option(help=PRESET_HELP, rich_help_panel="Models")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Restart = Annotated[bool, typer.Option("--restart", help="Discard an interrupted run.")]
Measure = Annotated[str, typer.Option(help="similarity, precision or recall.")]
SystemColumn = Annotated[
    str | None, typer.Option(help="Names each row's system, where a row has one output.")
]
SegmentColumn = Annotated[
    str | None, typer.Option(help="With --system-column: rows with one value are paired.")
]
Seed = Annotated[int, typer.Option(min=0, help="Seed of the resampling.")]

EVERY_PRODUCT = SimilarityOptions, PaperOptions, GroundingOptions

JudgeFolder = Annotated[
    Path | None, typer.Option(metavar="FOLDER", help="A judge that wsmd fit saved.")
]

OF_ANSWERS = ("question_column", "expected_column", "source_column")  # of few commands

Command = Callable[..., None]

# A flag's panel in `--help`, by the first of these classes that declares its option.
_PANELS = {
    ModelOptions: "Models",
    ClassifierOptions: "Models",
    DocumentOptions: "Texts",
    StructureOptions: "Structure (not under grounding)",
    SimilarityOptions: "default and strict",
    PaperOptions: "The paper's presets",
}


def with_flags(
    *products: type[EncodingOptions],
    without: Collection[str] = (),
    also: Collection[str] = (),
) -> Callable[[Command], Command]:
    """Expand a command's `options` and `reading` parameters into one flag for each field.

    Args:
        products: The options of the products that the command can run.
        without: The names of fields that do not apply to it.
        also: The names of those that apply to few commands, and to this one.
    """
    without = {*without, *OF_ANSWERS} - set(also)
    applicable = {field.name for product in products for field in fields(product)}
    declared = {
        "options": [field for field in fields(Settings) if field.name in applicable],
        "reading": [field for field in fields(ReadOptions) if field.metadata],
    }

    def expand(command: Command) -> Command:
        own = inspect.signature(command).parameters
        groups = {
            name: [field for field in group if field.name not in without]
            for name, group in declared.items()
            if name in own
        }
        parameters = [parameter for name, parameter in own.items() if name not in groups]
        parameters += [_parameter(field) for group in groups.values() for field in group]

        @wraps(command)
        def expanded(**values: Any) -> None:
            lang = values.get("lang")
            for name, group in groups.items():
                taken = {field.name: values.pop(field.name) for field in group}
                given = {key: value for key, value in taken.items() if value not in (None, [])}
                values[name] = ReadOptions(**given, lang=lang) if name == "reading" else given
            command(**values)

        expanded.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        expanded.__annotations__ = {one.name: one.annotation for one in parameters}
        return expanded

    return expand


def _panel_of(name: str) -> str:
    owners = (options for options in _PANELS if name in options.__dataclass_fields__)
    return next((_PANELS[options] for options in owners), "Reading")


def _parameter(field: Any) -> inspect.Parameter:
    kind, flag = field.metadata["typed_as"], field.name.replace("_", "-")
    names = [
        f"--{flag}/--no-{flag}" if kind is bool else f"--{flag}",
        *field.metadata.get("names", ()),
    ]
    option = typer.Option(
        *names,
        help=field.metadata["help"],
        rich_help_panel=_panel_of(field.name),
        show_default=False,
    )
    return inspect.Parameter(
        field.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=None,
        annotation=Annotated[kind | None, option],
    )
