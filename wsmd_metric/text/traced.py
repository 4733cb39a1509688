"""A respelled text that knows where each of its characters stands in the text as it was given."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

Span = tuple[int, int]  # `text[start:end]`
Edit = tuple[int, int, str]  # a span, and what takes its place


@dataclass(frozen=True, slots=True)
class Traced:
    """Every change to a text goes through this, so no offset has to be found afterwards."""

    text: str
    starts: Sequence[int]  # for each character, where its original starts
    ends: Sequence[int]  # and where that ends

    @classmethod
    def of(cls, given: str) -> "Traced":
        return cls(given, range(len(given)), range(1, len(given) + 1))

    @classmethod
    def join(cls, parts: Sequence["Traced | str"]) -> "Traced":
        """Put parts in a row. A plain string has no original, and so gets an empty span."""
        starts: list[int] = []
        ends: list[int] = []
        for part in parts:
            if isinstance(part, str):
                nowhere = [ends[-1] if ends else 0] * len(part)
                part = cls(part, nowhere, nowhere)
            starts += part.starts
            ends += part.ends
        text = "".join(part if isinstance(part, str) else part.text for part in parts)
        return cls(text, starts, ends)

    @classmethod
    def spaced(cls, parts: Sequence["Traced"]) -> "Traced":
        """Put parts in a row, with a space between each two."""
        return cls.join([one for part in parts for one in (" ", part)][1:])

    def origin(self, start: int = 0, end: int | None = None) -> Span:
        """Return where some of these characters, or all of them, stand in the given text."""
        return self.starts[start], self.ends[(len(self.text) if end is None else end) - 1]

    def part(self, start: int, end: int | None = None) -> "Traced":
        return Traced(self.text[start:end], self.starts[start:end], self.ends[start:end])

    def strip(self) -> "Traced":
        return self.part(len(self.text) - len(self.text.lstrip()), len(self.text.rstrip()))

    def sub(self, pattern: Any, replacement: str | Callable[[Any], str]) -> "Traced":
        """Replace a pattern's matches, by a plain string or by a function of the match."""
        return self.edited(
            (
                found.start(),
                found.end(),
                replacement if isinstance(replacement, str) else replacement(found),
            )
            for found in pattern.finditer(self.text)
        )

    def edited(self, edits: Iterable[Edit]) -> "Traced":
        """Apply edits that are in order. New characters stand for all that they replace."""
        parts: list[Traced | str] = []
        done = 0
        for start, end, new in edits:
            if new != self.text[start:end]:
                parts += [self.part(done, start), self._standing_for(start, end, new)]
                done = end
        return Traced.join([*parts, self.part(done)]) if parts else self

    def _standing_for(self, start: int, end: int, new: str) -> "Traced | str":
        if start == end:
            return new
        if new.lower() == self.text[start:end].lower() and len(new) == end - start:
            return Traced(new, self.starts[start:end], self.ends[start:end])
        first, last = self.origin(start, end)
        return Traced(new, [first] * len(new), [last] * len(new))
