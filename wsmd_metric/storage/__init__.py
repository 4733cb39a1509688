"""Stored formats: JSON and safetensors, each with a version, and no pickle."""

from typing import Any


def require_format(header: Any, kind: str, newest: int, where: object) -> int:
    """Return the version of a stored file. `migrate` brings an older one up to the newest."""
    if not isinstance(header, dict) or header.get("format") != kind:
        raise ValueError(f"{where} is not in the format {kind}.")
    if header.get("format_version") not in range(1, newest + 1):
        raise ValueError(
            f"{where} has format version {header.get('format_version')}, and this release of "
            f"wsmd-metric reads {kind} up to version {newest}. Upgrade the package."
        )
    return int(header["format_version"])
