"""Attention variability, a guide to layers where there are no labels."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from ..plumbing.notices import progress_bar
from .comparer import Comparer


def attention_variability(method: Comparer, texts: Sequence[str]) -> np.ndarray:
    """`Σ |A - Ā| / (2 Σ A)` for each head, where `Ā` is the mean of the zero-padded matrices.

    The encoder runs twice, since keeping every head of every text would take gigabytes.
    """
    of_text = method.reader.split(texts)
    repeats = Counter(sentence.text for text in texts for sentence in of_text[text].sentences)
    if len(repeats) < 2:
        raise ValueError("Attention variability needs at least two different texts.")
    every_sentence = (sentence for split in of_text.values() for sentence in split.sentences)
    splits = list({sentence.text: sentence for sentence in every_sentence}.values())
    longest = max(len(split.ids) for split in splits)
    mean = np.zeros((len(method.heads), longest, longest), np.float32)
    deviation, total = np.zeros((2, len(method.heads)))

    def matrices() -> Iterator[tuple[np.ndarray, int, int]]:
        for batch in method.reader.encode(splits, method.heads):
            for row, attention in zip(batch.rows, batch.attention.cpu().numpy(), strict=True):
                n = len(splits[row].ids)
                yield attention[:, :n, :n], n, repeats[splits[row].text]
                bar.update()

    count = repeats.total()
    with progress_bar(2 * len(splits), "Encoding", " texts", method.options.progress) as bar:
        for attention, n, times in matrices():
            mean[:, :n, :n] += attention * (times / count)
        for attention, n, times in matrices():
            deviation += times * np.abs(attention - mean[:, :n, :n]).sum(axis=(1, 2))
            total += times * attention.sum(axis=(1, 2))
    return deviation / (2 * total)
