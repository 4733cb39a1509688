"""Texts as the encoder will read them: sentences of tokens, grouped into words."""

import hashlib
import math
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from ..models.encoder import Encoder
from ..models.tokens import NO_LIMIT, Tokens
from ..text.frequency import Lexicon, WholeWordLexicon
from ..text.normal_form import normalise
from ..text.parsers import Parser
from ..text.reasoning import start_of_answer
from ..text.sentences import sentences_of
from ..text.spans import Span, locate_words, span_of_words
from ..text.stop_words import STOP_WORDS
from ..text.words import NO_WORD, PLAIN_WORD, SIGNED_WORD, Words, bare, group_words, join_compounds
from .chunk_reader import ChunkReader
from .options import DocumentOptions, EncodingOptions

# Attention grows with the square of the length, so a longer text is read only on request.
_MOST_TOKENS_UNASKED = 2048
_LONGEST_SENTENCE = 128  # tokens
_TOKENIZED_AT_ONCE = 1024


class SplitSentence(NamedTuple):
    """What the encoder reads in one piece."""

    text: str
    ids: list[int]
    words: Words
    kept: Sequence[int]  # the words that carry mass
    unknown: list[int]  # words that the vocabulary cannot spell
    key: str  # equal for sentences that the model cannot tell apart
    parse: Sequence[int] = ()

    @property
    def kept_words(self) -> list[str]:
        texts = self.words.texts
        return texts if len(self.kept) == len(texts) else [texts[word] for word in self.kept]

    @property
    def kept_marks(self) -> bytes:
        if len(self.kept) == len(self.words.texts):
            return self.words.marks
        tokens = self.words.tokens
        kept = {position for word in self.kept for position in tokens[word]}
        return bytes(mark if at in kept else NO_WORD for at, mark in enumerate(self.words.marks))


class SplitText(NamedTuple):
    """A text as the encoder will read it."""

    text: str  # in its normal form
    sentences: tuple[SplitSentence, ...]  # none if the text has no words
    truncated: bool
    given: str  # as the user wrote it
    start: int = 0  # where in `given` the reading began, after any reasoning

    @property
    def word_count(self) -> int:
        """How many words carry mass."""
        return sum(len(sentence.kept) for sentence in self.sentences)

    def word_spans(self) -> list[Span]:
        """Return where each word that carries mass lies in the text as it was given."""
        spans, kept, first = self._spans_of_all_words(), [], 0
        for sentence in self.sentences:
            kept += [spans[first + word] for word in sentence.kept]
            first += len(sentence.words.texts)
        return kept

    def sentence_spans(self) -> list[Span]:
        """Return where each sentence lies in the text as it was given."""
        spans = self._spans_of_all_words()
        bounds = accumulate((len(sentence.words.texts) for sentence in self.sentences), initial=0)
        return [span_of_words(self.given, spans[start:end]) for start, end in pairwise(bounds)]

    def _spans_of_all_words(self) -> list[Span]:
        words = (word for sentence in self.sentences for word in sentence.words.texts)
        return locate_words(self.given, words, self.start)


def sentence_key(ids: list[int], words: Sequence[str]) -> str:
    """Return what is equal for two sentences that the model cannot tell apart."""
    seen = repr((ids, [word.lower() for word in words]))
    return hashlib.sha256(seen.encode()).hexdigest()[:32]


class Splitter:
    """Reads a text in one piece, as far as the model can."""

    _word = PLAIN_WORD
    _lexicon_type = Lexicon

    def __init__(
        self, options: EncodingOptions, encoder: Encoder, parser: Parser | None = None
    ) -> None:
        self._options, self._tokenize, self.parser = options, encoder.tokenize, parser
        self.max_tokens = options.max_tokens or min(encoder.token_limit, _MOST_TOKENS_UNASKED)
        self.cut_at: int | None = self.max_tokens
        if not encoder.tokenize.special_count < self.max_tokens <= encoder.token_limit:
            raise ValueError(
                f"max_tokens must be from {encoder.tokenize.special_count + 1} to "
                f"{encoder.token_limit} for this model, not {self.max_tokens}."
            )
        self.lexicon = self._lexicon_type(options.lang) if options.needs_language else None
        reader = ChunkReader(encoder.tokenize, self._word)
        needs_more = self.parser or options.drop_stop_words or options.lang in ("zh", "ja")
        self._by_chunks = reader if not needs_more and reader.fits_tokenizer() else None

    def __call__(self, texts: Iterable[str], prompt: str | None = None) -> dict[str, SplitText]:
        """Return each distinct text's split. `prompt` replaces that of the options."""
        prompt = self._options.prompt if prompt is None else prompt
        distinct, splits = list(dict.fromkeys(texts)), []
        for start in range(0, len(distinct), _TOKENIZED_AT_ONCE):
            splits += self._split(distinct[start : start + _TOKENIZED_AT_ONCE], prompt)
        return dict(zip(distinct, splits, strict=True))

    def _split(self, texts: list[str], prompt: str) -> list[SplitText]:
        normal_texts = [normalise(text) for text in texts]
        found, truncated = self._read_short(normal_texts, prompt, self.max_tokens), set()
        rest = [text for text in normal_texts if text not in found]
        for text, tokens in zip(rest, self._tokenize(rest, self.max_tokens, prompt), strict=True):
            found[text] = self._sentence(text, tokens)
            if tokens.truncated:
                truncated.add(text)
        if self.parser:
            parses = self.parser(list(found), [sentence.words for sentence in found.values()])
            for (text, sentence), parse in zip(found.items(), parses, strict=True):
                found[text] = sentence._replace(parse=parse)
        return [
            SplitText(text, (found[text],) if found[text].kept else (), text in truncated, given)
            for text, given in zip(normal_texts, texts, strict=True)
        ]

    def _read_short(self, texts: list[str], prompt: str, most: int) -> dict[str, SplitSentence]:
        """Read the texts of at most `most` tokens the quick way, where the options allow it."""
        if prompt or not self._by_chunks:
            return {}
        return {
            text: self._keyed(text, ids, words, range(len(words.texts)))
            for text, (ids, words) in zip(texts, self._by_chunks(texts), strict=True)
            if len(ids) <= most
        }

    def _sentence(self, text: str, tokens: Tokens) -> SplitSentence:
        options = self._options
        words = group_words(tokens.text, tokens.pieces, tokens.spans, self._word)
        if self.lexicon and options.lang in ("zh", "ja"):
            words = join_compounds(tokens.text, words, self.lexicon)
        kept: Sequence[int] = range(len(words.texts))
        if options.drop_stop_words:
            firsts = [bare(tokens.pieces[of_word[0]]) for of_word in words.tokens]
            tested = [word.lower() for word in words.texts] if options.words == "whole" else firsts
            kept = [word for word in kept if tested[word] not in STOP_WORDS] or kept
        return self._keyed(text, tokens.ids, words, kept)

    def _keyed(self, text: str, ids: list[int], words: Words, kept: Sequence[int]) -> SplitSentence:
        key = sentence_key(ids, [words.texts[word] for word in kept])
        return SplitSentence(text, ids, words, kept, self._unknown(ids, words), key)

    def _unknown(self, ids: list[int], words: Words) -> list[int]:
        lacking = self._tokenize.unknown_id
        if lacking not in ids:
            return []
        return [at for at, tokens in enumerate(words.tokens) if lacking in (ids[t] for t in tokens)]


class SentenceSplitter(Splitter):
    """Reads a text whole, a sentence at a time, unless `max_tokens` is set."""

    _word = SIGNED_WORD
    _lexicon_type = WholeWordLexicon
    _options: DocumentOptions

    def __init__(self, options: DocumentOptions, encoder: Encoder) -> None:
        super().__init__(options, encoder)
        self.cut_at, self._model_limit = options.max_tokens, encoder.token_limit

    def _split(self, texts: list[str], prompt: str) -> list[SplitText]:
        starts = [0 if self._options.keep_reasoning else start_of_answer(text) for text in texts]
        by_text = [self._sentences(text[at:]) for text, at in zip(texts, starts, strict=True)]
        truncated = [False] * len(texts)
        if self.cut_at:
            joined = [" ".join(sentences) for sentences in by_text]
            for row, tokens in enumerate(self._tokenize(joined, self.cut_at, prompt)):
                if tokens.truncated:
                    kept = tokens.text[: max(end for _, end in tokens.spans)]
                    by_text[row], truncated[row] = self._sentences(kept), True
        windows = self._read_sentences(
            [text for sentences in by_text for text in sentences], prompt
        )
        return [
            SplitText(
                "\n".join(sentences),
                tuple(window for sentence in sentences for window in windows[sentence]),
                truncated[row],
                texts[row],
                starts[row],
            )
            for row, sentences in enumerate(by_text)
        ]

    def _sentences(self, text: str) -> list[str]:
        return sentences_of(text, self._options.lang, self._options.region)

    def _read_sentences(self, texts: list[str], prompt: str) -> dict[str, list[SplitSentence]]:
        """Return each sentence as one window, as several if it is long, or as none if blank."""
        distinct = list(dict.fromkeys(texts))
        short = self._read_short(distinct, prompt, min(_LONGEST_SENTENCE, self._model_limit))
        windows = {text: [sentence] if sentence.kept else [] for text, sentence in short.items()}
        rest = [text for text in distinct if text not in windows]
        for text, tokens in zip(rest, self._tokenize(rest, NO_LIMIT, prompt), strict=True):
            windows[text] = self._windows(text, tokens, prompt)
        return windows

    def _windows(self, text: str, tokens: Tokens, prompt: str) -> list[SplitSentence]:
        """A sentence that is too long is cut into even parts, between words where it has them."""
        if len(tokens.ids) > min(_LONGEST_SENTENCE, self._model_limit):
            starts = [start for start, end in tokens.spans if start < end]
            limit = min(_LONGEST_SENTENCE, self._model_limit - len(tokens.ids) + len(starts))
            if len(starts) > limit:
                cuts = _even_cuts(tokens.text, starts, limit)
                if len(cuts) < 3:
                    raise ValueError("The prompt leaves the model no room for a text.")
                parts = [tokens.text[start:end].strip() for start, end in pairwise(cuts)]
                again = zip(parts, self._tokenize(parts, NO_LIMIT, prompt), strict=True)
                return [window for part in again for window in self._windows(*part, prompt)]
        sentence = self._sentence(text, tokens)
        return [sentence] if sentence.kept else []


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
