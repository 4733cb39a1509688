"""Lets several scorers of one model share its output, where quality is measured and not time."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest import mock

import numpy as np
import torch

from wsmd_metric import WSMD
from wsmd_metric.models.classifier import Classifier
from wsmd_metric.models.encoder import Batch
from wsmd_metric.options.declaring import Head
from wsmd_metric.plumbing.grouping import in_padded_batches
from wsmd_metric.scorer import engine_of


@contextmanager
def shared_models(scorers: Sequence[WSMD]) -> Iterator[None]:
    """Each sentence is encoded once, and each entailment checked once: 2 GB for 8,000 pairs."""
    methods = [engine_of(scorer).method for scorer in scorers]
    encoder, every = methods[0].encoder, sorted({head for one in methods for head in one.heads})
    encode, kept = encoder.encode, {}

    def encode_once(
        rows: Sequence[Sequence[int]], layer: int, heads: Sequence[Head], *_: Any, **__: Any
    ) -> Iterator[Batch]:
        new = [row for row in rows if (layer, *row) not in kept]
        for batch in encode(new, layer, every):
            for at, vectors, attention in zip(*batch, strict=True):
                n = len(new[at])
                kept[(layer, *new[at])] = vectors[:n], attention[:, :n, :n]
        columns = [every.index(head) for head in heads]
        for part in in_padded_batches(range(len(rows)), lambda at: len(rows[at]), 2048):
            found, longest = [kept[(layer, *rows[at])] for at in part], len(rows[part[0]])
            vectors = torch.nn.utils.rnn.pad_sequence([one[0] for one in found], batch_first=True)
            attention = vectors.new_zeros(len(part), len(heads), longest, longest)
            for padded, (one, of_heads) in zip(attention, found, strict=True):
                padded[:, : len(one), : len(one)] = of_heads[columns]
            yield Batch(part, vectors, attention)

    with ExitStack() as stack:
        stack.enter_context(mock.patch.object(encoder, "encode", encode_once))
        for classifier in {one.classifier for one in methods if one.classifier}:
            stack.enter_context(_shared_verdicts(classifier))
        yield


def _shared_verdicts(classifier: Classifier) -> Any:
    logits = classifier.logits
    kept: dict[tuple[str, str], np.ndarray] = {}

    def logits_once(pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        new = [pair for pair in dict.fromkeys(pairs) if pair not in kept]
        kept.update(zip(new, logits(new), strict=True))
        return np.array([kept[pair] for pair in pairs]) if pairs else logits([])

    return mock.patch.object(classifier, "logits", logits_once)
