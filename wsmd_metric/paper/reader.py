"""Reads texts into the published method's records."""

from collections.abc import Callable, Sequence

import numpy as np
from torch import Tensor

from ..encoding.pooling import WordBatch, take_root
from ..encoding.reader import Reader
from ..encoding.splitting import SplitSentence, SplitText
from ..encoding.statistics import Statistics
from ..models.encoder import Batch
from .options import PaperOptions
from .record import Sentence, build_sentence


class PaperReader(Reader):
    options: PaperOptions

    def _whitening(
        self, statistics: Statistics, gradients: bool
    ) -> Callable[[Tensor], Tensor] | None:
        whiten, offset = super()._whitening(statistics, gradients), self.options.whitening_offset
        if not (whiten and offset):
            return whiten

        def whiten_and_shift(vectors: Tensor) -> Tensor:
            """Corpus whitening puts the direction of least variance first."""
            whitened = whiten(vectors)
            whitened[:, 0] = offset * vectors.shape[1] ** 0.5
            return whitened

        return whiten_and_shift

    def _sentence_records(
        self, splits: Sequence[SplitSentence], batch: Batch, words: WordBatch
    ) -> list[Sentence]:
        whole, is_root = self.options.words == "whole", self.options.attention == "root"
        structure = take_root(words.structure) if is_root else words.structure
        everything = structure if whole else batch.attention
        if is_root and not whole:
            everything = take_root(everything.clone())
        among_words, among_all = structure.cpu().numpy(), everything.cpu().numpy()
        ends = np.cumsum(words.sizes[:-1], dtype=int)
        masses = np.split(words.mass.cpu().numpy(), ends)
        vectors = np.split(words.vectors.cpu().numpy(), ends)
        sentences = []
        for row, (split, n) in enumerate(zip(splits, words.sizes, strict=True)):
            positions = n if whole else len(split.ids)
            attention = among_words[row, :, :n, :n], among_all[row, :, :positions, :positions]
            sentences.append(
                build_sentence(split, masses[row], vectors[row], *attention, self.options)
            )
        return sentences

    def _text_record(self, split: SplitText, sentences: list[Sentence], heads: int) -> Sentence:
        return sentences[0] if sentences else Sentence.empty(self.encoder.shape.width, heads)
