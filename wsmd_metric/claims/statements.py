"""Makes a sentence a statement that can be checked alone, by giving it its context."""

from typing import NamedTuple

from ..text.fragments import cannot_stand_alone
from ..text.outline import has_at_most

_SHORT_ANSWER = 7  # words; a longer one is usually a sentence that can stand alone


class Statement(NamedTuple):
    """A sentence in its normal form, and what is read before it."""

    text: str
    heading: str = ""
    question: str = ""  # it is read before the other side of the check too

    @property
    def under_heading(self) -> str:
        return f"{self.heading} {self.text}" if self.heading else self.text


def statement_of(text: str, heading: str, question: str, needs_heading: bool = False) -> Statement:
    """Keep the heading of an item such as "Nausea", and the question of one such as "Two years."

    A whole sentence keeps its heading only if the caller knows that it `needs_heading`.
    """
    statement = Statement(text, heading if needs_heading or cannot_stand_alone(text) else "")
    return statement._replace(question=question_for(statement.under_heading, question))


def question_for(text: str, question: str) -> str:
    """Return the question if a text is too short to be checked without it, and else nothing."""
    return question if question and has_at_most(_SHORT_ANSWER, text) else ""
