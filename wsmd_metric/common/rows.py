"""A row: what is scored, from the public boundary to the result."""

import enum
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from . import inputs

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


def as_rows(predictions: Any, others: Any, against: Against = Against.REFERENCES) -> list[Row]:
    """Check a caller's columns, and join them into rows."""
    predictions, others = inputs.as_texts(predictions, "predictions"), as_others(others, against)
    inputs.require_same_length(predictions=predictions, **{against.value: others})
    return [Row.of(*texts, against) for texts in zip(predictions, others, strict=True)]


def as_pair_rows(first: Any, second: Any, against: Against = Against.REFERENCES) -> list[Row]:
    """Do the same for two columns with one text in each row."""
    pairs = zip(*inputs.as_pairs(first, second), strict=True)
    return [Row.of(prediction, [other], against) for prediction, other in pairs]


def as_others(values: Any, against: Against) -> list[list[str]]:
    """Return a list of texts for each row, from rows that are each a text or a list of texts."""
    part, advice = ("passage", IN_PASSAGES) if against is Against.PASSAGES else ("reference", "")
    rows = []
    for row, value in enumerate(inputs.as_list(values, against.value)):
        where = f"{against.value}, row {row},"
        is_one = isinstance(value, str | bytes) or not isinstance(value, Iterable)
        texts = [value] if is_one else inputs.as_list(value, where)
        rows.append([inputs.as_text(text, where, advice) for text in texts])
        if not texts:
            raise ValueError(f"{where} is an empty list; each row needs at least one {part}.")
    return rows
