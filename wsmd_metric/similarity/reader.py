"""Reads texts into the default's records."""

from collections.abc import Sequence

from torch import Tensor

from ..encoding.facts import facts_of
from ..encoding.pooling import WordBatch, take_root, unit
from ..encoding.reader import Reader
from ..encoding.sentence_splitting import SentenceSplitter
from ..encoding.splitting import SplitSentence, Splitter, SplitText
from ..models.encoder import Batch, Encoder
from ..text.parsers import Parser
from ..text.syntax import subtree_members
from . import formulas
from .options import SimilarityOptions
from .record import Sentence, Text, as_sentences


class DefaultReader(Reader):
    options: SimilarityOptions

    def __init__(
        self, options: SimilarityOptions, encoder: Encoder, parser: Parser | None = None
    ) -> None:
        # A parse is of a whole text, so such a text is read in one piece.
        whole = parser and Splitter(options, encoder, parser)
        super().__init__(options, encoder, whole or SentenceSplitter(options, encoder))

    def _sentence_records(
        self, splits: Sequence[SplitSentence], batch: Batch, words: WordBatch
    ) -> list[Sentence]:
        is_root = self.options.attention == "root"
        structure = formulas.both_ways(take_root(words.structure) if is_root else words.structure)
        labels = [(split.key, split.text, split.kept_words) for split in splits]
        structures = _unpadded(structure, words.sizes)
        facts = [facts_of(split, self.options.lang, self.options.decimal_mark) for split in splits]
        sentences = as_sentences(labels, words.mass, unit(words.vectors), structures, facts)
        if self.options.cost == "swd":
            return list(map(_with_subtrees, sentences, splits))
        return sentences

    def _text_record(self, split: SplitText, sentences: list[Sentence], heads: int) -> Text:
        return Text.of(sentences, split.places)


def _unpadded(structure: Tensor, sizes: Sequence[int]) -> list[Tensor]:
    """Return a view of each sentence's corner. `as_strided` is far quicker than slicing."""
    strides, heads = structure.stride(), structure.shape[1]
    return [
        structure.as_strided((heads, size, size), strides[1:], row * strides[0])
        for row, size in enumerate(sizes)
    ]


def _with_subtrees(sentence: Sentence, split: SplitSentence) -> Sentence:
    members = sentence.vectors.new_tensor(subtree_members(split.parse)[list(split.kept)])
    subtrees = unit((members.T * sentence.mass.float()) @ sentence.vectors)
    shares = members / members.sum(dim=1, keepdim=True).clamp_min(1)
    return sentence._replace(vectors=formulas.with_subtrees(sentence.vectors, shares, subtrees))
