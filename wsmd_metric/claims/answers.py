"""Prepares a row whose texts answer a question."""

from ..inputs.reasoning import answer_span
from ..inputs.rows import Row
from .questions import (
    affirms,
    as_statement,
    is_bare_yes_or_no,
    is_echo,
    question_within,
    yes_or_no_of,
)


def as_answers(row: Row, lang: str) -> Row:
    """Return the row as it is compared, with only the sentence that asks as its question.

    A prediction that only repeats the question says nothing. A bare "Yes." or "No." is compared
    with the other side's own yes or no or, if that has none, is spelled out.
    """
    question = question_within(row.question or "", lang)
    if not question:
        return row._replace(question=None)
    prediction, *references = (
        text[slice(*answer_span(text))] for text in (row.prediction, *row.references)
    )
    row = row._replace(question=question)
    if is_echo(prediction, question) and not any(is_echo(text, question) for text in references):
        return row._replace(prediction="")
    if is_bare_yes_or_no(prediction):
        if all(affirms(text) is None for text in references):
            return row._replace(prediction=as_statement(prediction, question) or row.prediction)
        return _as_yes_or_no(row, prediction, references)
    if affirms(prediction) is None:
        spelled_out = [as_statement(text, question) or text for text in row.references]
        return row._replace(references=spelled_out)
    return (
        _as_yes_or_no(row, prediction, references)
        if any(map(is_bare_yes_or_no, references))
        else row
    )


def _as_yes_or_no(row: Row, prediction: str, references: list[str]) -> Row:
    """Cut each text down to its opening yes or no. Equal answers get one spelling."""
    own = yes_or_no_of(prediction)
    theirs = [
        own if affirms(text) == affirms(prediction) else yes_or_no_of(text) for text in references
    ]
    return row._replace(prediction=own, references=theirs)
