"""JSON in a text, read field by field as "path: value". The order of its keys does not count."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from .blocks import Block, Kind
from .normal_form import plain_characters
from .tables import LONGEST_LABEL, labelled_row
from .traced import Span, Traced

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[{}\[\]]|[^\s{}\[\],:"]+')
_ESCAPE = re.compile(
    r"(?:\\u[dD][89abAB]..\\u[dD][c-fC-F]..)|\\u(?![dD][89a-fA-F]|0000)....|\\[^u]"
)
_BETWEEN_WORDS = re.compile(r"_+|(?<=[a-z]{2})(?=[A-Z][a-z])")
_DEEPEST = 50  # anything deeper is read as prose
_KEYS_OF_A_PATH = 6
_LONGEST_ROW = 200  # characters of an array's object that is read in one piece


class _Node(NamedTuple):
    """A value of the JSON."""

    text: Traced  # a string without its quotes, or any other value as it is written
    children: list[tuple[Traced | None, "_Node"]]  # with their keys, which an array's lack
    span: Span  # in the given text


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
    return list(_fields(root, [], "", root.span[0]))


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


def _fields(node: _Node, keys: list[Traced], number: str, start: int) -> Iterator[Block]:
    """`start` is where the field begins, with its own key if it has one."""
    path = Traced.spaced(keys[-_KEYS_OF_A_PATH:])
    if not node.children:
        text = Traced.join([path, ": ", node.text]) if path.text else node.text
        yield Block(text, Kind.FIELD, number=number, span=(start, node.span[1]), path=path.text)
    for index, (key, child) in enumerate(_in_order(node)):
        if key is not None:
            opening_quote = key.starts[0] - 1 if key.text else child.span[0]
            yield from _fields(child, [*keys, key.part(0, LONGEST_LABEL)], number, opening_quote)
        elif _is_row(child):
            cells = [(name, value.text) for name, value in _in_order(child) if name is not None]
            label: list[Traced | str] = [path, ": "] if path.text else []
            row = Traced.join([*label, labelled_row(cells)])
            yield Block(row, Kind.ROW, number=f"{number}[{index}]", span=child.span)
        else:
            yield from _fields(child, keys, f"{number}[{index}]", child.span[0])


def _in_order(node: _Node) -> list[tuple[Traced | None, _Node]]:
    """Sort an object's fields by their keys. An array's stay as they are."""
    return sorted(node.children, key=lambda child: child[0].text if child[0] else "")


def _is_row(node: _Node) -> bool:
    """A short, flat object in an array is a table's row: its fields belong together."""
    is_flat = all(key is not None and not child.children for key, child in node.children)
    return bool(node.children) and is_flat and node.span[1] - node.span[0] <= _LONGEST_ROW
