"""Readers that turn an option's value, as Python or as typed on a command line, into one form.

Each raises `ValueError` with the words that complete "<option> must be ...".
"""

import numbers
import operator
import os
import re
from collections.abc import Callable, Iterable
from typing import Any


def checked(name: str, value: Any, read: Callable[[Any], Any]) -> Any:
    try:
        return read(value)
    except ValueError as expected:
        raise ValueError(f"{name} must be {expected}, not {value!r}.") from None


def one_of(*choices: str) -> Callable[[Any], str]:
    def read(value: Any) -> str:
        name = str(value).removeprefix("torch.")
        if name not in choices:
            raise ValueError("one of " + ", ".join(choices))
        return name

    return read


def flag(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError("True or False")
    return value


def text(value: Any) -> str:
    if not isinstance(value, str | os.PathLike):
        raise ValueError("a string")
    return str(value)


def token(value: Any) -> str | bool:
    return value if isinstance(value, bool) else text(value)


def number_up_to(highest: float) -> Callable[[Any], float]:
    def read(value: Any) -> float:
        is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
        if not is_number or not 0 <= float(value) <= highest:
            raise ValueError(f"a number from 0 to {highest}")
        return abs(float(value))  # -0.0 would give another signature

    return read


fraction = number_up_to(1)


def index(value: Any, lowest: int = 0) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < lowest:
        raise ValueError(f"a whole number from {lowest} up")
    return operator.index(value)


def count(value: Any) -> int:
    return index(value, lowest=1)


def layer_list(value: Any) -> tuple[int, ...]:
    try:
        if isinstance(value, str):
            spans = [[int(end) for end in part.split("-", 1)] for part in value.split(",")]
            if any(not span[0] <= span[-1] < 10_000 for span in spans):
                raise ValueError
            value = [layer for span in spans for layer in range(span[0], span[-1] + 1)]
        return _distinct(map(index, value if isinstance(value, Iterable) else [value]))
    except ValueError:
        raise ValueError('distinct layer indices from 0 up, such as [4, 7] or "4-7"') from None


def head_list(value: Any) -> tuple[tuple[int, int], ...]:
    try:
        if isinstance(value, str):
            value = [map(int, re.split("[.:]", part)) for part in value.split(",")]
        return _distinct((index(layer), index(head)) for layer, head in value)
    except (TypeError, ValueError):
        raise ValueError(
            'distinct (layer, head) pairs from 0 up, such as [(7, 0), (8, 3)] or "7.0,8.3"'
        ) from None


def _distinct(values: Iterable[Any]) -> tuple[Any, ...]:
    listed = sorted(values)
    if not listed or len(set(listed)) < len(listed):
        raise ValueError
    return tuple(listed)


def language(value: Any) -> str:
    code = isinstance(value, str) and re.fullmatch(r"([a-z]{2,3})([-_]\w+)*", value.lower())
    if not code:
        raise ValueError('a language code, such as "en", "de" or "zh"')
    if len(code[1]) == 2:
        return code[1]
    import langcodes

    return langcodes.Language.get(code[1]).prefer_macrolanguage().language or code[1]


def region(value: Any) -> str:
    if not (isinstance(value, str) and re.fullmatch(r"[A-Za-z]{2}|\d{3}", value)):
        raise ValueError('a region code, such as "MX" or "CH"')
    return value.upper()


def region_in(language_code: Any) -> str | None:
    """Return the region of a code such as `es-MX` or `zh_Hant_TW`, if it has one."""
    found = re.search(r"[-_]([A-Za-z]{2}|\d{3})(?![^-_])", str(language_code))
    return region(found[1]) if found else None


def device(value: Any) -> str:
    name = f"cuda:{value}" if type(value) is int else str(value)
    if not re.fullmatch(r"(cpu|cuda|mps|xpu)(:\d+)?", name):
        raise ValueError("cpu, cuda, cuda:N, mps or xpu")
    return name
