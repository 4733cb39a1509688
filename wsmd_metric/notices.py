"""What the package tells its user while it works: warnings and progress."""

import enum
import sys
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

_ROWS_NAMED = 10


class WSMDWarning(UserWarning):
    """Scores were computed, but something about them needs a look."""


class Trouble(enum.IntFlag):
    """Why a row could not be scored as it stands."""

    TRUNCATED = 1
    EMPTY = 2
    UNKNOWN_WORDS = 4

    @property
    def kinds(self) -> list["Trouble"]:
        return [kind for kind in Trouble if kind & self]

    @property
    def note(self) -> str:
        return ", ".join(str(kind.name).lower().replace("_", " ") for kind in self.kinds)

    def advice(self, max_tokens: int) -> str:
        return {
            Trouble.TRUNCATED: f"a text is over the limit of {max_tokens} tokens and was "
            'truncated; long_texts="error" refuses such texts.',
            Trouble.EMPTY: "a text is empty; its similarity to any other text is 0.",
            Trouble.UNKNOWN_WORDS: "many words are not in the model's vocabulary; set lang, or "
            "choose another model.",
        }[self]


class LongTextError(ValueError):
    """Keeps its rows, so that a job can name them as its file does."""

    def __init__(self, max_tokens: int, rows: Sequence[int], noun: str = "row") -> None:
        super().__init__(max_tokens, rows, noun)
        self.max_tokens, self.rows, self.noun = max_tokens, list(rows), noun

    def __str__(self) -> str:
        return (
            f"{_name_rows(self.rows, len(self.rows), self.noun)}: a text is over the limit of "
            f'{self.max_tokens} tokens, and long_texts is "error".'
        )


def _name_rows(rows: Sequence[int], count: int, noun: str) -> str:
    """Such as "3 rows (lines 2, 5, 9)". `rows` may be only the first few of `count`."""
    listed = ", ".join(map(str, rows[:_ROWS_NAMED])) + (", ..." if count > _ROWS_NAMED else "")
    return f"1 row ({noun} {listed})" if count == 1 else f"{count} rows ({noun}s {listed})"


def warn(message: str) -> None:
    """Attributed to the caller's own line, however deep in the package it arises."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("wsmd_metric"):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, WSMDWarning, stacklevel=level)


def warn_of_troubles(
    rows: Iterable[tuple[int, int]], max_tokens: int, *, noun: str = "row", prefix: str = ""
) -> None:
    """One warning for each kind of trouble among `rows`, which are numbers with their flags."""
    counts = dict.fromkeys(Trouble, 0)
    named: dict[Trouble, list[int]] = {kind: [] for kind in Trouble}
    for number, flags in rows:
        for kind in Trouble(flags).kinds if flags else ():
            counts[kind] += 1
            if counts[kind] <= _ROWS_NAMED:
                named[kind].append(number)
    for kind, count in counts.items():
        if count:
            warn(f"{prefix}{_name_rows(named[kind], count, noun)}: {kind.advice(max_tokens)}")


def progress_bar(total: int | None, description: str, unit: str, shown: bool = True) -> Any:
    """A bar that appears only on a terminal, and only once the work proves long."""
    from tqdm import tqdm

    hidden = None if shown else True
    return tqdm(total=total, desc=description, unit=unit, disable=hidden, delay=1, leave=False)
