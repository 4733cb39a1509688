"""The signature: everything that can change a score, and nothing that cannot."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import fields
from itertools import groupby

from .options import Head, Settings


def digest(*parts: str | bytes) -> str:
    """Return a short hash of the parts, which is the same in every process."""
    hashed = hashlib.sha256()
    for part in parts:
        content = part.encode() if isinstance(part, str) else part
        hashed.update(len(content).to_bytes(8, "little") + content)
    return hashed.hexdigest()[:12]


def sign(
    settings: Settings, heads: Sequence[Head], heads_per_layer: int, resolved: Mapping[str, object]
) -> str:
    """Write a signature. `resolved` fills in what `settings` leaves open, and what was fitted."""
    parts: dict[str, object] = {"wsmd": settings.method_version}
    for option in fields(settings):
        if option.metadata["signed"]:
            parts[option.name] = getattr(settings, option.name)
    parts |= resolved
    parts["prompt"] = digest(settings.prompt) if settings.prompt else None
    parts["whitening_offset"] = settings.whitening_offset or None
    parts["keep_reasoning"] = settings.keep_reasoning or None
    parts["layers"] = None
    parts["heads"] = describe_heads(heads, heads_per_layer) if heads else None
    unused = ["method_version"]
    if not heads:
        unused += ["attention"]
    if not settings.needs_language:
        unused += ["lang"]
    if settings.fusion != "matched":
        unused += ["sentence_weight"]
    if settings.checks_sources:
        unused += ["cost", "structure_weight"]
    if settings.fusion == "structure-only":
        unused += ["cost", "structure_weight"]
        unused += [] if settings.weights == "norm" else ["embedding_layer", "whitening"]
    return "|".join(
        f"{name}:{value}"
        for name, value in parts.items()
        if value is not None and name not in unused
    )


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


def require_signature(found: str, expected: str) -> None:
    if found != expected:
        theirs, ours = set(found.split("|")), set(expected.split("|"))
        raise ValueError(
            "These texts were encoded under another signature; encode them again. They have "
            f"{sorted(theirs - ours)} where this scorer has {sorted(ours - theirs)}."
        )
