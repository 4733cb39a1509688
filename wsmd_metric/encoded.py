"""Texts that are encoded once and compared many times."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, overload

from .methods import Method, Record
from .scoring.search import SearchIndex
from .settings import require_signature
from .storage.corpus_file import write_corpus


@dataclass(frozen=True, eq=False, repr=False)
class EncodedText:
    text: str
    signature: str
    sentence: Record

    def __repr__(self) -> str:
        return f"EncodedText({self.text!r})"


class EncodedCorpus(Sequence[EncodedText]):
    """What `WSMD.encode` returns. It works only with scorers of the same signature."""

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
        return [item.sentence for item in self._items]

    def _index_for(self, method: Method) -> SearchIndex:
        """Made once: every scorer of this signature would make the same."""
        self._index = self._index or SearchIndex(method, self.sentences)
        return self._index

    def save(self, path: str | Path) -> None:
        """Write one safetensors file, which `WSMD.load_corpus` reads."""
        stored = ((item.text, item.sentence.stored()) for item in self)
        write_corpus(Path(path), self.signature, stored)
