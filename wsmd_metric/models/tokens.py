"""Text to tokens, each with its place in the text."""

import copy
import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

NO_LIMIT = 1 << 30
_WHEN_UNSTATED = 512
_FEWEST_TOKENS = 20  # fewer cannot even spell an alphabet
_SURE_TO_FIT = 100_000  # a tokenizer that states more has no limit of its own


class Tokens(NamedTuple):
    text: str
    ids: list[int]
    pieces: list[str]  # as the tokenizer writes them
    spans: list[tuple[int, int]]  # empty for special tokens and the prompt
    truncated: bool

    @property
    def positions_of_text(self) -> list[int]:
        """The positions of the tokens that stand for the text itself."""
        return [position for position, (start, end) in enumerate(self.spans) if start < end]


class Tokenizer:
    """Wraps a transformers tokenizer without changing it, and is safe to share among threads."""

    def __init__(self, tokenizer: Any) -> None:
        self._original, self._fast = tokenizer, None
        if hasattr(tokenizer, "backend_tokenizer"):
            backend = tokenizer.backend_tokenizer
            self._fast = type(backend).from_str(backend.to_str())
            self._fast.no_truncation()
            self._fast.no_padding()
        self.unknown_id = tokenizer.unk_token_id
        self.padding_id = tokenizer.pad_token_id or 0
        specials = [re.escape(token) for token in tokenizer.all_special_tokens if len(token) > 1]
        self._special = re.compile("|".join(specials) or "(?!)")
        self.before, self.after = self._surrounding_ids()
        self.special_count = len(self.before) + len(self.after)

    def _surrounding_ids(self) -> tuple[list[int], list[int]]:
        bare = self._split(["a"])[0][0]
        full = self._fast.encode("a").ids if self._fast else self._original.encode("a")
        start = full.index(bare[0])
        return full[:start], full[start + len(bare) :]

    def __call__(self, texts: Sequence[str], max_tokens: int, prompt: str = "") -> list[Tokens]:
        limit, skip = max_tokens - self.special_count, len(prompt)
        before, after = len(self.before), len(self.after)
        tokenized = []
        for text, (ids, pieces, spans) in zip(
            texts, self._split([prompt + self._as_plain_text(text) for text in texts]), strict=True
        ):
            if skip:
                spans = [(max(start - skip, 0), max(end - skip, 0)) for start, end in spans[:limit]]
            kept, spans = ids[:limit], self._in_the_text(text, spans)
            tokenized.append(
                Tokens(
                    text,
                    self.before + kept + self.after,
                    [""] * before + pieces[:limit] + [""] * after,
                    [(0, 0)] * before + spans[:limit] + [(0, 0)] * after,
                    len(ids) > limit,
                )
            )
        return tokenized

    def bare(self, texts: Sequence[str]) -> list[tuple[Any, ...]]:
        """Return each text, and its ids, pieces and spans, without specials."""
        assert self._fast, "see stops_at_spaces"
        plain = list(map(self._as_plain_text, texts))
        # For short texts, one call on all of them takes a third of the time of a batch.
        found = self._fast.encode(plain, is_pretokenized=True, add_special_tokens=False)
        ids, pieces, spans = found.ids, found.tokens, found.offsets
        starts = np.searchsorted(found.word_ids, np.arange(len(texts) + 1)).tolist()
        return [
            (text, ids[start:end], pieces[start:end], self._in_the_text(text, spans[start:end]))
            for text, (start, end) in zip(texts, pairwise(starts), strict=True)
        ]

    def stops_at_spaces(self) -> bool:
        """Tell whether no token can reach from one space-separated chunk into the next."""
        if not (self._fast and self._fast.pre_tokenizer):
            return False
        added = (token.content for token in self._fast.get_added_tokens_decoder().values())
        parts = self._fast.pre_tokenizer.pre_tokenize_str("a b , . 1 2 c")
        return len(parts) == 7 and not any(" " in token for token in added)

    def _as_plain_text(self, text: str) -> str:
        """A space inside "[SEP]" or "</s>" makes it plain text for every kind of tokenizer."""
        return self._special.sub(_with_space, text)

    def _in_the_text(self, text: str, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
        """Take the spaces that `_as_plain_text` put in out of the spans' count."""
        spaces = [found.start() + 1 + at for at, found in enumerate(self._special.finditer(text))]
        if not spaces:
            return spans
        return [(a - bisect_left(spaces, a), b - bisect_left(spaces, b)) for a, b in spans]

    def _split(self, texts: list[str]) -> list[tuple[list[int], list[str], list[tuple[int, int]]]]:
        if self._fast:
            encoded = self._fast.encode_batch(texts, add_special_tokens=False)
            return [(encoding.ids, encoding.tokens, encoding.offsets) for encoding in encoded]
        return [self._split_without_offsets(text) for text in texts]

    def _split_without_offsets(
        self, text: str
    ) -> tuple[list[int], list[str], list[tuple[int, int]]]:
        """A pure-Python tokenizer tells no positions, so it is given one word at a time."""
        pieces, spans = [], []
        for word in re.finditer(r" ?(\w+|\S)", text):
            of_word = self._original.tokenize(word[0])
            pieces += of_word
            spans += [word.span(1)] * len(of_word)
        return self._original.convert_tokens_to_ids(pieces), pieces, spans

    def pad(self, rows: Sequence[Sequence[int]]) -> tuple[np.ndarray, np.ndarray]:
        """Return the ids padded on the right, and the mask of the real ones."""
        lengths = np.array([len(row) for row in rows])
        mask = np.arange(lengths.max()) < lengths[:, None]
        ids = np.full(mask.shape, self.padding_id, dtype=np.int64)
        ids[mask] = list(chain(*rows))
        return ids, mask.astype(np.int64)


def _with_space(token: re.Match[str]) -> str:
    return f"{token[0][0]} {token[0][1:]}"


def lower_casing(tokenizer: Any) -> Any:
    """Return a copy that follows sentence-transformers' `do_lower_case`."""
    from tokenizers import normalizers

    lowering = copy.deepcopy(tokenizer)
    backend = lowering.backend_tokenizer
    steps = [normalizers.Lowercase(), *filter(None, [backend.normalizer])]
    backend.normalizer = normalizers.Sequence(steps)
    return lowering


def require_vocabulary(tokenizer: Any, name: str) -> None:
    """Refuse the empty tokenizer that transformers 5 makes for a folder without its files."""
    if len(tokenizer) - len(set(tokenizer.all_special_ids)) < _FEWEST_TOKENS:
        raise wrong_tokenizer(name)


def wrong_tokenizer(name: str) -> ValueError:
    return ValueError(f"The tokenizer is missing, or is not the one of model {name!r}.")


def token_limit(model: Any, tokenizer: Any) -> int:
    """Return the most tokens that the model can read, special ones included."""
    positions = getattr(model.config, "max_position_embeddings", None)
    if not positions or positions < 0:
        stated = tokenizer.model_max_length
        return int(stated) if stated < _SURE_TO_FIT else _WHEN_UNSTATED
    # RoBERTa and its kin start counting positions after the padding index.
    table = getattr(getattr(model, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)
    return positions if padding is None else positions - padding - 1
