"""Messages for the person at the terminal."""

import sys
from collections.abc import Mapping

from ..common.notices import printable


def say(*lines: str) -> None:
    for line in lines:
        print("\n".join(map(printable, line.split("\n"))), file=sys.stderr)


def in_words(figures: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {value:.4f}" for name, value in figures.items())
