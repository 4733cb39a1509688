"""Attention variability, the paper's guide to layers where there are no labels."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..notices import progress_bar
from .reader import Reader


def attention_variability(reader: Reader, texts: Sequence[str]) -> np.ndarray:
    """`Σ |A - Ā| / (2 Σ A)` for each head, where `Ā` is the mean of the zero-padded matrices.

    The encoder runs twice, since keeping every head of every text would take gigabytes.
    """
    of_text = reader.split(texts)
    repeats = Counter(text for text in texts if of_text[text].words.texts)
    if len(repeats) < 2:
        raise ValueError("Attention variability needs at least two different texts.")
    splits, times = [of_text[text] for text in repeats], list(repeats.values())
    longest = max(len(split.ids) for split in splits)
    mean = np.zeros((len(reader.heads), longest, longest), np.float32)
    deviation, total = np.zeros((2, len(reader.heads)))
    with progress_bar(2 * len(splits), "Encoding", " texts", reader.settings.progress) as bar:
        for position, (_, attention) in reader.encode(splits, reader.heads):
            n = attention.shape[1]
            mean[:, :n, :n] += attention * (times[position] / sum(times))
            bar.update()
        for position, (_, attention) in reader.encode(splits, reader.heads):
            n = attention.shape[1]
            deviation += times[position] * np.abs(attention - mean[:, :n, :n]).sum(axis=(1, 2))
            total += times[position] * attention.sum(axis=(1, 2))
            bar.update()
    return deviation / (2 * total)
