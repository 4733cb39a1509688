"""What the package tells its user while it works: warnings and progress."""

import warnings
from collections.abc import Sequence
from typing import Any

_ROWS_NAMED = 10


class WSMDWarning(UserWarning):
    """Scores were computed, but something about them needs a look."""


class RowsWarning(WSMDWarning):
    """A warning about some rows. It keeps them, so that a job can add up its chunks."""

    def __init__(self, problem: str, rows: Sequence[int], count: int | None = None) -> None:
        super().__init__(problem, rows, count)
        self.problem, self.rows = problem, list(rows[:_ROWS_NAMED])
        self.count = len(rows) if count is None else count

    def __str__(self) -> str:
        return f"{name_rows(self.rows, self.count)}: {self.problem}"


class RowsError(ValueError):
    """An error about some rows, which a job renumbers from its chunk to its file."""

    def __init__(self, problem: str, rows: Sequence[int]) -> None:
        super().__init__(problem, rows)
        self.problem, self.rows = problem, list(rows)

    def __str__(self) -> str:
        return f"{name_rows(self.rows[:_ROWS_NAMED], len(self.rows))}: {self.problem}"


def name_rows(rows: Sequence[int], count: int) -> str:
    listed = ", ".join(map(str, rows)) + (", ..." if count > len(rows) else "")
    return f"1 row (row {listed})" if count == 1 else f"{count} rows (rows {listed})"


def warn(message: str | WSMDWarning) -> None:
    warnings.warn(WSMDWarning(message) if isinstance(message, str) else message, stacklevel=3)


def progress_bar(total: int | None, description: str, unit: str, shown: bool = True) -> Any:
    """A bar that appears only on a terminal, and only once the work proves long."""
    from tqdm import tqdm

    return tqdm(
        total=total,
        desc=description,
        unit=unit,
        disable=None if shown else True,
        delay=1,
        leave=False,
    )
