"""Sources as RAG frameworks hand them over: documents, records, tables and chats.

Each passage becomes one text. A document's other fields follow its own text, as "Title: Fares.",
so that they are evidence too and can be cited.
"""

import ast
import json
import numbers
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from .chats import USER, Message, as_plain_json, field_of, is_missing, messages_in, text_of

QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_TEXT_FIELDS = ("page_content", "text", "content", "doc_content", "context")
_OF_AN_OBJECT = ("id", "id_", "title", "source", "metadata")
# What a retriever or a framework adds for itself. No reader of the document sees it.
_BOOKKEEPING = re.compile(
    r"\w*score|rank|distance|embedding|vector|type|mimetype|class_name|relationships"
    r"|excluded_\w+|\w+_(template|sep[ae]rator|resource|char_idx)"
)
_BETWEEN_ITEMS = re.compile(r"(?<=[,:])\xa0")  # no parser takes a no-break space there
_WORDS_OF_A_CELL = 5  # a longer text is a passage, and no name or value
_BY_THE_USER = "\n\nRole: user."


def passages_of(source: Any) -> list[Any]:
    """Return a source's passages as texts. An unknown object stays as it is, for its error."""
    if is_missing(source):
        return []
    if isinstance(source, str):
        source = written_out(source)
    source = field_of(source, "source_nodes") or source  # LlamaIndex's response
    if messages := messages_in(source):
        return list(map(as_passage, messages))
    if _is_one_passage(source):
        return [_passage_text(source)]
    passages = list(source.tolist() if hasattr(source, "tolist") else source)
    if _is_grid(passages):
        return [_as_table(passages)]
    return [_passage_text(passage) for passage in passages]


def as_passage(message: Message) -> str:
    """Return a message as a passage, which says so if it is the user's."""
    return message.text + _BY_THE_USER * (message.role == USER and bool(message.text))


def is_by_the_user(passage: str) -> bool:
    return passage.endswith(_BY_THE_USER)


def written_out(text: str) -> Any:
    """Return the passages or the messages that a text spells as JSON or Python, else the text."""
    if text.lstrip().startswith(("[", "(", "{")):
        spelled = _BETWEEN_ITEMS.sub(" ", text).strip()
        for parse in (json.loads, _literal):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                value = parse(spelled)
                items = value if isinstance(value, list | tuple) else [value]
                is_worded = spelled[0] != "(" or isinstance(value, tuple)
                is_known = messages_in(value) or all(map(_is_passage, items))
                return value if is_worded and is_known else text
    return text


def _literal(text: str) -> Any:
    """Read Python's form of a value, and `Document(page_content="...")` as its keywords."""
    # NumPy sets the texts of an array apart by white space alone.
    if re.fullmatch(rf"\[\s*(?:(?:{QUOTED})\s*)+\]", text):
        return [ast.literal_eval(item) for item in re.findall(QUOTED, text)]
    return ast.literal_eval(_CallsAsKeywords().visit(ast.parse(text, mode="eval")))


class _CallsAsKeywords(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.Dict:
        named = [one for one in node.keywords if one.arg in (*_TEXT_FIELDS, *_OF_AN_OBJECT)]
        values = [self.visit(one.value) for one in named]
        return ast.Dict([ast.Constant(one.arg) for one in named], values)


def _is_one_passage(value: Any) -> bool:
    is_one = isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable)
    is_model = hasattr(value, "model_dump")  # pydantic's are iterable, over their fields
    return is_one or is_model or _is_table(value) or _is_scored(value)


def _is_passage(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return any(isinstance(part, str) or _document_text(part) for part in value)
    return value is None or isinstance(value, str) or _document_text(value) is not None


def _is_table(value: Any) -> bool:
    return hasattr(value, "to_csv") and hasattr(value, "index")


def _is_scored(value: Any) -> bool:
    """As a vector store returns a document. The number beside a plain text may be a fact."""
    is_pair = isinstance(value, list | tuple) and len(value) == 2
    return is_pair and isinstance(value[1], numbers.Number) and bool(_document_text(value[0]))


def _is_grid(rows: list[Any]) -> bool:
    """Tell a table's rows from passages that each come with a title or a score."""
    if len(rows) < 2 or not all(isinstance(row, list | tuple) for row in rows):
        return False
    are_plain = all(map(_is_plain, (cell for row in rows for cell in row)))
    has_names = all(
        isinstance(cell, str) and len(cell.split()) < _WORDS_OF_A_CELL for cell in rows[0]
    )
    has_numbers = any(isinstance(cell, numbers.Number) for row in rows[1:] for cell in row)
    return are_plain and has_names and has_numbers and len(set(map(len, rows))) == 1


def _is_plain(value: Any) -> bool:
    return is_missing(value) or isinstance(value, str | numbers.Number)


def _passage_text(value: Any) -> Any:
    if isinstance(value, str | bytes):
        return value
    if _is_table(value):
        return _as_table(_rows_of(value))
    if messages := messages_in(value):
        return "\n\n".join(map(as_passage, messages))
    if (text := _document_text(value)) is not None:
        return "\n\n".join([text, *_other_fields(field_of(value, "node") or value)])
    if _is_scored(value):
        return _passage_text(value[0])
    if isinstance(value, list | tuple):  # a table's row, or a passage with its title
        if _is_grid(list(value)):
            return _as_table(value)
        parts = list(map(_passage_text, value))
        unknown = [part for part in parts if not isinstance(part, str)]
        if unknown:
            return unknown[0]
        return (", " if all(len(part.split()) < _WORDS_OF_A_CELL for part in parts) else "\n").join(
            parts
        )
    return as_plain_json(value) if isinstance(value, Mapping) else text_of(value)


def _rows_of(table: Any) -> list[list[Any]]:
    """Return a pandas table with its header, and with its index unless that only counts rows."""
    table = table if hasattr(table, "columns") else table.to_frame(table.name or "")
    index = table.index
    if index.name or index.dtype.kind != "i":
        names = [name or "" for name in index.names]
        table = table.reset_index(names=names, allow_duplicates=True)
    return [list(table.columns), *table.astype(object).to_numpy().tolist()]


def _as_table(rows: Iterable[Iterable[Any]]) -> str:
    """Markdown leaves no doubt about the header."""
    header, *body = ([_on_one_line(cell).replace("|", "\\|") for cell in row] for row in rows)
    lines = [header, ["---"] * len(header), *body]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _on_one_line(value: Any) -> str:
    text = text_of(value) if _is_plain(value) else as_plain_json(value).strip('"')
    return " ".join(text.split())


def _document_text(value: Any) -> str | None:
    value = field_of(value, "node") or value  # LlamaIndex wraps it with its score
    texts = [field_of(field_of(value, "text_resource"), "text")]
    texts += [field_of(value, name) for name in _TEXT_FIELDS]
    return next((text for text in texts if isinstance(text, str)), None)


def _other_fields(document: Any) -> list[str]:
    if isinstance(document, Mapping):
        fields = dict(document)
        fields.pop(next((one for one in _TEXT_FIELDS if isinstance(fields.get(one), str)), 0), 0)
    else:
        fields = {name: getattr(document, name, None) for name in _OF_AN_OBJECT}
    if isinstance(fields.get("metadata"), Mapping):
        fields |= fields.pop("metadata")
    named = (
        (str(name).replace("_", " ").strip().capitalize(), _on_one_line(value))
        for name, value in fields.items()
        if not _BOOKKEEPING.fullmatch(str(name))
    )
    return [f"{name}: {value.removesuffix('.')}." for name, value in named if value]
