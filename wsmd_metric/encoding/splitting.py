"""Texts as the encoder will read them: sentences of tokens, grouped into words."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..inputs.validation import require_within_limit
from ..language.frequency import Lexicon
from ..language.tables import STOP_WORDS
from ..models.encoder import Encoder
from ..models.tokens import Tokens
from ..text.document import DocumentSentence
from ..text.normal_form import normalised
from ..text.outline import Place
from ..text.parsers import Parser
from ..text.traced import Span, Traced
from ..text.words import NO_WORD, PLAIN_WORD, Words, bare, group_words, join_compounds
from .chunk_reader import ChunkReader
from .options import EncodingOptions

# Attention grows with the square of the length, so a longer text is read only on request.
_MOST_TOKENS_UNASKED = 2048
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

    text: str  # equal for texts with the same normal form and the same outline
    sentences: tuple[SplitSentence, ...]  # none if the text has no words
    located: tuple[DocumentSentence, ...]  # where each of those stands in the text
    truncated: bool
    given: str  # as the user wrote it
    scored: Span  # the part of `given` that was read, which leaves out any reasoning

    @property
    def places(self) -> list[Place]:
        return [located.place for located in self.located]

    @property
    def word_count(self) -> int:
        """How many words carry mass."""
        return sum(len(sentence.kept) for sentence in self.sentences)

    def word_spans(self) -> list[Span]:
        """Return where each word that carries mass lies in the text as it was given."""
        return [
            located.text.origin(*sentence.words.spans[word])
            for sentence, located in zip(self.sentences, self.located, strict=True)
            for word in sentence.kept
        ]

    def sentence_spans(self) -> list[Span]:
        """Return where each sentence lies in the text as it was given."""
        return [located.span for located in self.located]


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
        for text in texts:
            require_within_limit(text, "A text, with its reasoning,")
        traced = [normalised(text) for text in texts]
        normal_texts = [one.text for one in traced]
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
        splits = []
        for given, normal in zip(texts, traced, strict=True):
            sentences = (found[normal.text],) if found[normal.text].kept else ()
            located = tuple(_as_a_whole(normal, sentence) for sentence in sentences)
            is_cut = normal.text in truncated
            splits.append(
                SplitText(normal.text, sentences, located, is_cut, given, (0, len(given)))
            )
        return splits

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


def _as_a_whole(text: Traced, sentence: SplitSentence) -> DocumentSentence:
    return DocumentSentence(text, text.origin(0, sentence.words.spans[-1][1]), Place())
