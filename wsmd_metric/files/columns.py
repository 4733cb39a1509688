"""Which columns hold the predictions, the references and the labels."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..inputs.rows import Against
from . import names
from .cell_values import holds_numbers
from .grid import filled_columns, is_stsb
from .names import TextColumns
from .options import ReadOptions
from .source_columns import answers_and_sources, no_sources
from .table import ReadError, Table

_STSB_TEXTS, _STSB_LABEL = TextColumns([5], [6]), 4


class Roles(NamedTuple):
    """Positions of columns."""

    predictions: list[int]  # one, or one for each system
    references: list[int]
    label: int | None
    by_order: bool = False  # whether nothing but their order told the two sides apart
    question: int | None = None
    expected: int | None = None


def choose_columns(
    table: Table, options: ReadOptions, systems: bool, beside: Sequence[str], against: Against
) -> Roles:
    """Give each column its role, by the flags, then by names, and last by content.

    Args:
        table: The table.
        options: The flags that the user gave.
        systems: Whether every column of sentences but the references and the input is a system.
        beside: Names of columns that are never taken for texts.
        against: Whether the other texts are references, or the passages of a source.
    """
    sample = table.sample_to_score()
    if line_files := len(options.predictions or []):
        return Roles(list(range(line_files)), list(range(line_files, len(table.columns))), None)
    columns = filled_columns(sample)
    stsb = not table.has_header and all(map(is_stsb, sample))
    usual = _STSB_TEXTS if stsb else _usual_columns(table, columns, against)

    predictions = [find_column(table, name) for name in options.prediction_column or []]
    references = [find_column(table, name) for name in options.reference_column or []]
    barred = no_sources(table.columns, columns) if against is Against.PASSAGES else set()
    references = references or [at for at in usual.references if at not in {*predictions, *barred}]
    if not (predictions or systems):
        predictions = [at for at in usual.predictions if at not in references]

    texts, sentences = _columns_of_text(table, columns, len(sample))
    taken = {*predictions, *references, *(find_column(table, name) for name in beside)}
    free = [at for at in (sentences if len(sentences) > 1 else texts) if at not in taken]
    if len(free) > (not predictions) + (not references):
        free = [at for at in free if at not in _asking_columns(table, options)]
    by_order = False
    if systems:
        inputs = names.matching(names.INPUTS, table.columns)
        predictions = predictions or [at for at in free if references and at not in inputs]
    elif len(free) == (not predictions) + (not references):
        leanings = {at: names.leaning(table.columns[at]) for at in free}
        by_order = len(free) == 2 and len(set(leanings.values())) == 1
        free.sort(key=leanings.__getitem__)
        predictions, references = predictions or free[:1], references or free[-1:]
        if not options.reference_column and barred.intersection(references):
            references = []

    # Beside a column named source, another column of sentences may be the output.
    is_source = names.matching("source", [table.columns[at] for at in predictions])
    other_sentences = set(free) & set(sentences) - {*predictions, *references}
    in_doubt = len(predictions) > 1 or (is_source and other_sentences)
    is_settled = systems or options.prediction_column
    if not (predictions and references) or (in_doubt and not is_settled):
        cause = f"Cannot tell which columns of {table.name} to compare. {table.listed_columns()}"
        if predictions and not references and against is Against.PASSAGES:
            cause = f"Cannot tell which column of {table.name} holds the passages."
            raise ReadError(f"{cause} {table.listed_columns()}", "--reference-column")
        raise ReadError(cause, "--prediction-column and --reference-column")
    label = _label_column(table, options, columns, predictions + references, stsb)
    return Roles(predictions, references, label, by_order)


def with_question(roles: Roles, table: Table, options: ReadOptions) -> Roles:
    """Add the column of questions: the one that is named, or else one with a usual name."""
    found = _asking_columns(table, options)
    return roles._replace(question=_further(roles, found, options.question_column))


def with_expected(roles: Roles, table: Table, options: ReadOptions) -> Roles:
    """Add the column of expected answers likewise."""
    found = _named_or_usual(table, options.expected_column, names.EXPECTED)
    return roles._replace(expected=_further(roles, found, options.expected_column))


def _further(roles: Roles, found: list[int], named: str | None) -> int | None:
    taken = () if named else (*roles.predictions, *roles.references, roles.label)
    return next((at for at in found if at not in taken), None)


def _asking_columns(table: Table, options: ReadOptions) -> list[int]:
    """Elsewhere than in DeepEval's and LangChain's files, `input` is a text to translate."""
    is_rag = names.matching(f"{names.DEEPEVAL_ANSWER}|contexts?", table.columns)
    usual = f"{names.QUESTION}|{names.DEEPEVAL_QUESTION}" if is_rag else names.QUESTION
    return _named_or_usual(table, options.question_column, usual)


def _named_or_usual(table: Table, name: str | None, usual: str) -> list[int]:
    if name is None:
        return names.matching(usual, table.columns)
    return [find_column(table, name)] if name else []


def find_column(table: Table, name: str) -> int:
    """Return the position of a column that the user named, in any spelling, or numbered."""
    if name in table.columns:
        return table.columns.index(name)
    if len(alike := names.matching(names.plain_name(name), table.columns)) == 1:
        return alike[0]
    if name.isdigit() and 1 <= int(name) <= len(table.columns):
        return int(name) - 1
    raise ReadError(f"{table.name} has no column {name!r}. {table.listed_columns()}")


def _usual_columns(table: Table, columns: list[list[Any]], against: Against) -> TextColumns:
    """A column with a usual name counts even if it holds numbers, unless texts compete with it."""
    every_name = table.columns
    names_of_texts = [
        "" if holds_numbers(cells, words=False) else name
        for name, cells in zip(every_name, columns, strict=True)
    ]
    if against is Against.PASSAGES and all(found := answers_and_sources(every_name, columns)):
        return found
    if of_texts := names.text_columns(names_of_texts, names.SIDED):
        return of_texts
    with_numbers = names.text_columns(every_name, names.SIDED)
    if loose := names.text_columns(names_of_texts, [names.LOOSE]):
        unused_outputs = [
            at
            for at in (with_numbers.predictions if with_numbers else [])
            if names_of_texts[at] and at not in loose.references
        ]
        if not unused_outputs:
            return _by_leaning(loose, every_name)
    return with_numbers or TextColumns([], names.reference_columns(names_of_texts))


def _by_leaning(found: TextColumns, every_name: list[str]) -> TextColumns:
    first, second = (names.leaning(every_name[side[0]]) for side in found)
    return TextColumns(found.references, found.predictions) if first > second else found


def _columns_of_text(
    table: Table, columns: list[list[Any]], rows: int
) -> tuple[list[int], list[int]]:
    """Return the columns of any text, and those of sentences, which ids and tags are not."""
    texts, sentences = [], []
    for at, cells in enumerate(columns):
        is_unnamed = table.has_header and table.columns[at].startswith("column_")
        has_stray_remarks = is_unnamed and 2 * len(cells) <= rows
        if cells and not holds_numbers(cells) and not has_stray_remarks:
            texts.append(at)
            if any(" " in str(cell).strip() or not str(cell).isascii() for cell in cells):
                sentences.append(at)
    return texts, sentences


def _label_column(
    table: Table, options: ReadOptions, columns: list[list[Any]], texts: list[int], stsb: bool
) -> int | None:
    if options.label_column:
        return find_column(table, options.label_column)
    if stsb:
        candidates = [_STSB_LABEL]
    elif table.has_header:
        candidates = names.label_columns(table.columns)
    else:
        after_texts = range(max(texts) + 1, len(columns))
        candidates = [at for at in after_texts if holds_numbers(columns[at])]
    candidates = [at for at in candidates if at not in texts]
    return candidates[0] if len(candidates) == 1 else None
