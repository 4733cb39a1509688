"""An answer, a question or a passage that has been read."""

from collections.abc import Sequence
from functools import cached_property

from ..claims.roles import Sentence
from ..encoding.splitting import SplitText
from ..text.traced import Span
from .reader import EncodedPassage


class Passage:
    """Its sentences as they were split and encoded. Each goes by its position."""

    def __init__(self, split: SplitText, record: EncodedPassage) -> None:
        self.split, self.sentences, self.places = split, record.sentences, split.places

    @cached_property
    def spans(self) -> list[Span]:
        """Where each sentence lies in the text as it was given."""
        return self.split.sentence_spans()

    @property
    def placed(self) -> list[Sentence]:
        """Each sentence's normal form, with its place."""
        return list(map(Sentence, (one.text for one in self.sentences), self.places))

    def text_at(self, span: Span) -> str:
        """Return a part of the text as it was given."""
        return self.split.given[slice(*span)]

    def word_spans(self, position: int) -> Sequence[Span]:
        """Return where a sentence's words lie in its normal form."""
        sentence = self.split.sentences[position]
        return [sentence.words.spans[word] for word in sentence.kept]

    def origin(self, position: int, span: Span) -> Span:
        """Return where a part of a sentence's normal form lies in the text as it was given."""
        normal, (low, high) = self.split.located[position].text, self.spans[position]
        start, end = normal.part(*span).strip().origin()
        return (
            max(start, low) if span[0] else low,
            min(max(end, low), high) if span[1] < len(normal.text) else high,
        )
