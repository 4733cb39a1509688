"""Checks on what callers pass in, made once at the public boundary."""

import numbers
from collections.abc import Iterable, Iterator, Mapping, Set
from typing import Any

import numpy as np

from ..options.values import checked, count
from ..plumbing.notices import printable
from .reasoning import answer_span

MAX_CHARACTERS = 100_000


def _items(values: Any, name: str, kind: str) -> Iterator[Any]:
    if isinstance(values, str | bytes):
        raise TypeError(f"{name} must be a list of {kind}, not one string; wrap it as [{name}].")
    is_table = hasattr(values, "columns") or hasattr(values, "column_names")
    if not isinstance(values, Iterable) or isinstance(values, Mapping | Set) or is_table:
        raise TypeError(f"{name} must be a list of {kind}, not {type(values).__name__}.")
    if hasattr(values, "to_pylist"):
        return iter(values.to_pylist())
    return iter(values.tolist() if hasattr(values, "tolist") else values)


def as_list(values: Any, name: str) -> list[Any]:
    return list(_items(values, name, "texts"))


def as_text(value: Any, where: str, if_too_long: str = "") -> str:
    """Check one text. `where` names it in an error, and `if_too_long` is advice for one."""
    if not isinstance(value, str):
        raise TypeError(f"{where} is {repr(value)[:60]} ({type(value).__name__}), not a text.")
    if len(value) > MAX_CHARACTERS:  # reasoning is not scored, and does not count
        require_within_limit(value[slice(*answer_span(value))], where, if_too_long)
    try:
        value.encode()
    except UnicodeEncodeError as error:
        raise ValueError(f"{where} is not valid Unicode at character {error.start}.") from None
    return str(value)


def require_within_limit(text: str, where: str, if_too_long: str = "") -> None:
    """Refuse a text that is too long to score."""
    if len(text) > MAX_CHARACTERS:
        cause = f"{where} has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}."
        raise ValueError(f"{cause} {if_too_long}".strip())


def iter_texts(values: Any, name: str) -> Iterator[str]:
    for row, value in enumerate(_items(values, name, "texts")):
        yield as_text(value, f"{name}, row {row},")


def as_texts(values: Any, name: str) -> list[str]:
    return list(iter_texts(values, name))


def as_pairs(first: Any, second: Any) -> tuple[list[str], list[str]]:
    first, second = as_texts(first, "first"), as_texts(second, "second")
    require_same_length(first=first, second=second)
    return first, second


def require_same_length(**columns: Any) -> None:
    if len({len(column) for column in columns.values()}) > 1:
        lengths = ", ".join(f"{name} has {len(column)}" for name, column in columns.items())
        raise ValueError(f"The numbers of rows differ: {lengths}.")


def as_count(value: Any, name: str) -> int:
    return checked(name, value, count)


def as_numbers(values: Any, name: str = "labels") -> list[float]:
    found = []
    for row, value in enumerate(_items(values, name, "numbers")):
        if getattr(value, "shape", None) == ():  # a tensor or an array of one number
            value = value.item()
        if not isinstance(value, numbers.Real) or not np.isfinite(float(value)):
            raise ValueError(f"{name}, row {row}, is {repr(value)[:60]}, not a finite number.")
        found.append(float(value))
    return found


def as_labels(values: Any) -> np.ndarray:
    """Check binary (0 and 1) or graded labels, which must be able to rank pairs."""
    labels = np.array(as_numbers(values))
    placeholders = np.flatnonzero(labels == -1)
    if len(placeholders) and (labels[labels != -1] >= 0).all():
        raise ValueError(
            f"labels has -1 in {len(placeholders)} rows, first in row {placeholders[0]}. That is "
            "the placeholder for a hidden label: drop those rows, or recode a real class as 0."
        )
    if len(np.unique(labels)) < 2:
        raise ValueError(
            "labels has one class only, so no ranking can be measured; it needs both similar "
            "and dissimilar pairs."
        )
    return labels


def as_groups(values: Any, name: str) -> list[str]:
    """Name each row's group. Names that differ only in case or spacing take the first spelling."""
    spellings: dict[str, str] = {}
    texts = (printable("" if value is None else str(value)) for value in as_list(values, name))
    names = (" ".join(text.split()) or "(blank)" for text in texts)
    return [spellings.setdefault(group.casefold(), group) for group in names]


def is_binary(labels: np.ndarray) -> bool:
    return bool(np.isin(labels, (0, 1)).all())
