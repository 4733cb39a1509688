"""An encoded corpus as one safetensors file."""

import json
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from ..atomic import replacing
from ..sentence.sentence import Sentence
from ..settings import require_signature
from . import require_format

_FORMAT, _VERSION = "wsmd-corpus", 1
_ARRAYS = ("mass", "vectors", "centre", "structure", "moments", "subtrees", "in_subtrees")


def write_corpus(path: Path, signature: str, corpus: list[tuple[str, Sentence]]) -> None:
    index = {
        "format": _FORMAT,
        "format_version": _VERSION,
        "signature": signature,
        "texts": [
            {
                "text": text,
                "key": sentence.key,
                "words": sentence.words,
                "positions": sentence.positions,
                "shapes": [getattr(sentence, name).shape for name in _ARRAYS],
            }
            for text, sentence in corpus
        ],
    }
    # The index is a tensor, because safetensors limits the size of its metadata.
    tensors: dict[str, np.ndarray] = {"index": np.frombuffer(json.dumps(index).encode(), np.uint8)}
    for name in _ARRAYS:
        parts = [getattr(sentence, name).ravel() for _, sentence in corpus]
        tensors[name] = np.concatenate(parts) if parts else np.zeros(0)
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        try:
            save_file(tensors, draft)
        except SafetensorError as error:
            raise OSError(f"Cannot write {path}: {error}") from None


def read_corpus(path: Path, signature: str) -> list[tuple[str, Sentence]]:
    try:
        tensors = load_file(path)
        index = json.loads(tensors["index"].tobytes())
    except (SafetensorError, KeyError, ValueError) as error:
        raise ValueError(f"{path} is damaged, or is not an encoded corpus: {error}") from None
    require_format(index, _FORMAT, _VERSION, path)
    require_signature(index["signature"], signature)
    used = dict.fromkeys(_ARRAYS, 0)
    items = []
    for entry in index["texts"]:
        arrays = {}
        for name, shape in zip(_ARRAYS, entry["shapes"], strict=True):
            start, used[name] = used[name], used[name] + int(np.prod(shape))
            arrays[name] = tensors[name][start : used[name]].reshape(shape)
        sentence = Sentence(entry["key"], entry["words"], positions=entry["positions"], **arrays)
        items.append((entry["text"], sentence))
    return items
