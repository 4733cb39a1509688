"""Messages for the person at the terminal."""

import re
import sys
from collections.abc import Mapping

from ..plumbing.notices import printable
from ..scoring.settings import Settings

_AS_IN_PYTHON = re.compile(r'\b([a-z_]+)=(?:"([\w-]+)"|(True|False))')


def say(*lines: str) -> None:
    for line in lines:
        print("\n".join(map(printable, line.split("\n"))), file=sys.stderr)


def with_flags_named(message: str) -> str:
    """Respell a message's options for the shell: `lang="de"` becomes `--lang de`."""

    def as_flag(found: re.Match[str]) -> str:
        flag = found[1].replace("_", "-")
        if found[1] not in Settings.__dataclass_fields__:
            return found[0]
        return f"--{flag} {found[2]}" if found[2] else f"--{'no-' * (found[3] == 'False')}{flag}"

    return _AS_IN_PYTHON.sub(as_flag, message)


def in_words(figures: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {value:.4f}" for name, value in figures.items())
