"""The `wsmd` command. Results go to standard output, and messages to standard error."""

import io
import os
import sys
import warnings
from typing import Any

import typer

from . import (
    agree,
    check,
    compare,
    demo,
    download,
    explain,
    fit,
    ground,
    paws,
    register,
    report,
    score,
    tune,
)
from .messages import say, with_flags_named

app = typer.Typer(
    help="WSMD: the text similarity that notices who did what to whom.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for _command in (
    check.check,
    fit.fit,
    score.score,
    ground.ground,
    report.report,
    paws.paws,
    compare.compare,
    agree.agree,
    tune.tune,
    explain.explain,
    register.register,
    download.download,
    demo.demo,
):
    app.command()(_command)


def _show_warning(message: Any, *_: Any, **__: Any) -> None:
    say(with_flags_named(f"Warning: {message}"))


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a narrow locale must not lose a result
        sys.stdout.reconfigure(errors="backslashreplace")
    warnings.showwarning = _show_warning
    try:
        app(prog_name="wsmd", args=score.with_ray_address(sys.argv[1:]))
    except (ValueError, TypeError, OSError, ImportError) as error:
        if os.environ.get("WSMD_DEBUG"):
            raise
        say(with_flags_named(f"Error: {error}"))
        sys.exit(1)
