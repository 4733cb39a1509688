"""What every method offers, and the parts that all of them share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter
from typing import Any, NamedTuple, Protocol

import numpy as np
import torch

from ..encoder import Batch, Classifier, Encoder
from ..settings import Head, Settings
from .pooling import WordBatch, pool_words
from .splitting import SplitSentence, Splitter, SplitText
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
    def mass(self) -> np.ndarray: ...
    @property
    def vectors(self) -> np.ndarray: ...
    @property
    def nbytes(self) -> int: ...
    def mean_attention(self) -> np.ndarray: ...
    def apart(self, device: str | None = None) -> "Record":
        """A copy that does not keep the memory of its whole batch alive."""

    def stored(self) -> Stored: ...


Pair = tuple[Any, Any]  # of records: the prediction, then the reference
# Arrays of shape (pairs, heads), by name. Every method gives distance, word and structure.
Terms = dict[str, np.ndarray]
_OPPOSITE = {"precision": "recall", "recall": "precision"}


class Block(NamedTuple):
    """A stretch of each text, compared by one transport problem for each head."""

    starts: tuple[int, int]  # positions in the two texts' words
    structures: tuple[np.ndarray, np.ndarray]  # (heads, n, n) and (heads, m, m)
    plans: np.ndarray  # (heads, n, m), scaled to the block's share of the texts
    couplings: np.ndarray  # (heads, n, m): what the structure term sums over
    structure_part: np.ndarray  # (heads,), of the distance

    @property
    def places(self) -> tuple[slice, slice]:
        (a, b), (n, m) = self.starts, self.plans.shape[1:]
        return slice(a, a + n), slice(b, b + m)

    def pairs_within(self, partners: dict[int, int]) -> list[tuple[int, int]]:
        ours, theirs = (range(one.start, one.stop) for one in self.places)
        return [(at, partners[at]) for at in ours if partners.get(at, -1) in theirs]

    def swapped(self) -> "Block":
        plans, couplings = self.plans.swapaxes(1, 2), self.couplings.swapaxes(1, 2)
        return Block(self.starts[::-1], self.structures[::-1], plans, couplings, self[-1])


class Check(NamedTuple):
    """Whether some sentences of one text support a sentence of the other."""

    side: int  # of the hypothesis: 0 for the first text, 1 for the second
    premise: str
    hypothesis: str
    entailment: float  # the classifier's probabilities
    contradiction: float
    verdict: float  # the factor on the sentence's score
    share: float  # of the distance


class SentenceScore(NamedTuple):
    """A sentence's own precision, in the first text, or recall, in the second."""

    side: int
    text: str
    score: float


class Attribution(NamedTuple):
    word_shares: tuple[np.ndarray, np.ndarray]  # each side's add up to the word part
    blocks: list[Block]
    checks: Sequence[Check] = ()
    sentences: Sequence[SentenceScore] = ()


def _turned(items: Sequence[Any]) -> list[Any]:
    return sorted((one._replace(side=1 - one.side) for one in items), key=itemgetter(0))


class Method(ABC):
    term_names: tuple[str, ...] = ("distance", "word", "structure")
    empty_distance = 1.0
    classifier: Classifier | None = None
    probed_heads: tuple[Head, ...] | None = None

    def __init__(
        self, settings: Settings, encoder: Encoder, heads: tuple[Head, ...], split: Splitter
    ) -> None:
        self.settings, self.encoder, self.heads, self.split = settings, encoder, heads, split
        self.scoring_heads = heads if settings.structure_weight else ()
        layer = settings.embedding_layer
        self.embedding_layer = encoder.shape.layers if layer is None else layer

    def resolved_options(self) -> dict[str, object]:
        """For the signature: what the settings leave to the model."""
        return {
            "embedding_layer": self.embedding_layer,
            "max_tokens": self.split.cut_at,
            "parser": self.split.parser.label if self.split.parser else None,
        }

    def encode(
        self, splits: Sequence[SplitSentence], heads: Sequence[Head], gradients: bool = False
    ) -> Iterator[Batch]:
        rows, size = [split.ids for split in splits], self.settings.batch_size
        return self.encoder.encode(rows, self.embedding_layer, heads, size, gradients=gradients)

    def prepare(
        self,
        splits: Sequence[SplitText],
        heads: Sequence[Head],
        statistics: Statistics,
        advance: Callable[[int], object] = lambda _: None,
        gradients: bool = False,
    ) -> list[Any]:
        """A record for each text. A sentence that several of them have is encoded once."""
        settings = self.settings
        masses = self.split.lexicon if settings.weights == "frequency" else statistics.masses
        whitening = statistics.whitening
        if settings.whitening == "model":
            whitening = model_standardisation(self.encoder, self.embedding_layer, gradients)
        distinct = list({one.text: one for split in splits for one in split.sentences}.values())
        # Between batches the encoder has emptied the processor's caches, so this comes first.
        mass_of = masses.mass if masses else lambda _: 1.0
        weighed = [list(map(mass_of, one.kept_words)) for one in distinct]
        made: dict[str, Any] = {}
        done = 0
        for batch in self.encode(distinct, heads, gradients):
            part, of_part = [distinct[r] for r in batch.rows], [weighed[r] for r in batch.rows]
            with torch.autocast(batch.vectors.device.type, enabled=False):
                words = pool_words(part, batch, settings, of_part, whitening)
                sentences = self._sentences(part, batch, words)
            made.update(zip((one.text for one in part), sentences, strict=True))
            done, before = len(made) * len(splits) // len(distinct), done
            advance(done - before)
        return [
            self._record([made[one.text] for one in split.sentences], len(heads))
            for split in splits
        ]

    def size_of(self, split: SplitText, heads: Sequence[Head]) -> int:
        """About the bytes that a text's record takes."""
        lengths = (len(one.ids) for one in split.sentences)
        return sum(4 * n * (self.encoder.shape.width + len(heads) * n) for n in lengths)

    def terms(self, pairs: Sequence[Pair], heads: int, repeatable: bool = False) -> Terms:
        """Without heads, the arrays have one column, for the words alone.

        `repeatable` takes longer, and gives the same records the very same digits in any batch.
        """
        terms = {name: np.zeros((len(pairs), max(heads, 1))) for name in self.term_names}
        equal = np.array([first.key == second.key for first, second in pairs], bool)
        filled = np.array([bool(first.key and second.key) for first, second in pairs], bool)
        terms["distance"][~(equal | filled)] = terms["word"][~(equal | filled)] = (
            self.empty_distance
        )
        for name in _OPPOSITE.keys() & terms.keys():
            terms[name][equal] = 1
        rows = np.flatnonzero(filled & ~equal).tolist()
        if rows:
            # Ties then break the same way whichever side a text is on.
            turned = np.array([pairs[row][0].key > pairs[row][1].key for row in rows])
            ordered = [pairs[row][:: 1 - 2 * turn] for row, turn in zip(rows, turned, strict=True)]
            found = self._terms(ordered, repeatable)
            for name, values in terms.items():
                values[rows] = np.where(
                    turned[:, None], found[_OPPOSITE.get(name, name)], found[name]
                )
        return terms

    def require_trainable(self) -> None:
        raise ValueError("The paper's fusions have no gradients. Train with the default preset.")

    def tensor_similarities(self, pairs: Sequence[Pair]) -> torch.Tensor:
        """Of shape (pairs,), with the gradients of the records. See `require_trainable`."""
        raise NotImplementedError

    def best_terms(self, pairs: Sequence[Pair], heads: int, rivals: Sequence[int]) -> Terms:
        """As `terms`, but of the pairs with one number in `rivals` only the best must be right."""
        return self.terms(pairs, heads)

    def attribute(self, first: Any, second: Any) -> Attribution:
        """For two different texts with words."""
        if first.key < second.key:
            return self._attribute(first, second)
        found = self._attribute(second, first)
        blocks = [one.swapped() for one in found.blocks]
        return Attribution(found.word_shares[::-1], blocks, *map(_turned, found[2:]))

    @property
    def threads(self) -> int:
        return self.settings.threads or self.encoder.threads

    def index(self, records: Sequence[Any]) -> Any:
        """What `coarse_bounds` needs of a corpus."""
        return len(records)

    def coarse_bounds(self, query: Any, index: Any) -> np.ndarray:
        """For each text of a corpus, a quick figure that its distance is not below."""
        return np.zeros(index)

    def fine_bounds(self, query: Any, others: Sequence[Any]) -> np.ndarray:
        """A tighter one, which needs no transport. All texts have words."""
        return np.zeros(len(others))

    def last_bounds(self, query: Any, others: Sequence[Any]) -> np.ndarray:
        """One that is slow, but still worth trying before `terms`."""
        return np.zeros(len(others))

    @abstractmethod
    def similarity(self, distances: np.ndarray) -> np.ndarray: ...
    @abstractmethod
    def restore(self, stored: Stored) -> Record:
        """The reverse of a record's `stored`."""

    @abstractmethod
    def _sentences(
        self, splits: Sequence[SplitSentence], batch: Batch, words: WordBatch
    ) -> list[Any]: ...
    @abstractmethod
    def _record(self, sentences: list[Any], heads: int) -> Record: ...
    @abstractmethod
    def _terms(self, pairs: Sequence[Pair], repeatable: bool) -> Terms: ...
    @abstractmethod
    def _attribute(self, first: Any, second: Any) -> Attribution: ...
