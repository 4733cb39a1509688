"""Chats as OpenAI's client, LangChain, LlamaIndex and DeepEval hand them over."""

import json
import math
import numbers
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import PurePath
from typing import Any, NamedTuple
from uuid import UUID

USER, ASSISTANT, TOOL = "user", "assistant", "tool"
# By a message's role or, if it has none, its type.
_ROLES = {
    **dict.fromkeys(("user", "human", "humanmessagechunk"), USER),
    **dict.fromkeys(("assistant", "ai", "aimessagechunk", "model", "chatbot"), ASSISTANT),
    **dict.fromkeys(("tool", "function", "function_call_output"), TOOL),
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("reasoning", "function_call", "web_search_call", "file_search_call"), "step"),
}


class Message(NamedTuple):
    """One text of a chat. A message that also has a tool's results gives several."""

    turn: int  # the message's position in its chat
    role: str
    text: str


def is_missing(value: Any) -> bool:
    """Tell whether a value is `None`, or what pandas has in its place."""
    is_nan = isinstance(value, float) and math.isnan(value)
    return value is None or is_nan or type(value).__name__ == "NAType"


def field_of(value: Any, name: str) -> Any:
    """Return a key of a `dict` or an attribute of an object, or `None`."""
    return value.get(name) if isinstance(value, Mapping) else getattr(value, name, None)


def text_of(value: Any, role: str = ASSISTANT) -> Any:
    """Return the text of a number, or a chat's last message of a role, and anything else as it is.

    A missing value gives "", and so does a chat in which the assistant has yet to reply.
    """
    if is_missing(value):
        return ""
    if isinstance(value, numbers.Number):
        return str(value)
    if (messages := messages_in(value)) is None:
        return value
    for message in reversed(messages):
        if message.role == role and message.text:
            return message.text
        if message.role == USER and role == ASSISTANT and message is not messages[-1]:
            break
    return ""


def messages_in(value: Any) -> list[Message] | None:
    """Return the texts of a chat, of one message or of a client's response; else `None`.

    Raises:
        TypeError: A message holds an object that is no text.
    """
    if isinstance(value, str):
        return None
    value = value.tolist() if hasattr(value, "tolist") else value
    if field_of(value, "object") == "chat.completion":
        value = field_of(field_of(value, "choices")[0], "message")
    elif field_of(value, "object") == "response":
        value = field_of(value, "output")
    items = list(value) if isinstance(value, list | tuple) else [value]
    if not (items and all(map(_role_of, items))):
        return None
    return [message for turn, item in enumerate(items) for message in _texts_of(item, turn)]


def _role_of(item: Any) -> str | None:
    role = field_of(item, "role")
    name = getattr(role, "value", role) or field_of(item, "type")  # an enum, in LlamaIndex
    if not isinstance(name, str):
        return None
    return _ROLES.get(name.lower(), name if role else None)


def _texts_of(item: Any, turn: int) -> Iterator[Message]:
    role = str(_role_of(item))
    if isinstance(field_of(item, "data"), Mapping):  # LangChain's `messages_to_dict`
        item = item["data"]
    parts = [field_of(item, name) for name in ("content", "output", "refusal")]
    content = next((part for part in parts if not is_missing(part) and part != ""), None)
    content = field_of(item, "blocks") if content is None else content
    results = [*(field_of(item, "retrieval_context") or ()), *(field_of(item, "results") or ())]
    if isinstance(content, list):
        results += [part for part in content if field_of(part, "type") == "tool_result"]
    for result in results:
        yield Message(turn, TOOL, _content(field_of(result, "content") or result))
    yield Message(turn, role, "" if role == "step" else _content(content, role))


def _content(content: Any, role: str = TOOL) -> str:
    if is_missing(content) or isinstance(content, str | numbers.Number):
        return str(text_of(content))
    parts = content if isinstance(content, list) else [content]
    texts = [
        part if isinstance(part, str) else _first(part, "text", "refusal", "context")
        for part in parts
    ]
    # A part with a type and no text is a picture, a call or the like.
    others = [part for part, text in zip(parts, texts, strict=True) if text is None]
    if all(field_of(part, "type") or field_of(part, "block_type") for part in others) and (
        role != TOOL or len(others) < len(parts)
    ):
        return "\n".join(filter(None, texts))
    return as_plain_json(content)


def _first(part: Any, *names: str) -> str | None:
    found = (field_of(part, name) for name in names)
    return next((text for text in found if isinstance(text, str)), None)


def as_plain_json(record: Any) -> str:
    """Write a record as JSON. The `repr` of an unknown object is never scored."""

    def plain(value: Any) -> Any:
        if hasattr(value, "tolist"):
            return value.tolist()
        if isinstance(value, Mapping | set | frozenset):
            return dict(value) if isinstance(value, Mapping) else sorted(value)
        if is_missing(value):
            return None
        if hasattr(value, "isoformat") or isinstance(value, numbers.Number | UUID | PurePath):
            return str(value)
        raise TypeError(f"An object of the type {type(value).__name__} is no text or record.")

    return json.dumps(record, ensure_ascii=False, default=plain)


def tool_results(messages: Sequence[Message]) -> list[str]:
    """Return what a chat's tools gave, which counts as retrieved passages."""
    return [message.text for message in messages if message.role == TOOL]


def as_dicts(messages: Sequence[Message]) -> list[dict[str, Any]]:
    """Return plain values that `messages_in` reads as the same messages."""
    chat = []
    for _, of_turn in groupby(messages, lambda message: message.turn):
        *results, own = of_turn
        more = {"retrieval_context": [result.text for result in results]} if results else {}
        chat.append({"role": own.role, "content": own.text, **more})
    return chat
