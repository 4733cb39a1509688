"""The signature: everything that can change a score, and nothing that cannot."""

import hashlib
from collections.abc import Mapping, Sequence
from itertools import groupby

from .declaring import Head

_ORDER = (
    "wsmd", "model", "lang", "region", "keep_reasoning", "structure_weight", "embedding_layer",
    "heads", "weights", "cost", "whitening", "whitening_offset", "words", "attention", "fusion",
    "sentence_weight", "entailment_model", "drop_stop_words", "parser", "prompt", "max_tokens",
    "dtype", "statistics", "calibration",
)  # fmt: skip


def digest(*parts: str | bytes) -> str:
    """Return a short hash of the parts, which is the same in every process."""
    hashed = hashlib.sha256()
    for part in parts:
        content = part.encode() if isinstance(part, str) else part
        hashed.update(len(content).to_bytes(8, "little") + content)
    return hashed.hexdigest()[:12]


def write_signature(parts: Mapping[str, object]) -> str:
    """Join the parts in their fixed order. One that is `None` is left out."""
    names = sorted((name for name in parts if parts[name] is not None), key=_ORDER.index)
    return "|".join(f"{name}:{parts[name]}" for name in names)


def parts_of(signature: str) -> dict[str, str]:
    """Return a signature's values by their names."""
    parts = (part.partition(":") for part in signature.split("|"))
    return {name: value for name, _, value in parts}


def short_signature(signature: str) -> str:
    """Shorten a signature for a footnote.

    Args:
        signature: The long form, as scores and output files have it.

    Returns:
        The method's version, the models, the language and a hash of the whole.

    Raises:
        ValueError: The text is no long signature.
    """
    parts = parts_of(signature)
    if not parts.keys() >= {"wsmd", "model"}:
        raise ValueError(f"This is not the long form of a signature: {signature[:80]!r}.")
    labels = (parts[name] for name in ("model", "entailment_model") if name in parts)
    models = "+".join(label.rpartition("@")[0].rpartition("/")[2] for label in labels)
    shown = f"wsmd:{parts['wsmd']}", models, parts.get("lang"), digest(signature)
    return "|".join(filter(None, shown))


def describe_heads(heads: Sequence[Head], heads_per_layer: int) -> str:
    """List heads as in `4.*,5.0,5.3`, where the star is all of a layer's heads."""
    described = []
    for layer, group in groupby(heads, key=lambda head: head[0]):
        numbers = [str(number) for _, number in group]
        described += [
            f"{layer}.{n}" for n in (["*"] if len(numbers) == heads_per_layer else numbers)
        ]
    return ",".join(described)


def differences(theirs: str, ours: str) -> tuple[list[str], list[str]]:
    """Return the parts that only the first signature has, and those that only the second has."""
    first, second = set(theirs.split("|")), set(ours.split("|"))
    return sorted(first - second), sorted(second - first)


def require_signature(found: str, expected: str) -> None:
    """Refuse texts that were encoded under another signature."""
    if found != expected:
        theirs, ours = differences(found, expected)
        raise ValueError(
            "These texts were encoded under another signature; encode them again. They have "
            f"{theirs} where this scorer has {ours}."
        )
