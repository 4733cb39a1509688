"""Turns texts into sentences under one set of settings."""

from collections.abc import Callable, Iterator, Sequence
from weakref import WeakKeyDictionary

from ..encoder import Encoder, Encoding, Tokens
from ..sentence.frequency import Lexicon
from ..sentence.parsers import GivenParses, SpacyParser
from ..sentence.reference_texts import REFERENCE_TEXTS
from ..sentence.sentence import Sentence, SplitText, build_sentence, empty_sentence
from ..sentence.statistics import Statistics
from ..sentence.text import normalise
from ..sentence.whitening import Whitening, standardisation
from ..sentence.words import bare, group_words, join_compounds
from ..settings import Head, Settings, choose_heads

# Attention grows with the square of the length, so a longer text is read only on request.
_MOST_TOKENS_UNASKED = 2048
_TOKENIZED_AT_ONCE = 256

_whitenings: WeakKeyDictionary[Encoder, dict[tuple[int, bool], Whitening]] = WeakKeyDictionary()


class Reader:
    def __init__(self, settings: Settings, encoder: Encoder, parses: GivenParses | None) -> None:
        self.settings, self.encoder = settings, encoder
        self.heads = choose_heads(settings, encoder.shape)
        layer = settings.embedding_layer
        self.embedding_layer = encoder.shape.layers if layer is None else layer
        self.max_tokens = settings.max_tokens or min(encoder.token_limit, _MOST_TOKENS_UNASKED)
        if not encoder.tokenize.special_count < self.max_tokens <= encoder.token_limit:
            raise ValueError(
                f"max_tokens must be from {encoder.tokenize.special_count + 1} to "
                f"{encoder.token_limit} for this model, not {self.max_tokens}."
            )
        self._lexicon = Lexicon(settings.lang) if settings.needs_language else None
        self.parser: GivenParses | SpacyParser | None = parses
        if parses and (settings.parser or not settings.needs_syntax):
            raise ValueError('parses needs weights="swf" or cost="swd", and no parser.')
        if settings.needs_syntax and not parses:
            self.parser = SpacyParser(settings.parser, settings.lang)

    def split(self, texts: Sequence[str], prompt: str | None = None) -> dict[str, SplitText]:
        """Each distinct text's tokens, words and parse."""
        prompt = self.settings.prompt if prompt is None else prompt
        plain = {text: normalise(text) for text in dict.fromkeys(texts)}
        distinct = list(dict.fromkeys(plain.values()))
        splits: dict[str, SplitText] = {}
        for start in range(0, len(distinct), _TOKENIZED_AT_ONCE):
            part = distinct[start : start + _TOKENIZED_AT_ONCE]
            tokenized = self.encoder.tokenize(part, self.max_tokens, prompt)
            found = [self._split_one(*pair) for pair in zip(part, tokenized, strict=True)]
            if self.parser:
                parses = self.parser(part, [split.words for split in found])
                found = [
                    one._replace(parse=parse) for one, parse in zip(found, parses, strict=True)
                ]
            splits.update(zip(part, found, strict=True))
        return {text: splits[form] for text, form in plain.items()}

    def _split_one(self, text: str, tokens: Tokens) -> SplitText:
        words = group_words(tokens.text, tokens.pieces, tokens.spans)
        if self._lexicon and self.settings.lang in ("zh", "ja"):
            words = join_compounds(tokens.text, words, self._lexicon)
        firsts, unknown = [], []
        if self.settings.drop_stop_words:
            firsts = [bare(tokens.pieces[of_word[0]]) for of_word in words.tokens]
        if lacking := set(tokens.unknown):
            unknown = [at for at, of_word in enumerate(words.tokens) if lacking & set(of_word)]
        return SplitText(text, tokens.ids, words, firsts, unknown, tokens.truncated, [])

    def encode(
        self, splits: Sequence[SplitText], heads: Sequence[Head]
    ) -> Iterator[tuple[int, Encoding]]:
        """The encoder's output for the texts that have words, with their positions."""
        filled = [position for position, split in enumerate(splits) if split.words.texts]
        rows = [splits[position].ids for position in filled]
        for row, encoding in self.encoder.encode(
            rows, self.embedding_layer, heads, self.settings.batch_size
        ):
            yield filled[row], encoding

    def read(
        self,
        splits: Sequence[SplitText],
        heads: Sequence[Head],
        statistics: Statistics,
        advance: Callable[[int], object],
    ) -> list[Sentence]:
        masses = self._lexicon if self.settings.weights == "frequency" else statistics.masses
        whitening = statistics.whitening
        if self.settings.whitening == "model":
            whitening = _model_whitening(self.encoder, self.embedding_layer)
        # All encoding comes first, so that torch's and NumPy's threads do not compete.
        encodings = {}
        for position, encoding in self.encode(splits, heads):
            encodings[position] = encoding
            advance(1)
        advance(len(splits) - len(encodings))
        return [
            build_sentence(split, *encodings.pop(position), self.settings, masses, whitening)
            if position in encodings
            else empty_sentence(self.encoder.shape.width, len(heads))
            for position, split in enumerate(splits)
        ]

    def size_of(self, split: SplitText, heads: Sequence[Head]) -> int:
        """Bytes that a text's encoding takes."""
        return 4 * len(split.ids) * (self.encoder.shape.width + len(heads) * len(split.ids))


def _model_whitening(encoder: Encoder, layer: int) -> Whitening:
    """Measured once. One that was measured under TF32 is not used without it."""
    known, key = _whitenings.setdefault(encoder, {}), (layer, encoder.rounds_products())
    if key not in known:
        tokenized = encoder.tokenize(REFERENCE_TEXTS, encoder.token_limit)
        vectors = [
            encoding.vectors[[start < end for start, end in tokenized[row].spans]]
            for row, encoding in encoder.encode([tokens.ids for tokens in tokenized], layer, ())
        ]
        known[key] = standardisation(vectors)
    return known[key]
