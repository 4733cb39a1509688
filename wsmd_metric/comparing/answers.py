"""Prepares a row whose texts answer a question."""

from ..common.reasoning import answer_span
from ..common.rows import Row
from ..text.questions import affirms, as_statement, is_echo, question_within


def as_answers(row: Row, lang: str) -> Row:
    """Return the row as it is compared, with only the sentence that asks as its question.

    A prediction that only repeats the question says nothing. A bare "Yes." or "No." is spelled out
    if the other side has no such word to match it.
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
    if all(affirms(text) is None for text in references):
        return row._replace(prediction=as_statement(prediction, question) or row.prediction)
    if affirms(prediction) is None:
        spelled_out = [as_statement(text, question) or text for text in row.references]
        return row._replace(references=spelled_out)
    return row
