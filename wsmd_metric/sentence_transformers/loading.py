"""Loads a `SentenceTransformer` by name, from the cache if that has it."""

from pathlib import Path
from typing import Any

from huggingface_hub import snapshot_download
from sentence_transformers import SentenceTransformer

from ..models.hub import adapter_source, cache_first, cache_knows, without_telemetry


def load_model(name: str, options: dict[str, Any]) -> SentenceTransformer:
    """Load a name or a folder. The options that only this can follow are taken out of `options`."""
    cache_dir, revision = options.get("cache_dir"), options.pop("revision", None)
    device, remote = options.pop("device", None), options.pop("trust_remote_code", False)

    def load(local_files_only: bool) -> SentenceTransformer:
        return SentenceTransformer(
            name,
            device=device,
            revision=revision,
            trust_remote_code=remote,
            token=options.get("token"),
            cache_folder=cache_dir,
            local_files_only=local_files_only,
            model_kwargs={"adapter_kwargs": adapter_source(local_files_only, cache_dir)},
        )

    source = {"local_files_only": options.get("local_files_only", False)}
    # From a cache with the encoder alone, the model would load without its prompts.
    if cache_knows(name, "modules.json", cache_dir, revision):
        return cache_first(load, source)
    with without_telemetry():
        return load(**source)


def folder_within(model: str | Path, subfolder: str, options: dict[str, Any]) -> Path:
    """Return a folder inside a local model or a Hub repository, downloaded if need be."""
    if not Path(model).is_dir():
        model = snapshot_download(
            str(model),
            revision=options.pop("revision", None),
            token=options.get("token"),
            cache_dir=options.get("cache_dir"),
            local_files_only=options.get("local_files_only", False),
            allow_patterns=f"{subfolder}/*",
        )
    if not Path(model, subfolder).is_dir():
        raise FileNotFoundError(f"{model} has no subfolder {subfolder!r}.")
    return Path(model, subfolder)
