"""A row: what is scored, from the public boundary to the result."""

import enum
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from . import chats, sources, validation

IN_PASSAGES = "Give a longer source as a list of passages."


class Against(enum.Enum):
    """What a method holds a prediction against. The value is the word for it in messages."""

    REFERENCES = "references"
    PASSAGES = "sources"


class Row(NamedTuple):
    """One text to judge, with either its references or its passages."""

    prediction: str
    references: Sequence[str] = ()  # alternatives, of which the best counts
    passages: Sequence[str] = ()  # the parts of one source, which count together
    question: str | None = None
    expected: str | None = None  # beside passages, the answer that a person would accept
    chat: Sequence[chats.Message] = ()  # beside passages, all that led to the prediction

    @classmethod
    def of(
        cls, prediction: str, others: Sequence[str], against: Against, question: str | None = None
    ) -> "Row":
        """Make a row in which `others` are the references or the passages."""
        if against is Against.PASSAGES:
            return cls(prediction, passages=others, question=question)
        return cls(prediction, references=others, question=question)

    @property
    def others(self) -> Sequence[str]:
        """The references or the passages, as they were given."""
        return self.references or self.passages

    @property
    def counted(self) -> dict[int, str]:
        """Those that count, by their positions. A blank one beside others is only padding."""
        filled = {position: text for position, text in enumerate(self.others) if text.strip()}
        return filled or dict(enumerate(self.others[:1]))

    @property
    def texts(self) -> list[str]:
        """The prediction, and then the other texts that count."""
        return [self.prediction, *self.counted.values()]


def as_rows(
    predictions: Any, others: Any, against: Against = Against.REFERENCES, questions: Any = None
) -> list[Row]:
    """Check a caller's columns, and join them into rows."""
    given = validation.as_list(predictions, "predictions")
    predictions, others = as_predictions(given, against), as_others(others, against)
    validation.require_same_length(predictions=predictions, **{against.value: others})
    questions = as_optional_texts(questions, "questions", predictions, role="user")
    rows = [
        Row.of(prediction, of_row, against, question)
        for prediction, of_row, question in zip(predictions, others, questions, strict=True)
    ]
    if against is Against.PASSAGES:
        return [
            with_chat(*both, f"predictions, row {at},")
            for at, both in enumerate(zip(rows, given, strict=True))
        ]
    return rows


def with_chat(row: Row, answer: Any, where: str) -> Row:
    """Keep all of an answer that is a chat of several messages. `where` names it in an error."""
    messages = chat_in(answer) or []
    for message in messages:
        validation.as_text(message.text, f"{where} message {message.turn},")
    return row._replace(chat=tuple(messages)) if len(messages) > 1 else row


def chat_in(value: Any) -> list[chats.Message] | None:
    """Return the messages of a chat, also of one that is written out."""
    return chats.messages_in(sources.written_out(value) if isinstance(value, str) else value)


def spoken(value: Any, role: str = chats.ASSISTANT) -> Any:
    """Return a role's last text in such a chat, and else as `text_of` does."""
    is_written_out = isinstance(value, str) and chat_in(value)
    return chats.text_of(sources.written_out(value) if is_written_out else value, role)


def as_predictions(values: Any, against: Against, name: str = "predictions") -> list[str]:
    """Beside a source, an answer may also be missing, or be a chat."""
    if against is Against.PASSAGES:
        values = [spoken(value) for value in validation.as_list(values, name)]
    return validation.as_texts(values, name)


def as_optional_texts(
    values: Any, name: str, predictions: Sequence[Any], role: str = "assistant"
) -> list[str | None]:
    """Return a text or `None` for each prediction. Of a chat, the last message of `role` counts."""
    if values is None:
        return [None] * len(predictions)
    texts = [chats.text_of(value, role) for value in validation.as_list(values, name)]
    validation.require_same_length(predictions=predictions, **{name: texts})
    return [text if text.strip() else None for text in validation.as_texts(texts, name)]


def as_pair_rows(first: Any, second: Any, against: Against = Against.REFERENCES) -> list[Row]:
    """Do the same for two columns with one text in each row."""
    pairs = zip(*validation.as_pairs(first, second), strict=True)
    return [Row.of(prediction, [other], against) for prediction, other in pairs]


def as_others(values: Any, against: Against) -> list[list[str]]:
    """Return a list of texts for each row: at least one reference, or any number of passages."""
    as_texts = as_passages if against is Against.PASSAGES else _as_references
    return [
        as_texts(value, f"{against.value}, row {row},")
        for row, value in enumerate(validation.as_list(values, against.value))
    ]


def as_passages(source: Any, where: str) -> list[str]:
    """Check one source, in any of the forms that frameworks give. `where` names it in an error."""
    return [validation.as_text(text, where, IN_PASSAGES) for text in sources.passages_of(source)]


def _as_references(value: Any, where: str) -> list[str]:
    is_one = isinstance(value, str | bytes) or not isinstance(value, Iterable)
    if not (texts := [value] if is_one else validation.as_list(value, where)):
        raise ValueError(f"{where} is an empty list; each row needs at least one reference.")
    return [validation.as_text(text, where) for text in texts]
