"""Stored formats: JSON and safetensors, each with a version, and no pickle."""

from typing import Any


def require_format(header: Any, kind: str, version: int, where: object) -> None:
    if not isinstance(header, dict) or header.get("format") != kind:
        raise ValueError(f"{where} is not in the format {kind}.")
    if header.get("format_version") != version:
        raise ValueError(
            f"{where} has format version {header.get('format_version')}, and this release of "
            f"wsmd-metric reads version {version}. Upgrade the package."
        )
