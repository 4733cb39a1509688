"""Reads a text as a document, a sentence at a time."""

import math
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise

from ..inputs.reasoning import answer_span
from ..inputs.validation import require_within_limit
from ..language.frequency import WholeWordLexicon
from ..models.encoder import Encoder
from ..models.tokens import NO_LIMIT, Tokens
from ..options.signatures import digest
from ..text.document import DocumentSentence, read_document
from ..text.letter_case import CASED_SYMBOL, telling_case
from ..text.outline import Place
from ..text.traced import Span, Traced
from ..text.words import SIGNED_WORD, Words
from .options import DocumentOptions
from .splitting import SplitSentence, Splitter, SplitText

_LONGEST_SENTENCE = 128  # tokens

Window = tuple[int, SplitSentence]  # a part of a sentence, and where in the sentence it starts


class SentenceSplitter(Splitter):
    """Reads a text whole, unless `max_tokens` is set."""

    _word = SIGNED_WORD
    _lexicon_type = WholeWordLexicon
    _options: DocumentOptions

    def __init__(self, options: DocumentOptions, encoder: Encoder) -> None:
        super().__init__(options, encoder)
        self.cut_at, self._model_limit = options.max_tokens, encoder.token_limit

    def _split(self, texts: list[str], prompt: str) -> list[SplitText]:
        options, scored = self._options, [self._scored_span(text) for text in texts]
        documents = [
            read_document(text, options.lang, options.region, span)
            for text, span in zip(texts, scored, strict=True)
        ]
        truncated = [False] * len(texts)
        if self.cut_at:
            joined = [" ".join(one.text.text for one in document) for document in documents]
            for row, tokens in enumerate(self._tokenize(joined, self.cut_at, prompt)):
                if tokens.truncated:
                    kept = max(end for _, end in tokens.spans)
                    documents[row], truncated[row] = _cut_off(documents[row], kept), True
        every_sentence = [sentence.text.text for document in documents for sentence in document]
        windows = self._read_sentences(every_sentence, prompt)
        splits = []
        for row, document in enumerate(documents):
            sentences, located = _in_windows(document, windows)
            outline = [repr(one.place) * (one.place != Place()) + one.text.text for one in located]
            parts = sentences, located, truncated[row], texts[row], scored[row]
            splits.append(SplitText("\n".join(outline), *parts))
        return splits

    def _scored_span(self, text: str) -> Span:
        if not self._options.keep_reasoning:
            return answer_span(text)
        require_within_limit(text, "A text, with its reasoning,")
        return 0, len(text)

    def _keyed(self, text: str, ids: list[int], words: Words, kept: Sequence[int]) -> SplitSentence:
        sentence = super()._keyed(text, ids, words, kept)
        cased = [word for word in words.texts if not word.islower() and telling_case(word, text)]
        cased = [word for word in cased if not word.istitle() or CASED_SYMBOL.fullmatch(word)]
        return sentence._replace(key=digest(sentence.key, *cased)) if cased else sentence

    def _read_sentences(self, texts: list[str], prompt: str) -> dict[str, list[Window]]:
        """Return each sentence as one window, as several if it is long, or as none if blank."""
        distinct = list(dict.fromkeys(texts))
        short = self._read_short(distinct, prompt, min(_LONGEST_SENTENCE, self._model_limit))
        windows = {text: [(0, one)] if one.kept else [] for text, one in short.items()}
        rest = [text for text in distinct if text not in windows]
        for text, tokens in zip(rest, self._tokenize(rest, NO_LIMIT, prompt), strict=True):
            windows[text] = self._windows(tokens, 0, prompt)
        return windows

    def _windows(self, tokens: Tokens, offset: int, prompt: str) -> list[Window]:
        """A sentence that is too long is cut into even parts, between words where it has them."""
        text, starts = tokens.text, [start for start, end in tokens.spans if start < end]
        limit = min(_LONGEST_SENTENCE, self._model_limit - len(tokens.ids) + len(starts))
        if len(starts) <= limit:
            sentence = self._sentence(text, tokens)
            return [(offset, sentence)] if sentence.kept else []
        cuts = _even_cuts(text, starts, limit)
        if len(cuts) < 3:
            raise ValueError("The prompt leaves the model no room for a text.")
        parts = [Traced.of(text).part(start, end).strip() for start, end in pairwise(cuts)]
        parts = [part for part in parts if part.text]
        again = self._tokenize([part.text for part in parts], NO_LIMIT, prompt)
        return [
            window
            for part, of_part in zip(parts, again, strict=True)
            for window in self._windows(of_part, offset + part.starts[0], prompt)
        ]


def _cut_off(document: list[DocumentSentence], characters: int) -> list[DocumentSentence]:
    """Keep so many characters of the sentences, counted with a space between each two."""
    kept = []
    for sentence in document:
        if characters > 0:
            kept.append(_part_of(sentence, 0, characters))
        characters -= len(sentence.text.text) + 1
    return kept


def _part_of(sentence: DocumentSentence, start: int, end: int) -> DocumentSentence:
    if start == 0 and end >= len(sentence.text.text):
        return sentence
    text, (low, high) = sentence.text.part(start, end), sentence.span
    # A row's names stand outside of its span.
    inside = [at for at in (*text.starts, *text.ends) if low <= at <= high] or [low]
    return sentence._replace(text=text, span=(min(inside), max(inside)))


def _in_windows(
    document: list[DocumentSentence], windows: Mapping[str, list[Window]]
) -> tuple[tuple[SplitSentence, ...], tuple[DocumentSentence, ...]]:
    """Return what the encoder reads, and where each such piece stands. Headings are renumbered."""
    by_sentence = [windows[sentence.text.text] for sentence in document]
    first_windows = list(accumulate(map(len, by_sentence), initial=0))
    pieces, located = [], []
    for sentence, own in zip(document, by_sentence, strict=True):
        if sentence.place.headings:
            headings = [first_windows[at] for at in sentence.place.headings if by_sentence[at]]
            sentence = sentence._replace(place=sentence.place._replace(headings=tuple(headings)))
        for start, piece in own:
            pieces.append(piece)
            located.append(_part_of(sentence, start, start + len(piece.text)))
    return tuple(pieces), tuple(located)


def _even_cuts(text: str, starts: list[int], limit: int) -> list[int]:
    """Return positions that cut a text into parts of at most `limit` tokens, at spaces if near."""
    slack = max(limit, 0) // 8
    count = math.ceil(len(starts) / max(limit - slack, 1))
    cuts = {0, len(text)}
    for part in range(1, count):
        token = part * len(starts) // count
        near = starts[max(token - slack, 0) : token + 1][::-1]
        cuts.add(next((at for at in near if " " in text[max(at - 1, 0) : at + 1]), near[0]))
    return sorted(cuts)
