"""Which heads a model's scores use. If none are known, a probe finds some without labels."""

import contextlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from huggingface_hub import constants

from ..encoding.statistics import Statistics
from ..models.encoder import Encoder
from ..models.shape import ModelShape
from ..models.trained_heads import trained_heads
from ..options.declaring import Head
from ..options.signatures import digest
from ..options.values import head_list
from ..plumbing.atomic import replacing
from .contrasts import contrasts
from .method import DefaultMethod
from .options import SimilarityOptions
from .reader import DefaultReader

# By shape rather than name, so that a copy or a fine-tuned checkpoint keeps its model's heads.
_CHOSEN_HEADS: Mapping[ModelShape, tuple[Head, ...]] = {
    ModelShape("bert", 12, 12, 384, 30522): (
        (3, 6), (4, 0), (4, 8), (5, 0), (5, 4), (5, 5), (6, 2), (6, 8),
    ),
    ModelShape("bert", 12, 12, 384, 250037): (
        (2, 4), (4, 9), (4, 10), (5, 1), (6, 0), (6, 2), (7, 4), (8, 4),
    ),
}  # fmt: skip

_HEADS = 8
_FORMAT, _VERSION = "wsmd-heads", 2
# A live model keeps its first heads, so that scores stay comparable while it trains.
_of_live_model: WeakKeyDictionary[Any, tuple[Head, ...]] = WeakKeyDictionary()


def known_heads(options: SimilarityOptions, encoder: Encoder) -> tuple[Head, ...] | None:
    """Return the heads that are given, trained or chosen, or `None` if the probe must find some."""
    given = options.given_heads(encoder.shape)
    return given or trained_heads(encoder.model) or _CHOSEN_HEADS.get(encoder.shape)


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
