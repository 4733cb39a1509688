"""The names that columns usually have, and the values that labels usually take."""

import math
import re
from collections.abc import Sequence
from typing import Any

# Each family is a first text and its partner. The first family that a header fits is used.
_FAMILIES = (
    (
        r"predictions?|preds?|predicted|hypothes[ie]s|hyps?|candidates?|cands?|mt|translation"
        r"|(system|model)?outputs?|(generated|predicted)(text|summary|answer)|generated",
        r"(references?|refs?)(\d*|[a-d]|text)|targets?|targettext|gold|groundtruth|expected",
    ),
    (
        r"(sentence|sent|text|question|string|s|q)(1|a)",
        r"(sentence|sent|text|question|string|s|q)(2|b)",
    ),
    (
        r"first|premise|anchor|query|source|original",
        r"second|hypothesis|positive|document|target|paraphrase",
    ),
)
_LABELS = (
    r"labels?|goldlabel|isduplicate|isparaphrase|quality",
    r"score|human|humanscore|similarity|similarityscore|rating|relatedness(score)?",
)
INPUTS = r"(source|src|input)(text|sentence)?|prompt|question|document|article|context"
_ANY_NAME = "|".join([*(pattern for family in _FAMILIES for pattern in family), *_LABELS, "id|a|b"])
_WORDS = {"true": 1.0, "yes": 1.0, "y": 1.0, "false": 0.0, "no": 0.0, "n": 0.0}


def plain_name(name: Any) -> str:
    """ "Sentence 1", "sentence_1" and "SENTENCE1" are one name."""
    return re.sub(r"[\W_]", "", str(name).casefold())


def matching(pattern: str, names: Sequence[Any]) -> list[int]:
    return [at for at, name in enumerate(names) if re.fullmatch(pattern, plain_name(name))]


def text_columns(names: Sequence[Any]) -> tuple[list[int], list[int]] | None:
    for first, second in _FAMILIES:
        if matching(first, names) and matching(second, names):
            return matching(first, names), matching(second, names)
    return None


def reference_columns(names: Sequence[Any]) -> list[int]:
    return matching(_FAMILIES[0][1], names)


def label_columns(names: Sequence[Any]) -> list[int]:
    return next((found for pattern in _LABELS if (found := matching(pattern, names))), [])


def usual_names(cells: Sequence[Any]) -> int:
    return len(matching(_ANY_NAME, cells))


def is_sentence(cell: Any) -> bool:
    """Too long for a column's name, or ending as a sentence does."""
    text = str(cell).strip()
    return len(text.split()) > 3 or len(text) > 30 or text.endswith(tuple(".!?。"))


def holds_numbers(cells: Sequence[Any], words: bool = True) -> bool:
    """With `words`, yes and no count as numbers."""
    counted = (cell for cell in cells if words or str(cell).strip().casefold() not in _WORDS)
    return 0 < len(cells) == sum(as_number(cell) is not None for cell in counted)


def as_number(cell: Any) -> float | None:
    """Also from yes and no, true and false, and a decimal comma."""
    if isinstance(cell, str):
        cell = cell.strip().casefold().replace("\u2212", "-")
        if cell in _WORDS:
            return _WORDS[cell]
        if not re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", cell):
            return None
        cell = cell.replace(",", ".")
    try:
        return float(cell) if math.isfinite(float(cell)) else None
    except (TypeError, ValueError, OverflowError):
        return None
