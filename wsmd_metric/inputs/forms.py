"""The forms in which chat and RAG frameworks hand over a text: messages, documents and records."""

import ast
import json
import math
import numbers
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

_TEXT_FIELDS = ("page_content", "text", "content", "doc_content")
# Beside these, a text field is the whole document. Beside any other, it is one field of a record.
_ABOUT_A_DOCUMENT = re.compile(
    r"\w*id_?|meta(data)?|source|\w*score|title|ur[li]|page|rank|type|role|embedding|mimetype"
)
QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_BETWEEN_ITEMS = re.compile(r"(?<=[,:])\xa0")  # no parser takes a no-break space there
_ROLES = {"ai": "assistant", "human": "user"}  # as LangChain names them


def is_missing(value: Any) -> bool:
    """Tell whether a value is `None`, or what pandas has in its place."""
    is_nan = isinstance(value, float) and math.isnan(value)
    return value is None or is_nan or type(value).__name__ == "NAType"


def text_of(value: Any, role: str = "assistant") -> Any:
    """Return the text of a number, or a chat's last message of a role, and anything else as it is.

    A missing value gives "", and so does a chat without that role.
    """
    if is_missing(value):
        return ""
    if isinstance(value, numbers.Number):
        return str(value)
    if (messages := messages_in(value)) is None:
        return value
    own = [message for message in messages if _role_of(message) == role]
    return _content_of(own[-1]) if own else ""


def messages_in(value: Any) -> list[Any] | None:
    """Return a chat's messages, or a single one as a list, or `None` for what is no chat."""
    if isinstance(value, str):
        return None
    value = value.tolist() if hasattr(value, "tolist") else value
    messages = list(value) if isinstance(value, list | tuple) else [value]
    return messages if messages and all(map(_role_of, messages)) else None


def passages_of(source: Any) -> list[Any]:
    """Return a source's passages as texts. A record becomes JSON; the unknown stays as it is."""
    if is_missing(source):
        return []
    if isinstance(source, str):
        source = written_out(source)
    if _is_one_passage(source):
        return [_passage_text(source)]
    return [_passage_text(passage) for passage in source]


def written_out(text: str) -> Any:
    """Return the passages or the messages that a text spells as JSON or Python, else the text."""
    if text.lstrip().startswith(("[", "(", "{")):
        spelled = _BETWEEN_ITEMS.sub(" ", text).strip()
        for parse in (json.loads, _literal):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                value = parse(spelled)
                items = value if isinstance(value, list | tuple) else [value]
                is_worded = spelled[0] != "(" or isinstance(value, tuple)
                return value if is_worded and all(map(_is_passage, items)) else text
    return text


def _literal(text: str) -> Any:
    """Read Python's form of a value, and `Document(page_content="...")` as its keywords."""
    # NumPy sets the texts of an array apart by white space alone.
    if re.fullmatch(rf"\[\s*(?:(?:{QUOTED})\s*)+\]", text):
        return [ast.literal_eval(item) for item in re.findall(QUOTED, text)]
    return ast.literal_eval(_CallsAsKeywords().visit(ast.parse(text, mode="eval")))


class _CallsAsKeywords(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.Dict:
        named = [keyword for keyword in node.keywords if keyword.arg in _TEXT_FIELDS]
        return ast.Dict([ast.Constant(one.arg) for one in named], [one.value for one in named])


def _is_one_passage(value: Any) -> bool:
    is_one = isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable)
    return is_one or _is_table(value) or _is_scored(value) or _document_text(value) is not None


def _is_passage(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return any(isinstance(part, str) or _document_text(part) for part in value)
    return value is None or isinstance(value, str) or _document_text(value) is not None


def _passage_text(value: Any) -> Any:
    if isinstance(value, str | bytes):
        return value
    if _is_table(value):
        return value.to_csv(index=False)
    if (text := _document_text(value)) is not None:
        return text
    if isinstance(value, list | tuple):  # a passage with its score or its title
        parts = [part for part in value if not isinstance(part, numbers.Number)]
        return "\n".join(str(_passage_text(part)) for part in parts)
    if isinstance(value, Mapping):
        return json.dumps(dict(value), ensure_ascii=False, default=str)
    return text_of(value)


def _is_table(value: Any) -> bool:
    return hasattr(value, "to_csv") and hasattr(value, "columns")


def _is_scored(value: Any) -> bool:
    return isinstance(value, tuple) and len(value) == 2 and isinstance(value[1], numbers.Number)


def _document_text(value: Any) -> str | None:
    if (node := _field(value, "node")) is not None:  # LlamaIndex wraps it with its score
        return _field(node, "text")
    for name in _TEXT_FIELDS:
        if isinstance(text := _field(value, name), str):
            others = value.keys() - {name} if isinstance(value, Mapping) else ()
            is_whole = all(_ABOUT_A_DOCUMENT.fullmatch(str(other)) for other in others)
            return text if is_whole or name == "page_content" else None
    return None


def _field(value: Any, name: str) -> Any:
    return value.get(name) if isinstance(value, Mapping) else getattr(value, name, None)


def _role_of(message: Any) -> str | None:
    role = _field(message, "role") or _field(message, "type")
    role = getattr(role, "value", role)  # an enum, in LlamaIndex
    is_role = _field(message, "role") or role in ("system", "tool", *_ROLES)
    return _ROLES.get(role, role) if isinstance(role, str) and is_role else None


def _content_of(message: Any) -> str:
    content = _field(message, "content")
    if isinstance(content, list):  # of parts, such as texts and images
        texts = (part if isinstance(part, str) else _field(part, "text") for part in content)
        return "\n".join(filter(None, texts))
    return str(text_of(content))
