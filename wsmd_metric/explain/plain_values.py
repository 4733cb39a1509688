"""Results as the lists and dictionaries that JSON has."""

from typing import Any

import numpy as np

from .parts import Finding


def as_plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        worded = {"description": value.description} if isinstance(value, Finding) else {}
        return {name: as_plain(part) for name, part in value._asdict().items()} | worded
    if isinstance(value, list | tuple):
        return [as_plain(item) for item in value]
    return value.tolist() if isinstance(value, np.ndarray) else value
