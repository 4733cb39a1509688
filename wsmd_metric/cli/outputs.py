"""Checks on a command's output file, made before the work."""

import os
import sys
import tempfile
from pathlib import Path

from ..files.options import ReadOptions
from ..plumbing.atomic import remove_drafts


def refuse_overwriting(output: Path | None, reading: ReadOptions, *files: Path | None) -> None:
    """Refuse an output that is one of the files that the command reads."""
    read = filter(None, [*files, *(reading.predictions or []), *(reading.references or [])])
    if output and output.exists() and any(_is_same_file(path, output) for path in read):
        raise ValueError(f"--output {output} is also the input. Choose another name.")


def _is_same_file(path: Path, output: Path) -> bool:
    """Standard input is a file too, if the shell has redirected it."""
    try:
        read = os.fstat(sys.stdin.fileno()) if str(path) == "-" else path.stat()
    except (OSError, ValueError):  # reading it names the fault
        return False
    return os.path.samestat(read, output.stat())


def require_writable(output: Path, *endings: str) -> None:
    """Refuse an output that cannot be written, and clear what a killed run left of it."""
    if endings and output.suffix.lower() not in endings:
        raise ValueError(f"--output must end in {' or '.join(endings)}, and {output} does not.")
    try:
        tempfile.TemporaryFile(dir=output.absolute().parent).close()
    except OSError as error:
        raise OSError(f"Cannot write {output}: {error.strerror}") from None
    if output.is_dir():
        raise OSError(f"Cannot write {output}: it is a folder.")
    remove_drafts(output)
