"""Which columns hold the predictions, the references and the labels."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from . import names
from .grid import filled_columns, is_stsb
from .options import ReadOptions
from .table import ReadError, Table


class Roles(NamedTuple):
    predictions: list[int]  # one, or one for each system
    references: list[int]
    label: int | None


def choose_columns(
    table: Table, options: ReadOptions, systems: bool, beside: Sequence[str]
) -> Roles:
    """With `systems`, every column of sentences but the references and the input is a system."""
    if not (sample := table.sample()):
        raise ReadError(f"{table.name} has no rows to score.")
    if count := len(options.predictions or []):
        return Roles(list(range(count)), list(range(count, len(table.columns))), None)
    columns = filled_columns(sample)
    stsb = not table.has_header and all(map(is_stsb, sample))
    usual = ([5], [6]) if stsb else _usual_columns(table, columns)
    predictions = [find_column(table, name) for name in options.prediction_column or []]
    references = [find_column(table, name) for name in options.reference_column or []]
    references = references or [at for at in usual[1] if at not in predictions]
    predictions = predictions or [at for at in usual[0] if not systems and at not in references]

    texts, sentences = _text_columns(table, columns, len(sample))
    taken = {*predictions, *references, *(find_column(table, name) for name in beside)}
    free = [at for at in (sentences if len(sentences) > 1 else texts) if at not in taken]
    if systems:
        inputs = names.matching(names.INPUTS, table.columns)
        predictions = predictions or [at for at in free if references and at not in inputs]
    elif len(free) == (not predictions) + (not references):
        predictions, references = predictions or free[:1], references or free[-1:]
    is_source = names.matching("source", [table.columns[at] for at in predictions])
    others = set(free) & set(sentences) - {*predictions, *references}
    in_doubt = len(predictions) > 1 or (is_source and others)  # another may be the output
    if not (predictions and references) or (
        in_doubt and not (systems or options.prediction_column)
    ):
        cause = f"Cannot tell which columns of {table.name} to compare; numbers are not taken for"
        flags = "--prediction-column and --reference-column"
        raise ReadError(f"{cause} texts. {table.listed_columns()}", flags)
    if options.label_column:
        return Roles(predictions, references, find_column(table, options.label_column))
    labels = [4] if stsb else names.label_columns(table.columns)
    if not table.has_header and not stsb:
        after = range(max(predictions + references) + 1, len(columns))
        labels = [at for at in after if names.holds_numbers(columns[at])]
    labels = sorted(set(labels) - {*predictions, *references})
    return Roles(predictions, references, labels[0] if len(labels) == 1 else None)


def _usual_columns(table: Table, columns: list[list[Any]]) -> tuple[list[int], list[int]]:
    both = zip(table.columns, columns, strict=True)
    of_texts = ["" if names.holds_numbers(cells, words=False) else name for name, cells in both]
    return names.text_columns(of_texts) or ([], names.reference_columns(of_texts))


def _text_columns(table: Table, columns: list[list[Any]], rows: int) -> tuple[list[int], list[int]]:
    """Those of any text, and those of sentences, which ids and tags are not."""
    texts, sentences = [], []
    for at, cells in enumerate(columns):
        is_unnamed = table.has_header and table.columns[at].startswith("column_")
        has_stray_remarks = is_unnamed and 2 * len(cells) <= rows
        if cells and not names.holds_numbers(cells) and not has_stray_remarks:
            texts.append(at)
            if any(" " in str(one).strip() or not str(one).isascii() for one in cells):
                sentences.append(at)
    return texts, sentences


def find_column(table: Table, name: str) -> int:
    alike = names.matching(names.plain_name(name), table.columns)
    if name in table.columns or len(alike) == 1:
        return table.columns.index(name) if name in table.columns else alike[0]
    if name.isdigit() and 1 <= int(name) <= len(table.columns):
        return int(name) - 1
    raise ReadError(f"{table.name} has no column {name!r}. {table.listed_columns()}")
