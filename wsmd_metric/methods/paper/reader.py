"""Reads texts into the published method's records."""

from collections.abc import Sequence

import numpy as np

from ...encoder import Batch
from ...reading import Reader, Stored
from ...reading.pooling import WordBatch, take_root
from ...reading.splitting import SplitSentence
from .record import Sentence, build_sentence


class PaperReader(Reader):
    def restore(self, stored: Stored) -> Sentence:
        return Sentence.restore(stored)

    def _sentence_records(
        self, splits: Sequence[SplitSentence], batch: Batch, words: WordBatch
    ) -> list[Sentence]:
        whole = self.settings.words == "whole"
        everything = words.structure if whole else batch.attention
        if not whole and self.settings.attention == "root":
            everything = take_root(everything.clone())
        among_words, among_all = words.structure.cpu().numpy(), everything.cpu().numpy()
        ends = np.cumsum(words.sizes[:-1], dtype=int)
        masses = np.split(words.mass.cpu().numpy(), ends)
        vectors = np.split(words.vectors.cpu().numpy(), ends)
        sentences = []
        for row, (split, n) in enumerate(zip(splits, words.sizes, strict=True)):
            positions = n if whole else len(split.ids)
            attention = among_words[row, :, :n, :n], among_all[row, :, :positions, :positions]
            sentences.append(
                build_sentence(split, masses[row], vectors[row], *attention, self.settings)
            )
        return sentences

    def _text_record(self, sentences: list[Sentence], heads: int) -> Sentence:
        return sentences[0] if sentences else Sentence.empty(self.encoder.shape.width, heads)
