"""Options, presets and the signature. Imports nothing heavy."""

from .options import Head, Settings
from .presets import (
    PRESETS,
    ModelShape,
    checks_sources,
    choose_heads,
    choose_settings,
    merge_options,
)
from .signature import digest, require_signature, short_signature, sign

__all__ = [
    "PRESETS",
    "Head",
    "ModelShape",
    "Settings",
    "checks_sources",
    "choose_heads",
    "choose_settings",
    "digest",
    "merge_options",
    "require_signature",
    "short_signature",
    "sign",
]
