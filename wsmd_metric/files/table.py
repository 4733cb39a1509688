"""What every source of rows becomes."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

MAX_ROW_CHARACTERS = 1_000_000

Row = tuple[int, list[Any]]  # its number as the user's editor shows it, and its cells


@dataclass
class Table:
    name: str
    columns: list[str]
    rows: Callable[[], Iterator[Row]]  # from the start at each call, in constant memory
    fingerprint: Callable[[], str]
    noun: str = "line"
    has_header: bool = True
    notes: list[str] = field(default_factory=list)  # each guess that was made in reading
    types: Any = None  # a pyarrow schema, where the source has one


def fingerprint_of(*paths: Path) -> Callable[[], str]:
    def fingerprint() -> str:
        hashed = hashlib.sha256()
        for path in paths:
            with path.open("rb") as file:
                while block := file.read(1 << 20):
                    hashed.update(block)
                hashed.update(str(file.tell()).encode())
        return hashed.hexdigest()

    return fingerprint


def distinct_names(names: Iterable[str]) -> list[str]:
    """A blank name becomes `column_3`, and a repeated one `name_2`."""
    taken: dict[str, None] = {}
    for number, name in enumerate(names, start=1):
        name = base = name or f"column_{number}"
        repeat = 1
        while name in taken:
            repeat += 1
            name = f"{base}_{repeat}"
        taken[name] = None
    return list(taken)


def row_too_long(name: str, where: str) -> ValueError:
    return ValueError(
        f"{name}, {where}: over the limit of {MAX_ROW_CHARACTERS:,} characters a row."
    )
