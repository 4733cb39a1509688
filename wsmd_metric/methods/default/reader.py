"""Reads texts into the default's records."""

from collections.abc import Sequence

from torch import Tensor

from ...encoder import Batch
from ...reading import Reader, Stored
from ...reading.pooling import WordBatch, unit
from ...reading.splitting import SplitSentence
from ...text.syntax import subtree_members
from . import formulas
from .record import Sentence, Text, as_sentences


class DefaultReader(Reader):
    def restore(self, stored: Stored) -> Text:
        return Text.restore(stored)

    def _sentence_records(
        self, splits: Sequence[SplitSentence], batch: Batch, words: WordBatch
    ) -> list[Sentence]:
        structure = formulas.both_ways(words.structure, self.settings.steps.attention_back)
        labels = [(split.key, split.text, split.kept_words) for split in splits]
        structures = _unpadded(structure, words.sizes)
        sentences = as_sentences(labels, words.mass, unit(words.vectors), structures)
        if self.settings.cost == "swd":
            return list(map(_with_subtrees, sentences, splits))
        return sentences

    def _text_record(self, sentences: list[Sentence], heads: int) -> Text:
        return Text.of(sentences)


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
