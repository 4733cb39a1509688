"""Reads sentences by their space-separated chunks, which repeat far more often than they do."""

from collections.abc import Sequence
from itertools import accumulate, chain

import regex

from ..models.tokens import NO_LIMIT, Tokenizer
from ..text.traced import Span
from ..text.words import NO_WORD, Words, group_words

_MOST_CHARACTERS = 500_000  # of the chunks that are remembered
_TRIAL = "The café's 12.5 \"Taps\" ( don't ) re-probe 模型 , 😀 a model?"

Read = tuple[list[int], Words]  # token ids, and words


class ChunkReader:
    def __init__(self, tokenize: Tokenizer, goes_on: regex.Pattern[str]) -> None:
        self._tokenize, self._goes_on = tokenize, goes_on
        self._known: dict[str, tuple[list[int], list[str], list[Span], bytes]] = {}
        self._characters = 0

    def fits_tokenizer(self) -> bool:
        """Tell whether reading by chunks gives what reading whole sentences does."""
        if not self._tokenize.stops_at_spaces():
            return False
        [whole], [(ids, words)] = self._tokenize([_TRIAL], NO_LIMIT), self([_TRIAL])
        expected = group_words(whole.text, whole.pieces, whole.spans, self._goes_on)
        return (ids, words) == (whole.ids, expected)

    def __call__(self, texts: Sequence[str]) -> list[Read]:
        """The texts are in their normal form, so they have single spaces and no NUL."""
        if self._characters > _MOST_CHARACTERS:
            self._known, self._characters = {}, 0
        known, before, after = self._known, self._tokenize.before, self._tokenize.after
        chunked = [text.replace(" ", "\0 ").split("\0") for text in texts]
        new = list(set(chain(*chunked)).difference(known))
        self._characters += sum(map(len, new))
        for chunk, (text, ids, pieces, spans) in zip(new, self._tokenize.bare(new), strict=True):
            words = group_words(text, pieces, spans, self._goes_on)
            known[chunk] = ids, *words
        opening, closing, read = bytes([NO_WORD] * len(before)), bytes([NO_WORD] * len(after)), []
        for chunks in chunked:
            of_ids, of_words, of_spans, of_marks = zip(*map(known.__getitem__, chunks), strict=True)
            placed = zip(of_spans, accumulate(map(len, chunks), initial=0), strict=False)
            spans = [(at + start, at + end) for own, at in placed for start, end in own]
            found = Words(list(chain(*of_words)), spans, opening + b"".join(of_marks) + closing)
            read.append((list(chain(before, *of_ids, after)), found))
        return read
