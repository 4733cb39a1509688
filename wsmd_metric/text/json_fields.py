"""JSON in a text, read field by field as "path: value". The order of its keys does not count."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from .blocks import Block, Kind
from .normal_form import plain_characters
from .tables import labelled_row
from .traced import Span, Traced

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[{}\[\]]|[^\s{}\[\],:"]+')
_ESCAPE = re.compile(
    r"(?:\\u[dD][89abAB]..\\u[dD][c-fC-F]..)|\\u(?![dD][89a-fA-F]|0000)....|\\[^u]"
)
_BETWEEN_WORDS = re.compile(r"_+|(?<=[a-z]{2})(?=[A-Z][a-z])")
_DEEPEST = 50  # anything deeper is read as prose
_LONGEST_PATH = 40  # characters that a field repeats
_LONGEST_SERIES, _SHORT_VALUE = 12, 10
_LONGEST_ROW = 200  # characters of an array's object that is read in one piece


class _Node(NamedTuple):
    """A value of the JSON."""

    text: Traced  # a string without its quotes, or any other value as it is written
    children: list[tuple[Traced | None, "_Node"]]  # with their keys, which an array's lack
    span: Span  # in the given text


class _Path:
    """The keys above a value. Each is read whole once, and again only as far as there is room."""

    def __init__(self, key: Traced | None = None, above: "_Path | None" = None) -> None:
        self._key, self._above, self._is_read = key, above, False

    def below(self, key: Traced) -> "_Path":
        return _Path(key, self)

    def read(self) -> Traced:
        keys, room, path = [], _LONGEST_PATH, self
        while path._key and path._above:
            room -= len(path._key.text) + 1
            if path._is_read and room < 0:
                break
            keys.append(path._key)
            path._is_read, path = True, path._above
        return Traced.spaced(keys[::-1])


def json_blocks(text: Traced) -> list[Block] | None:
    """Return the fields of a text that is a JSON object or an array with objects, or `None`."""
    text = text.strip()
    if not text.text.startswith(("{", "[")) or "{" not in text.text:
        return None
    try:
        json.loads(text.text, strict=False)
        tokens = _TOKEN.finditer(text.text)
        root = _parsed(text, next(tokens), tokens, depth=0)
    except (ValueError, RecursionError):
        return None
    return list(_fields(root, _Path(), "", root.span[0]))


def _parsed(text: Traced, token: Any, tokens: Iterator[Any], depth: int) -> _Node:
    """Read the value that begins with `token`. The `json` module gives no offsets."""
    if depth > _DEEPEST:
        raise RecursionError
    children: list[tuple[Traced | None, _Node]] = []
    last = token
    if token[0] in "{[":
        while (last := next(tokens))[0] not in "}]":
            key = _string(text, last).sub(_BETWEEN_WORDS, " ") if token[0] == "{" else None
            value = last if key is None else next(tokens)
            children.append((key, _parsed(text, value, tokens, depth + 1)))
    span = token.start(), last.end()
    is_string = token[0].startswith('"') and len(token[0]) > 2
    own = _string(text, token) if is_string else text.part(*(token.span() if children else span))
    return _Node(own, children, text.origin(*span))


def _string(text: Traced, token: Any) -> Traced:
    inner = text.part(token.start() + 1, token.end() - 1)
    return plain_characters(inner.sub(_ESCAPE, lambda escape: json.loads(f'"{escape[0]}"')))


def _fields(node: _Node, path: _Path, number: str, start: int) -> Iterator[Block]:
    """`start` is where the field begins, with its own key if it has one."""
    if not node.children or _is_long_series(node):
        values = [child.text for _, child in node.children] or [node.text]
        value = Traced.join([part for one in values for part in (", ", one)][1:])
        keys = path.read()
        text = Traced.join([keys, ": ", value]) if keys.text else value
        yield Block(text, Kind.FIELD, number=number, span=(start, node.span[1]), path=keys.text)
        return
    for index, (key, child) in enumerate(_in_order(node)):
        if key is not None:
            opening_quote = key.starts[0] - 1 if key.text else child.span[0]
            yield from _fields(child, path.below(key), number, opening_quote)
        elif _is_row(child):
            cells = [(name, value.text) for name, value in _in_order(child) if name is not None]
            keys = path.read()
            label: list[Traced | str] = [keys, ": "] if keys.text else []
            row = Traced.join([*label, labelled_row(cells)])
            yield Block(row, Kind.ROW, number=f"{number}[{index}]", span=child.span)
        else:
            yield from _fields(child, path, f"{number}[{index}]", child.span[0])


def _is_long_series(node: _Node) -> bool:
    """Many short values, such as numbers, are read in one piece and under one path."""
    are_values = all(key is None and not child.children for key, child in node.children)
    size = sum(len(child.text.text) for _, child in node.children)
    return are_values and _LONGEST_SERIES < len(node.children) > size / _SHORT_VALUE


def _in_order(node: _Node) -> list[tuple[Traced | None, _Node]]:
    """Sort an object's fields by their keys. An array's stay as they are."""
    return sorted(node.children, key=lambda child: child[0].text if child[0] else "")


def _is_row(node: _Node) -> bool:
    """A short, flat object in an array is a table's row: its fields belong together."""
    is_flat = all(key is not None and not child.children for key, child in node.children)
    return bool(node.children) and is_flat and node.span[1] - node.span[0] <= _LONGEST_ROW
