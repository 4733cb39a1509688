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

from ..atomic import replacing
from ..reading import Stored
from . import require_format

_FORMAT, _VERSION = "wsmd-corpus", 2
_FIRST_ARRAYS = ("mass", "vectors", "centre", "structure", "moments", "subtrees", "in_subtrees")


def write_corpus(path: Path, signature: str, corpus: Iterable[tuple[str, Stored]]) -> None:
    entries, parts = [], defaultdict(list)
    for text, (entry, arrays) in corpus:
        shapes = {name: array.shape for name, array in arrays.items()}
        entries.append({"text": text, **entry, "shapes": shapes})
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


def read_corpus(path: Path) -> tuple[str, list[Stored]]:
    """Return a corpus's signature, and each text's stored record, whose entry has the `text`."""
    try:
        tensors = load_file(path)
        index = json.loads(tensors["index"].tobytes())
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise ValueError(f"{path} is damaged, or is not an encoded corpus: {error}") from None
    version = require_format(index, _FORMAT, _VERSION, path)
    if version > 1 and bytes(tensors.pop("checksum", b"")) != _checksum(tensors):
        raise ValueError(f"{path} is damaged: its checksum differs.")
    del tensors["index"]
    if version == 1:
        for entry in index["texts"]:
            entry["shapes"] = dict(zip(_FIRST_ARRAYS, entry["shapes"], strict=True))
    if not _fits_its_index(tensors, index["texts"]):
        raise ValueError(f"{path} is damaged: its header does not describe its content.")

    used: Counter[str] = Counter()
    items = []
    for entry in index["texts"]:
        arrays = {}
        for name, shape in entry.pop("shapes").items():
            start, used[name] = used[name], used[name] + math.prod(shape)
            arrays[name] = tensors[name][start : used[name]].reshape(shape)
        if version == 1 and not _fits_its_centre(arrays):
            raise ValueError(f"{path} is damaged: the numbers of {entry['text'][:40]!r} disagree.")
        items.append((entry | {"signature": index["signature"]}, arrays))
    return index["signature"], items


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


def _fits_its_centre(arrays: dict[str, np.ndarray]) -> bool:
    """The first format has no checksum, but its masses, vectors and their mean check each other."""
    mass = arrays["mass"]
    agrees = np.allclose(mass @ arrays["vectors"], arrays["centre"], atol=1e-3)
    return not len(mass) or (agrees and math.isclose(mass.sum(), 1, abs_tol=1e-6))
