"""The outputs of several systems, lined up so that their rows belong to the same inputs."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from ..inputs.validation import as_groups
from ..plumbing.notices import printable
from .cell_values import as_number
from .columns import find_column
from .names import matching, plain_name
from .pairs import FileRow, Pairs
from .table import ReadError


class System(NamedTuple):
    texts: list[str]
    rows: list[FileRow]  # where each text stands in the file


def side_by_side(pairs: Pairs) -> dict[str, System]:
    """Read a file that has a column for each system."""
    rows = list(pairs)
    names = (printable(pairs.table.columns[column]) for column in pairs.roles.predictions)
    return {
        name: System([row.rows[at].prediction for row in rows], rows)
        for at, name in enumerate(names)
    }


def stacked(pairs: Pairs, system_column: str, segment_column: str | None) -> dict[str, System]:
    """Read a file that has a row for each output.

    Rows are paired by their segment, or else by their references. Repeats are paired in order.
    """
    rows, noun = list(pairs), pairs.table.noun
    names = as_groups(pairs.column(system_column, rows), system_column)
    inputs: list[Hashable] = [tuple(row.row.others) for row in rows]
    if segment_column:
        inputs = [str(cell).strip() for cell in pairs.column(segment_column, rows)]

    outputs: dict[str, dict[Hashable, FileRow]] = defaultdict(dict)
    first_rows: dict[Hashable, FileRow] = {}
    repeats: Counter[Hashable] = Counter()
    for row, name, of_input in zip(rows, names, inputs, strict=True):
        repeats[name, of_input] += 1
        key = of_input, repeats[name, of_input]
        outputs[name][key] = row
        if (first := first_rows.setdefault(key, row)).row.others != row.row.others:
            raise ValueError(
                f"{pairs.table.name}: {noun}s {first.number} and {row.number} have one segment, "
                "but different references."
            )

    shared = "segment" if segment_column else "reference"
    systems = {}
    for name, by_key in outputs.items():
        if lacking := [row.number for key, row in first_rows.items() if key not in by_key]:
            raise ValueError(
                f"{name} has no output for the {shared} in {noun} {lacking[0]}. A paired test "
                f"needs every system's output for every {shared}."
            )
        lined_up = [by_key[key] for key in first_rows]
        systems[name] = System([row.row.prediction for row in lined_up], lined_up)
    return systems


def numbers_of_systems(
    pairs: Pairs, systems: dict[str, System], name: str, is_stacked: bool
) -> dict[str, list[float]]:
    """Read another metric or a rating: one column if stacked, and else one for each system."""
    numbers = {}
    for system, outputs in systems.items():
        column = find_column(pairs.table, name) if is_stacked else _column_of(pairs, system, name)
        numbers[system] = [_number(pairs, row, column) for row in outputs.rows]
    return numbers


def _column_of(pairs: Pairs, system: str, name: str) -> int:
    plain_system, plain = plain_name(system), plain_name(name)
    found = matching(f"{plain_system}{plain}|{plain}{plain_system}", pairs.table.columns)
    if len(found) != 1:
        raise ReadError(
            f"{pairs.table.name} needs one column with the {name} of {system}, named like "
            f"{system}_{name}. {pairs.table.listed_columns()}"
        )
    return found[0]


def _number(pairs: Pairs, row: FileRow, column: int) -> float:
    if (number := as_number(row.cells[column])) is None:
        table, cell = pairs.table, str(row.cells[column])[:60]
        where = f"{table.name}, {table.noun} {row.number}, {table.columns[column]}"
        raise ReadError(f"{where}, is {cell!r}, and not a number.")
    return number
