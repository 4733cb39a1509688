"""A table read as answers to judge, with their references, their sources or both."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..inputs.rows import Against, Row
from . import names
from .columns import Roles, choose_columns, find_column, with_question
from .grid import filled_columns, is_blank
from .options import ReadOptions
from .pairs import FileRow, Pairs
from .source_columns import answers_and_sources
from .sources import open_table
from .table import Table


class AnswerColumns(NamedTuple):
    """Positions of columns."""

    roles: Roles  # of the answers and their questions
    references: list[int]
    sources: list[int]


class AnswerRow(NamedTuple):
    of_file: FileRow
    row: Row  # with its passages, its question and any chat
    references: Sequence[str]
    has_source: bool


class Answers:
    """Every row is checked when this is made, so a bad one stops a job before any work."""

    def __init__(self, table: Table, columns: AnswerColumns) -> None:
        roles, references, self._sources = columns
        against = Against.PASSAGES if self._sources else Against.REFERENCES
        self.table, self.pairs = table, Pairs(table, roles, against, takes_chats=True)
        self.has_sources, self._references = bool(self._sources), self.pairs if references else None
        if self._sources and references:
            self._references = Pairs(table, roles._replace(references=references), takes_chats=True)
        named = {
            "Answers": roles.predictions,
            "references": references,
            "sources": self._sources,
            "questions": [] if roles.question is None else [roles.question],
        }
        listed = (
            f"{role}: {', '.join(self.table.columns[at] for at in columns)}"
            for role, columns in named.items()
            if columns
        )
        by_order = ". Column order decided which is which (--prediction-column)" * roles.by_order
        self.notes = [*self.pairs.notes[:-1], f"{'; '.join(listed)}{by_order}."]

    def __iter__(self) -> Iterator[AnswerRow]:
        """A blank cell of passages is no source, unless the row has no reference either."""
        for own in self.pairs:
            references = self._references.references_in(own) if self._references else []
            is_given = not all(is_blank(own.cells[at]) for at in self._sources)
            is_only = self.has_sources and not any(text.strip() for text in references)
            yield AnswerRow(own, own.row, references, is_given or is_only)


@contextmanager
def open_answers(
    path: Path | None, options: ReadOptions, beside: Sequence[str] = ()
) -> Iterator[Answers]:
    """Open and check a file of answers. `beside` names columns that are never taken for texts."""
    if len(options.predictions or options.prediction_column or []) > 1:
        raise ValueError("This takes one set of answers. For several, use wsmd compare.")
    if options.expected_column and not options.source_column:  # as `wsmd ground` names them
        sources, expected = options.reference_column, [options.expected_column]
        options = replace(options, source_column=sources, reference_column=expected)
    with ExitStack() as stack:
        table = open_table(path, options, stack, systems=False)
        yield Answers(table, answer_columns(table, options, beside))


def answer_columns(table: Table, options: ReadOptions, beside: Sequence[str] = ()) -> AnswerColumns:
    """Find the columns: those that the options name, or else those with usual names."""
    sources = _source_columns(table, options)
    if not sources:
        roles = choose_columns(table, options, False, beside, Against.REFERENCES)
        return AnswerColumns(with_question(roles, table, options), roles.references, [])
    of_sources = replace(options, reference_column=[table.columns[at] for at in sources])
    roles = choose_columns(table, of_sources, False, beside, Against.PASSAGES)
    references = [find_column(table, name) for name in options.reference_column or [] if name]
    if not options.reference_column and options.expected_column != "":
        usual = names.matching(names.EXPECTED, table.columns)
        references = [at for at in usual if at not in (*sources, *roles.predictions)]
    return AnswerColumns(with_question(roles, table, options), references, sources)


def _source_columns(table: Table, options: ReadOptions) -> list[int]:
    """Beside a reference and without a question, `source` is a text that was translated."""
    if options.source_column:
        return [find_column(table, name) for name in options.source_column if name]
    if options.predictions:
        return []
    every_name = table.columns
    answers, sources = answers_and_sources(every_name, filled_columns(table.sample_to_score()))
    has_reference = options.reference_column or names.matching(names.EXPECTED, every_name)
    if has_reference and not names.matching(names.QUESTION, every_name):
        certain = names.matching(names.PASSAGES_BY_NAME.references, every_name)
        sources = [at for at in sources if at in certain]
    named = [find_column(table, name) for name in options.reference_column or [] if name]
    return [at for at in sources if at not in named] if answers or options.prediction_column else []
