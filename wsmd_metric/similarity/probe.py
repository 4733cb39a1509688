"""Chooses a model's heads without labelled data: those that best tell a swap from a rewording."""

import contextlib
import json
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from huggingface_hub import constants

from ..common.atomic import replacing
from ..common.options import Head
from ..common.signatures import digest
from ..common.values import head_list
from ..encoding.statistics import Statistics
from ..models.encoder import Encoder
from .contrasts import contrasts
from .method import DefaultMethod
from .options import SimilarityOptions
from .reader import DefaultReader

_HEADS = 8
_FORMAT, _VERSION = "wsmd-heads", 2
# A live model keeps its first heads, so that scores stay comparable while it trains.
_of_live_model: WeakKeyDictionary[Any, tuple[Head, ...]] = WeakKeyDictionary()


def probe_heads(encoder: Encoder) -> tuple[Head, ...]:
    """Return a model's eight best heads, from the cache if they are there."""
    if encoder.model not in _of_live_model:
        method = str(SimilarityOptions.version), repr(list(contrasts()))
        name = digest(encoder.fingerprint, encoder.dtype, *method)
        path = Path(constants.HF_ASSETS_CACHE) / "wsmd-metric" / f"heads-{name}.json"
        _of_live_model[encoder.model] = _read(path) or _write(path, _best_heads(encoder))
    return _of_live_model[encoder.model]


def structure_terms(encoder: Encoder) -> tuple[list[Head], np.ndarray, np.ndarray]:
    """Return every head, and its structure term for each rewording and for each swap."""
    options, shape = SimilarityOptions(), encoder.shape
    reader = DefaultReader(options, encoder)
    heads = [(layer, head) for layer in range(shape.layers) for head in range(shape.heads)]
    method = DefaultMethod(options, reader, tuple(heads))
    texts = [text for triple in contrasts() for text in triple]
    splits = reader.split(texts)
    records = reader.read([splits[text] for text in texts], heads, Statistics())
    reworded, swapped = (
        method.terms(list(zip(records[::3], records[at::3], strict=True)), len(heads))["structure"]
        for at in (1, 2)
    )
    return heads, reworded, swapped


def _best_heads(encoder: Encoder) -> tuple[Head, ...]:
    heads, reworded, swapped = structure_terms(encoder)
    auc = (swapped[:, None] > reworded[None]).mean(axis=(0, 1))
    return tuple(sorted(heads[at] for at in np.argsort(-auc, kind="stable")[:_HEADS]))


def _read(path: Path) -> tuple[Head, ...] | None:
    """Return the cached heads, or `None` unless the file is exactly what `_write` would write."""
    try:
        stored = json.loads(path.read_text())
        heads = head_list(stored["heads"])
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return heads if stored == _as_stored(path, heads) else None


def _write(path: Path, heads: tuple[Head, ...]) -> tuple[Head, ...]:
    with contextlib.suppress(OSError):  # with nowhere to cache, each process probes
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_text(json.dumps(_as_stored(path, heads)))
    return heads


def _as_stored(path: Path, heads: tuple[Head, ...]) -> dict[str, Any]:
    return {
        "format": _FORMAT,
        "format_version": _VERSION,
        "heads": [list(head) for head in heads],
        "checksum": digest(path.name, repr(heads)),
    }
