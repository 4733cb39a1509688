"""Fetches a model's files without a request, if the cache has them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from huggingface_hub import constants, try_to_load_from_cache

Fetched = TypeVar("Fetched")


def cache_first(fetch: Callable[..., Fetched], source: dict[str, Any]) -> Fetched:
    """Ask the Hub only for what the cache lacks, since without a network each request hangs."""
    with without_telemetry():
        with suppress(OSError, ValueError):
            return fetch(**source | {"local_files_only": True})
        return fetch(**source)


def cache_knows(name: str, file: str, cache_dir: str | None, revision: str | None) -> bool:
    """Tell whether the cache has a Hub model's file, or remembers that it does not exist."""
    with suppress(ValueError):  # no Hub name
        return try_to_load_from_cache(name, file, cache_dir, revision) is not None
    return False


def adapter_source(local_files_only: bool, cache_dir: str | None) -> dict[str, Any]:
    """With PEFT installed, transformers asks the Hub for an adapter unless told these again."""
    return {"local_files_only": local_files_only, "cache_dir": cache_dir}


@contextmanager
def without_telemetry() -> Iterator[None]:
    """For its telemetry, huggingface_hub sends a request even under `local_files_only`."""
    was_disabled, constants.HF_HUB_DISABLE_TELEMETRY = constants.HF_HUB_DISABLE_TELEMETRY, True
    try:
        yield
    finally:
        constants.HF_HUB_DISABLE_TELEMETRY = was_disabled
