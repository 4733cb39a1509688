"""Turns split texts into the records that a method compares."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol

import torch

from ..models.encoder import Batch, Encoder
from ..options.declaring import Head
from .options import EncodingOptions
from .pooling import WordBatch, pool_words
from .splitting import SplitSentence, Splitter, SplitText
from .statistics import Statistics
from .whitening import model_standardisation


class Cacheable(Protocol):
    """What a cache needs of a method's record of a text."""

    @property
    def nbytes(self) -> int: ...

    def apart(self, device: str | None = None) -> Any:
        """Return a copy that does not keep the memory of its whole batch alive."""


class Reader(ABC):
    """Splits and encodes texts. Each method has a subclass that makes its own records."""

    def __init__(self, options: EncodingOptions, encoder: Encoder, splitter: Splitter) -> None:
        self.options, self.encoder, self.split = options, encoder, splitter
        layer = options.embedding_layer
        self.embedding_layer = encoder.shape.layers if layer is None else layer

    def resolved_options(self) -> dict[str, object]:
        """Return, for the signature, what the options leave to the model."""
        return {
            "embedding_layer": self.embedding_layer,
            "max_tokens": self.split.cut_at,
            "parser": self.split.parser.label if self.split.parser else None,
        }

    def encode(
        self, sentences: Sequence[SplitSentence], heads: Sequence[Head], gradients: bool = False
    ) -> Iterator[Batch]:
        """Run the encoder, and yield its tokens' vectors and attention."""
        rows, size = [sentence.ids for sentence in sentences], self.options.batch_size
        return self.encoder.encode(rows, self.embedding_layer, heads, size, gradients=gradients)

    def read(
        self,
        splits: Sequence[SplitText],
        heads: Sequence[Head],
        statistics: Statistics,
        advance: Callable[[int], object] = lambda _: None,
        gradients: bool = False,
    ) -> list[Any]:
        """Make a record of each text. A sentence that several of them have is encoded once.

        Args:
            splits: The texts, from `split`.
            heads: The heads whose attention the records hold.
            statistics: Any masses and whitening from a corpus.
            advance: Is told how many more texts are done, for a progress bar.
            gradients: Whether the records carry gradients back to the model.
        """
        whiten = self._whitening(statistics, gradients)
        every_sentence = (sentence for split in splits for sentence in split.sentences)
        distinct = list({sentence.text: sentence for sentence in every_sentence}.values())
        # Between batches the encoder has emptied the processor's caches, so this comes first.
        masses = self._masses(distinct, statistics)

        made: dict[str, Any] = {}
        reported = 0
        for batch in self.encode(distinct, heads, gradients):
            sentences = [distinct[row] for row in batch.rows]
            with torch.autocast(batch.vectors.device.type, enabled=False):
                of_batch = [masses[row] for row in batch.rows]
                words = pool_words(sentences, batch, self.options, of_batch, whiten)
                records = self._sentence_records(sentences, batch, words)
            made.update(zip((sentence.text for sentence in sentences), records, strict=True))
            done = len(made) * len(splits) // len(distinct)
            advance(done - reported)
            reported = done
        return [
            self._text_record(
                split, [made[sentence.text] for sentence in split.sentences], len(heads)
            )
            for split in splits
        ]

    def size_of(self, split: SplitText, heads: Sequence[Head]) -> int:
        """Estimate the bytes that a text's record takes."""
        lengths = (len(sentence.ids) for sentence in split.sentences)
        return sum(4 * n * (self.encoder.shape.width + len(heads) * n) for n in lengths)

    def _whitening(
        self, statistics: Statistics, gradients: bool
    ) -> Callable[[torch.Tensor], torch.Tensor] | None:
        if self.options.whitening == "model":
            return model_standardisation(self.encoder, self.embedding_layer, gradients).apply
        return statistics.whitening.apply if statistics.whitening else None

    def _masses(self, sentences: list[SplitSentence], statistics: Statistics) -> list[list[float]]:
        table = self.split.lexicon if self.options.weights == "frequency" else statistics.masses
        mass_of = table.mass if table else lambda _: 1.0
        return [list(map(mass_of, sentence.kept_words)) for sentence in sentences]

    @abstractmethod
    def _sentence_records(
        self, splits: Sequence[SplitSentence], batch: Batch, words: WordBatch
    ) -> list[Any]:
        """Cut a batch into a record for each of its sentences."""

    @abstractmethod
    def _text_record(self, split: SplitText, sentences: list[Any], heads: int) -> Cacheable:
        """Join the records of a text's sentences."""
