"""Texts that are encoded once and compared many times."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, overload

from . import inputs
from .methods import Method
from .reading import Record
from .scoring.recipe import Recipe
from .scoring.rows import split_rows
from .scoring.search import SearchIndex
from .scoring.shelf import read_all
from .settings import require_signature
from .storage.corpus_file import read_corpus, write_corpus
from .storage.upgrading import prompt_of_released_corpus, with_present_fingerprint


@dataclass(frozen=True, eq=False, repr=False)
class EncodedText:
    """One item of an `EncodedCorpus`.

    Attributes:
        text: The text as it was given.
        signature: That of the scorer that encoded it.
        sentence: Its `words`, with their `mass` and `vectors`.
    """

    text: str
    signature: str
    sentence: Record

    def __repr__(self) -> str:
        return f"EncodedText({self.text!r})"


class EncodedCorpus(Sequence[EncodedText]):
    """What `WSMD.encode` returns: a sequence that works only with scorers of the same signature.

    Args:
        items: The encoded texts.
        signature: The one that all of them have.

    Raises:
        ValueError: An item has another signature.
    """

    def __init__(self, items: Iterable[EncodedText], signature: str) -> None:
        self._items, self.signature = list(items), signature
        self._index: SearchIndex | None = None
        for other in {item.signature for item in self._items}:
            require_signature(other, signature)

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[EncodedText]:
        return iter(self._items)

    @overload
    def __getitem__(self, index: int) -> EncodedText: ...
    @overload
    def __getitem__(self, index: slice) -> "EncodedCorpus": ...
    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return type(self)(self._items[index], self.signature)
        return self._items[index]

    @cached_property
    def sentences(self) -> list[Record]:
        """Each item's record."""
        return [item.sentence for item in self._items]

    def _index_for(self, method: Method) -> SearchIndex:
        """Make the index once, since every scorer of this signature would make the same."""
        self._index = self._index or SearchIndex(method, self.sentences)
        return self._index

    def save(self, path: str | Path) -> None:
        """Write one safetensors file, which `WSMD.load_corpus` reads.

        Args:
            path: The file. It is replaced only once the new one is whole.

        Raises:
            OSError: It cannot be written.
        """
        stored = ((item.text, item.sentence.stored()) for item in self)
        write_corpus(Path(path), self.signature, stored)


def as_corpora(
    method: Method, recipe: Recipe, groups: Mapping[str, Any], prompt: str | None = None
) -> list[EncodedCorpus]:
    """Return each group of texts or encoded texts as a corpus. Its name is for errors.

    The groups of plain texts are encoded together, so that they share any corpus statistics.
    """
    encoded, plain = dict(groups), {}
    for name, group in groups.items():
        if not isinstance(group, EncodedCorpus):
            encoded[name] = items = inputs.as_list(group, name)
            if not all(isinstance(item, EncodedText) for item in items):
                plain[name] = inputs.as_texts(items, name)

    signature = recipe.signature(method)
    if plain:
        count = max(map(len, plain.values()))
        rows = [
            [texts[row] for texts in plain.values() if row < len(texts)] for row in range(count)
        ]
        split = split_rows(method, recipe.statistics, rows, prompt)
        records = read_all(method, list(split.splits.values()), split.statistics)
        record_of = dict(zip(split.splits, records, strict=True))
        signature = recipe.signature(method, split.statistics)
        for name, texts in plain.items():
            encoded[name] = [EncodedText(text, signature, record_of[text]) for text in texts]

    corpora = [
        group if isinstance(group, EncodedCorpus) else EncodedCorpus(group, signature)
        for group in encoded.values()
    ]
    for corpus in corpora:
        require_signature(corpus.signature, signature)
    return corpora


def open_corpus(
    path: Path, method: Method, recipe: Recipe, prompts: Iterable[str]
) -> EncodedCorpus:
    """Read a saved corpus, or encode its texts again if it has an earlier version's numbers."""
    signature, (found, stored) = recipe.signature(method), read_corpus(path)
    if found != signature:
        found = with_present_fingerprint(found, method.encoder)
    entries = [entry for entry, _ in stored]
    texts = [entry["text"] for entry in entries]
    if found != signature:
        prompt = prompt_of_released_corpus(recipe, signature, found, entries, prompts)
        if recipe.settings.needs_corpus and recipe.statistics is None:
            raise ValueError("These settings use corpus statistics: call fit before load_corpus.")
        return as_corpora(method, recipe, {"texts": texts}, prompt)[0]
    records = map(method.reader.restore, stored)
    items = (
        EncodedText(text, signature, record) for text, record in zip(texts, records, strict=True)
    )
    return EncodedCorpus(items, signature)
