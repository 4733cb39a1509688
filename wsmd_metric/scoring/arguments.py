"""Shows the options, from their one definition, to editors and to `help`."""

import inspect
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Concatenate, ParamSpec

from .settings import Settings

Parameters = ParamSpec("Parameters")


@dataclass(frozen=True, kw_only=True)
class Arguments(Settings):
    """What `WSMD` takes: the options, some of them in more forms than `Settings` keeps."""

    preset: str | Path = field(default="default", kw_only=False)
    model: Any = None
    tokenizer: Any = None
    parses: Mapping[str, Sequence[int]] | None = None
    layers: Any = None
    heads: Any = None
    entailment_model: Any = None
    cache_dir: Any = None
    device: Any = None
    dtype: Any = "float32"


def takes_the_arguments_of(
    source: Callable[Parameters, Any],
) -> Callable[[Callable[..., None]], Callable[Concatenate[Any, Parameters], None]]:
    """Give a constructor that takes `**options` the signature of `source`, and describe them."""

    def decorate(constructor: Any) -> Any:
        instance = inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)
        parameters = inspect.signature(source).parameters.values()
        constructor.__signature__ = inspect.Signature([instance, *parameters])
        own_text = inspect.cleandoc(constructor.__doc__ or "")
        constructor.__doc__ = f"{own_text}\n\nOptions:\n{_described_options()}"
        return constructor

    return decorate


def _described_options() -> str:
    lines = (f"{option.name}: {option.metadata['help']}" for option in fields(Settings))
    return "\n".join(
        textwrap.fill(line, 96, initial_indent=" " * 4, subsequent_indent=" " * 8) for line in lines
    )
