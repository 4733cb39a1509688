"""Turns split texts into the records that a method compares."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol

import numpy as np
import torch

from ..encoder import Batch, Encoder
from ..settings import Head, Settings
from ..text.parsers import GivenParses
from .pooling import WordBatch, pool_words
from .splitting import SentenceSplitter, SplitSentence, Splitter, SplitText
from .statistics import Statistics
from .whitening import model_standardisation

Stored = tuple[dict[str, Any], dict[str, np.ndarray]]  # for JSON, and for safetensors


class Record(Protocol):
    """A method's own record of a text."""

    @property
    def key(self) -> str:
        """Equal for texts that the model cannot tell apart, and "" for a text without words."""

    @property
    def words(self) -> list[str]: ...

    @property
    def sentence_sizes(self) -> list[int]:
        """The number of words in each sentence."""

    @property
    def mass(self) -> np.ndarray:
        """Each word's share of the text."""

    @property
    def vectors(self) -> np.ndarray: ...

    @property
    def nbytes(self) -> int: ...

    def mean_attention(self) -> np.ndarray:
        """Return the attention among the words, averaged over the heads."""

    def apart(self, device: str | None = None) -> "Record":
        """Return a copy that does not keep the memory of its whole batch alive."""

    def stored(self) -> Stored: ...


class Reader(ABC):
    """Splits and encodes texts. Each method has a subclass that makes its own records."""

    def __init__(self, settings: Settings, encoder: Encoder, parses: GivenParses | None) -> None:
        self.settings, self.encoder = settings, encoder
        splitter = SentenceSplitter if settings.steps.by_sentence else Splitter
        self.split = splitter(settings, encoder, parses)
        layer = settings.embedding_layer
        self.embedding_layer = encoder.shape.layers if layer is None else layer

    def resolved_options(self) -> dict[str, object]:
        """Return, for the signature, what the settings leave to the model."""
        return {
            "embedding_layer": self.embedding_layer,
            "max_tokens": self.split.cut_at,
            "parser": self.split.parser.label if self.split.parser else None,
        }

    def encode(
        self, sentences: Sequence[SplitSentence], heads: Sequence[Head], gradients: bool = False
    ) -> Iterator[Batch]:
        """Run the encoder, and yield its tokens' vectors and attention."""
        rows, size = [sentence.ids for sentence in sentences], self.settings.batch_size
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
        whitening = statistics.whitening
        if self.settings.whitening == "model":
            whitening = model_standardisation(self.encoder, self.embedding_layer, gradients)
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
                words = pool_words(sentences, batch, self.settings, of_batch, whitening)
                records = self._sentence_records(sentences, batch, words)
            made.update(zip((sentence.text for sentence in sentences), records, strict=True))
            done = len(made) * len(splits) // len(distinct)
            advance(done - reported)
            reported = done
        return [
            self._text_record([made[sentence.text] for sentence in split.sentences], len(heads))
            for split in splits
        ]

    def size_of(self, split: SplitText, heads: Sequence[Head]) -> int:
        """Estimate the bytes that a text's record takes."""
        lengths = (len(sentence.ids) for sentence in split.sentences)
        return sum(4 * n * (self.encoder.shape.width + len(heads) * n) for n in lengths)

    def _masses(self, sentences: list[SplitSentence], statistics: Statistics) -> list[list[float]]:
        table = self.split.lexicon if self.settings.weights == "frequency" else statistics.masses
        mass_of = table.mass if table else lambda _: 1.0
        return [list(map(mass_of, sentence.kept_words)) for sentence in sentences]

    @abstractmethod
    def restore(self, stored: Stored) -> Record:
        """Make a record from what its `stored` gave."""

    @abstractmethod
    def _sentence_records(
        self, splits: Sequence[SplitSentence], batch: Batch, words: WordBatch
    ) -> list[Any]:
        """Cut a batch into a record for each of its sentences."""

    @abstractmethod
    def _text_record(self, sentences: list[Any], heads: int) -> Record:
        """Join the records of a text's sentences."""
