"""An encoded corpus as one safetensors file."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import xxhash
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from ..encoding.record import Stored
from ..plumbing.atomic import replacing
from . import migrate, require_format

_FORMAT, _VERSION = "wsmd-corpus", 3


def write_corpus(path: Path, signature: str, corpus: Iterable[Stored]) -> None:
    """Write each text's record, whose entry also has its `text` and its `prompt`."""
    entries, parts = [], defaultdict(list)
    for entry, arrays in corpus:
        shapes = {name: array.shape for name, array in arrays.items()}
        entries.append({**entry, "shapes": shapes})
        for name, array in arrays.items():
            parts[name].append(array.ravel())
    index = {
        "format": _FORMAT,
        "format_version": _VERSION,
        "signature": signature,
        "texts": entries,
    }
    tensors = {name: np.concatenate(of_name) for name, of_name in parts.items()}
    # The index is a tensor, because safetensors limits the size of its metadata.
    tensors["index"] = np.frombuffer(json.dumps(index).encode(), np.uint8)
    tensors["checksum"] = np.frombuffer(_checksum(tensors), np.uint8)
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        try:
            save_file(tensors, draft)
        except SafetensorError as error:
            raise OSError(f"Cannot write {path}: {error}") from None


def read_corpus(path: Path) -> tuple[dict[str, Any], list[Stored]]:
    """Return a corpus's header, and the records as `write_corpus` takes them."""
    try:
        tensors = load_file(path)
        index = json.loads(tensors["index"].tobytes())
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise ValueError(f"{path} is damaged, or is not an encoded corpus: {error}") from None
    require_format(index, _FORMAT, _VERSION, path)
    if migrate.has_checksum(index) and bytes(tensors.pop("checksum", b"")) != _checksum(tensors):
        raise ValueError(f"{path} is damaged: its checksum differs.")
    del tensors["index"]
    entries = migrate.corpus_entries(index)
    if not _fits_its_index(tensors, entries):
        raise ValueError(f"{path} is damaged: its header does not describe its content.")

    used: Counter[str] = Counter()
    items = []
    for entry in entries:
        arrays = {}
        for name, shape in entry.pop("shapes").items():
            start, used[name] = used[name], used[name] + math.prod(shape)
            arrays[name] = tensors[name][start : used[name]].reshape(shape)
        if not migrate.is_sound_record(arrays):
            raise ValueError(f"{path} is damaged: the numbers of {entry['text'][:40]!r} disagree.")
        items.append((entry, arrays))
    return index, items


def _fits_its_index(tensors: dict[str, np.ndarray], entries: list[dict[str, Any]]) -> bool:
    """The checksum covers the bytes alone, and not the names and types in the file's header."""
    sizes: Counter[str] = Counter()
    for entry in entries:
        sizes.update({name: math.prod(shape) for name, shape in entry["shapes"].items()})
    return all(
        name in tensors and tensors[name].dtype.kind == "f" and tensors[name].shape == (size,)
        for name, size in sizes.items()
    )


def _checksum(tensors: dict[str, np.ndarray]) -> bytes:
    hashed = xxhash.xxh3_128()
    for name in sorted(tensors):
        hashed.update(tensors[name].data)
    return hashed.digest()
