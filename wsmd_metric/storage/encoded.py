"""Texts that are encoded once and compared many times."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, overload

from ..encoding.cache import encode_all
from ..encoding.record import Record, Stored
from ..inputs import validation
from ..inputs.rows import Row
from ..method.comparer import Comparer
from ..method.search import SearchIndex
from ..options.signatures import require_signature
from ..plumbing.notices import warn
from ..scoring.engine import Engine
from . import migrate
from .corpus_file import read_corpus, write_corpus


@dataclass(frozen=True, eq=False, repr=False)
class EncodedText:
    """One item of an `EncodedCorpus`.

    Attributes:
        text: The text as it was given.
        signature: That of the scorer that encoded it.
        sentence: Its `words`, with their `mass` and `vectors`.
        prompt: What the encoder read before it; `None` if its file did not say.
    """

    text: str
    signature: str
    sentence: Record
    prompt: str | None = None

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

    def save(self, path: str | Path) -> None:
        """Write one safetensors file, which `WSMD.load_corpus` reads.

        Args:
            path: The file. It is replaced only once the new one is whole.

        Raises:
            OSError: It cannot be written.
        """
        write_corpus(Path(path), self.signature, map(_stored, self))


def _stored(item: EncodedText) -> Stored:
    entry, arrays = item.sentence.stored()
    return {"text": item.text, "prompt": item.prompt, **entry}, arrays


def search_index(corpus: EncodedCorpus, method: Comparer) -> SearchIndex:
    """Make a corpus's index once, since every scorer of its signature would make the same."""
    corpus._index = corpus._index or SearchIndex(method, corpus.sentences)
    return corpus._index


def as_corpora(
    engine: Engine, groups: Mapping[str, Any], prompt: str | None = None
) -> list[EncodedCorpus]:
    """Return each group of texts or encoded texts as a corpus. Its name is for errors.

    The groups of plain texts are encoded together, so that they share any corpus statistics.
    """
    encoded, plain = dict(groups), {}
    for name, group in groups.items():
        if not isinstance(group, EncodedCorpus):
            encoded[name] = items = validation.as_list(group, name)
            if not all(isinstance(item, EncodedText) for item in items):
                plain[name] = validation.as_texts(items, name)

    signature = engine.signature()
    if plain:
        signature, item_of = _encoded_together(engine, list(plain.values()), prompt)
        encoded |= {name: [item_of[text] for text in texts] for name, texts in plain.items()}
    corpora = [
        group if isinstance(group, EncodedCorpus) else EncodedCorpus(group, signature)
        for group in encoded.values()
    ]
    for corpus in corpora:
        require_signature(corpus.signature, signature)
    return corpora


def _encoded_together(
    engine: Engine, groups: list[list[str]], prompt: str | None
) -> tuple[str, dict[str, EncodedText]]:
    """Return the signature, and each distinct text of one or two groups, encoded."""
    side_by_side = (
        [texts[row] for texts in groups if row < len(texts)] for row in range(max(map(len, groups)))
    )
    method = engine.comparer("encode")
    batch = engine.split([Row(first, others) for first, *others in side_by_side], prompt)
    engine.tell(batch.rows, batch.troubles)
    splits = list(batch.splits.values())
    records = encode_all(method.reader, splits, method.scoring_heads, batch.statistics)
    prompt = method.options.prompt if prompt is None else prompt
    return batch.signature, {
        text: EncodedText(text, batch.signature, record, prompt)
        for text, record in zip(batch.splits, records, strict=True)
    }


def open_corpus(path: Path, engine: Engine, likely_prompts: Sequence[str]) -> EncodedCorpus:
    """Read a saved corpus, or encode its texts again if it has an earlier method's numbers.

    `likely_prompts` are tried where the file does not name its own.
    """
    method, signature = engine.comparer("load_corpus"), engine.signature()
    header, stored = read_corpus(path)
    if not migrate.is_outdated(header, signature):
        require_signature(header["signature"], signature)
        items = (
            EncodedText(entry["text"], signature, method.restore((entry, arrays)), entry["prompt"])
            for entry, arrays in stored
        )
        return EncodedCorpus(items, signature)
    if method.options.needs_corpus and engine.recipe.statistics is None:
        raise ValueError("These settings use corpus statistics: call fit before load_corpus.")
    entries = [entry for entry, _ in stored]
    candidates = [*likely_prompts, method.options.prompt, ""]
    prompts = migrate.prompts_of(header, entries, method.encoder, candidates)
    warn(
        f"The corpus in {path} has an earlier method's numbers, so its texts are encoded again. "
        f"Save it to keep the result. Its signature was {header['signature']} and is now "
        f"{signature}"
    )
    texts = [(entry["text"], prompt) for entry, prompt in zip(entries, prompts, strict=True)]
    by_prompt = {
        prompt: _encoded_together(engine, [[text for text, its in texts if its == prompt]], prompt)
        for prompt in set(prompts)
    }
    return EncodedCorpus((by_prompt[prompt][1][text] for text, prompt in texts), signature)
