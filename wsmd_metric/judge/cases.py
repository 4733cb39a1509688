"""The rows that a judge is asked about, checked once at the boundary."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ..inputs import validation
from ..inputs.chats import USER, Message, is_missing, messages_in, text_of, tool_results
from ..inputs.rows import Row, as_optional_texts, as_passages, spoken, with_chat


class Case(NamedTuple):
    """An answer, and all that it is judged by.

    Attributes:
        answer: Its text; of a chat, the last reply.
        references: The answers that a person would accept. The closest counts.
        sources: The passages that it had, or `None` if it is not checked against any.
        question: What it answers, or `None`.
        chat: All messages, if the answer was given as a chat.
    """

    answer: str
    references: Sequence[str] = ()
    sources: Sequence[str] | None = None
    question: str | None = None
    chat: Sequence[Message] = ()

    @property
    def reference(self) -> str | None:
        """The first of the references, if there is any."""
        return next(iter(self.references), None)


def case_of(row: Row, references: Iterable[str], has_source: bool) -> Case:
    """A chat brings its own question, and its tools' results are a source."""
    asked = (
        message.text for message in reversed(row.chat) if message.role == USER and message.text
    )
    has_source = has_source or bool(tool_results(row.chat))
    return Case(
        answer=row.prediction,
        references=[text for text in references if text.strip()],
        sources=list(row.passages) if has_source else None,
        question=row.question or next(asked, None),
        chat=row.chat,
    )


def as_cases(answers: Any, references: Any, sources: Any, questions: Any) -> list[Case]:
    """Check a caller's columns, and join them into cases."""
    given = validation.as_list(answers, "answers")
    references, sources = (
        [None] * len(given) if column is None else validation.as_list(column, name)
        for name, column in (("references", references), ("sources", sources))
    )
    validation.require_same_length(answers=given, references=references, sources=sources)
    asked, cases = as_optional_texts(questions, "questions", given, role=USER), []
    for at, (answer, reference, source) in enumerate(zip(given, references, sources, strict=True)):
        where = f"answers, row {at},"
        passages = as_passages(source, f"sources, row {at},")
        row = Row(validation.as_text(spoken(answer), where), passages=passages, question=asked[at])
        row = with_chat(row, answer, where)
        case = case_of(row, _as_references(reference, at), has_source=not is_missing(source))
        if not case.references and case.sources is None:
            raise ValueError(f"Row {at} has no reference and no source. It needs at least one.")
        cases.append(case)
    return cases


def _as_references(value: Any, row: int) -> list[str]:
    where = f"references, row {row},"
    is_one = isinstance(value, str | bytes) or not isinstance(value, Iterable) or messages_in(value)
    texts = [value] if is_one else validation.as_list(value, where)
    return [validation.as_text(text_of(text), where) for text in texts]
