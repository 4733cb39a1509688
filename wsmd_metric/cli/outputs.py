"""Checks on a command's output file, made before the work."""

import tempfile
from pathlib import Path

from ..files.options import ReadOptions


def refuse_overwriting(output: Path | None, reading: ReadOptions, *files: Path | None) -> None:
    """Refuse an output that is one of the files that the command reads."""
    read = filter(None, [*files, *(reading.predictions or []), *(reading.references or [])])
    if output and output.exists() and any(path.exists() and path.samefile(output) for path in read):
        raise ValueError(f"--output {output} is also the input. Choose another name.")


def require_writable(output: Path, *endings: str) -> None:
    if output.suffix.lower() not in endings:
        raise ValueError(f"--output must end in {' or '.join(endings)}, and {output} does not.")
    try:
        tempfile.TemporaryFile(dir=output.absolute().parent).close()
    except OSError as error:
        raise OSError(f"Cannot write {output}: {error.strerror}") from None
    if output.is_dir():
        raise OSError(f"Cannot write {output}: it is a folder.")
