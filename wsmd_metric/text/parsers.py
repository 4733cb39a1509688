"""Where dependency parses come from: spaCy, or the user."""

import json
import numbers
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import regex

from ..options.signatures import digest
from ..plumbing.extras import require
from .normal_form import normalised
from .syntax import is_forest
from .words import Words


class SpacyParser:
    def __init__(self, name: str | None, lang: str) -> None:
        self._pipeline = _load(
            name or f"{lang}_core_{'web' if lang in ('en', 'zh') else 'news'}_sm"
        )
        meta = self._pipeline.meta
        self.label = f"{meta['lang']}_{meta['name']}-{meta['version']}"

    def __call__(self, texts: Sequence[str], words: Sequence[Words]) -> list[list[int]]:
        from spacy.tokens import Doc

        unparsed = (Doc(self._pipeline.vocab, words=of_text.texts) for of_text in words)
        return [
            [0 if word.head.i == word.i else word.head.i + 1 for word in parsed]
            for parsed in self._pipeline.pipe(unparsed, batch_size=64)
        ]


@cache
def _load(name: str) -> Any:
    spacy = require("spacy", "syntax")
    try:
        pipeline = spacy.load(name, exclude=["ner", "lemmatizer", "attribute_ruler", "tagger"])
    except OSError:
        raise OSError(
            f"spaCy has no pipeline {name!r}. Install it with: python -m spacy download {name}"
        ) from None
    if not pipeline.has_pipe("parser"):
        raise ValueError(f"The spaCy pipeline {name!r} has no dependency parser.")
    return pipeline


class GivenParses:
    """A head for each space-separated word of each text."""

    def __init__(self, parses: Mapping[str, Sequence[int]]) -> None:
        if not isinstance(parses, Mapping):
            raise TypeError("parses must map each text to the heads of its words.")
        self.parses: dict[str, list[int]] = {}
        for text, heads in parses.items():
            count = len(normalised(text).text.split())
            whole = all(isinstance(head, numbers.Integral) for head in heads)
            if len(heads) != count or not whole or not is_forest(heads):
                raise ValueError(
                    f"The parse of {text!r} must be a tree with one head for each of its {count} "
                    "space-separated words, counted from 1, with 0 for the root."
                )
            self.parses[normalised(text).text] = [int(head) for head in heads]
        self.label = "given-" + digest(json.dumps(self.parses, sort_keys=True))

    def __call__(self, texts: Sequence[str], words: Sequence[Words]) -> list[list[int]]:
        return [self._align(text, of_text) for text, of_text in zip(texts, words, strict=True)]

    def _align(self, text: str, words: Words) -> list[int]:
        """Where "can't" is three words, the first takes its place and the others hang on it."""
        if not words.texts:
            return []
        if text not in self.parses:
            raise ValueError(f"parses has no entry for {text!r}.")
        starts = [found.start() for found in regex.finditer(r"\S+", text)]
        owners = [bisect_right(starts, start) for start, _ in words.spans]
        leader = {owner: at for at, owner in reversed(list(enumerate(owners, start=1)))}
        return [
            leader.get(self.parses[text][owner - 1], 0) if leader[owner] == at else leader[owner]
            for at, owner in enumerate(owners, start=1)
        ]


Parser = GivenParses | SpacyParser
