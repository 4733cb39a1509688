"""Tells numbers, names and sentences apart in cells."""

import math
import re
from collections.abc import Sequence
from typing import Any

_TRUTH_VALUES = {"true": 1.0, "yes": 1.0, "y": 1.0, "false": 0.0, "no": 0.0, "n": 0.0}
_NUMBER = re.compile(r"[-+]?(\d+(?:[.,]\d*)?|[.,]\d+)(e[-+]?\d+)?%?")


def ends_as_sentence(cell: Any) -> bool:
    return str(cell).strip().endswith(tuple(".!?。"))


def is_sentence(cell: Any) -> bool:
    """Tell whether a cell is too long for a usual column name, or ends as a sentence does."""
    text = str(cell).strip()
    return len(text.split()) > 3 or len(text) > 30 or ends_as_sentence(text)


def holds_numbers(cells: Sequence[Any], words: bool = True) -> bool:
    """Tell whether there are cells and all are numbers. With `words`, yes and no count too."""
    if not words and any(str(cell).strip().casefold() in _TRUTH_VALUES for cell in cells):
        return False
    return bool(cells) and all(as_number(cell) is not None for cell in cells)


def as_number(cell: Any) -> float | None:
    """Read a finite number, also from yes and no, a decimal comma or a percentage."""
    divisor = 1
    if isinstance(cell, str):
        cell = cell.strip().casefold().replace("\u2212", "-")
        if cell in _TRUTH_VALUES:
            return _TRUTH_VALUES[cell]
        if not _NUMBER.fullmatch(cell):
            return None
        divisor = 100 if cell.endswith("%") else 1
        cell = cell.replace(",", ".").removesuffix("%")
    try:
        return float(cell) / divisor if math.isfinite(float(cell)) else None
    except (TypeError, ValueError, OverflowError):
        return None
