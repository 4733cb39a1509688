"""Prepares a row whose texts answer a question."""

from ..inputs.reasoning import answer_span
from ..inputs.rows import Row
from .questions import is_echo, question_within
from .yes_or_no import Opening, as_statement, opening_of


def as_answers(row: Row, lang: str) -> Row:
    """Return the row as it is compared, with only the sentence that asks as its question.

    A prediction that only repeats the question says nothing. A bare "Yes." or "No." is spelled
    out, unless the other side has no more to say either.
    """
    question = question_within(row.question or "", lang)
    if not question:
        return row._replace(question=None)
    given = [row.prediction, *row.references]
    prediction, *references = answers = [text[slice(*answer_span(text))] for text in given]
    row = row._replace(question=question)
    if is_echo(prediction, question) and not any(is_echo(text, question) for text in references):
        return row._replace(prediction="")

    ours, *theirs = (opening_of(answer, lang) for answer in answers)

    def as_read(text: str, own: Opening | None, others: list[Opening | None]) -> str:
        if not (own and own.is_bare):
            return text
        statement = as_statement(own, question, lang, " ".join(answers))
        if statement and not any(others):
            return statement
        # Equal answers get one spelling.
        word = (ours if ours and ours.affirms == own.affirms else own).word
        if not statement or all(other and other.is_bare for other in others):
            return f"{word}."
        return f"{word}, {statement[0].lower()}{statement[1:]}"

    return row._replace(
        prediction=as_read(row.prediction, ours, theirs),
        references=[as_read(*one, [ours]) for one in zip(row.references, theirs, strict=True)],
    )
