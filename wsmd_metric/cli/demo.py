"""`wsmd demo`."""

from typing import Annotated

import typer


def demo(
    host: Annotated[
        str, typer.Option(help="0.0.0.0 opens the page to your network.")
    ] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(help="The first free one from 7860 unless given.")
    ] = None,
) -> None:
    """Start the demo page."""
    from ..demo import launch

    launch(host, port)
