"""How to get an earlier release's numbers from this one."""

from typing import Any

from .options import Settings
from .presets import PRESETS
from .signature import parts_of

_FIRST_WHITENING_OFFSET = 1.7


def preset_of_version(preset: str, version: int) -> str:
    """Return the name that a preset's earlier version has now, such as `strict-2`."""
    return f"{preset}-{version}" if f"{preset}-{version}" in PRESETS else preset


def version_in(signature: str) -> int:
    """Return the method's version that a signature names."""
    return int(parts_of(signature)["wsmd"])


def as_released(preset: str, settings: Settings, version: int) -> dict[str, Any]:
    """Return the options under which a preset gives what it gave when `version` was the newest."""
    options: dict[str, Any] = {"method_version": version}
    as_published = (
        settings.fusion == "sum"
        and settings.whitening == "corpus"
        and settings.embedding_layer == 0
    )
    if preset.startswith("paper") and as_published:
        options["whitening_offset"] = settings.whitening_offset or _FIRST_WHITENING_OFFSET
    return options


def flags_for_release(stored: str, present: str) -> str | None:
    """Return the flags that bring back an earlier release's signature, if that is what differs."""
    then, now = parts_of(stored), parts_of(present)
    is_strict = "entailment_model" in now
    if now.get("fusion") == "grounding" or is_strict != ("entailment_model" in then):
        return None
    earlier_preset = f"{'strict' if is_strict else 'default'}-{then.get('wsmd')}"
    if earlier_preset in PRESETS and version_in(stored) < version_in(present):
        return f"--preset {earlier_preset}"
    if "whitening_offset" in then.keys() - now.keys():
        return f"--whitening-offset {then['whitening_offset']}"
    return None
