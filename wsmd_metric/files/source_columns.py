"""Which columns of a RAG system's file hold the answers and their passages."""

import re
from typing import Any

from ..inputs import sources
from . import names
from .cell_values import holds_numbers
from .names import TextColumns

# A file's name, an address or an id.
_POINTER = re.compile(r"[!-~]*|.{1,120}\.[A-Za-z]\w{1,3}(?:[#:,]? ?(?:p\.? ?|page ?)?\d+)?")


def answers_and_sources(every_name: list[str], columns: list[list[Any]]) -> TextColumns:
    """Return the columns with the usual names, as far as they hold what those names say."""
    answers = names.matching(names.ANSWER_AND_SOURCE.predictions, every_name)
    answers = [at for at in answers if not holds_numbers(columns[at], words=False)] or answers
    sources = names.matching(names.ANSWER_AND_SOURCE.references, every_name)
    sources = [at for at in sources if holds_passages(columns[at])]
    # DeepEval has the ideal `context` beside the `retrieval_context` that the model saw.
    retrieved = [at for at in sources if names.matching(names.RETRIEVED, [every_name[at]])]
    return TextColumns(answers, retrieved or sources)


def holds_passages(cells: list[Any]) -> bool:
    """Tell passages from what only points to them. A column without any text may hold either."""
    texts = [str(passage).strip() for cell in cells for passage in sources.passages_of(cell)]
    pointers = [bool(_POINTER.fullmatch(text)) for text in texts if text]
    return not pointers or (not all(pointers) or any(text[:1] == "{" for text in texts))


def no_sources(every_name: list[str], columns: list[list[Any]]) -> set[int]:
    """Return the columns that must not be taken for passages merely because no other is left."""
    questions = names.matching(names.QUESTION, every_name)
    expected = set(names.matching(names.EXPECTED, every_name))
    if not questions:  # `evaluate` calls a source a reference
        expected -= set(names.matching("references?", every_name))
    return {
        *questions,
        *expected,
        *(at for at, cells in enumerate(columns) if not holds_passages(cells)),
    }
