"""Which columns hold the predictions, the references and the labels."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from . import names
from .grid import SAMPLE_ROWS, is_blank, is_stsb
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
    sample = [cells for _, cells in islice(table.rows(), SAMPLE_ROWS)]
    if not sample:
        raise ReadError(f"{table.name} has no rows to score.")
    if count := len(options.predictions or []):
        return Roles(list(range(count)), list(range(count, len(table.columns))), None)
    columns = [[cell for cell in one if not is_blank(cell)] for one in zip(*sample, strict=True)]
    of_texts = [
        "" if names.holds_numbers(one, words=False) else name
        for name, one in zip(table.columns, columns, strict=True)
    ]
    stsb = not table.has_header and all(map(is_stsb, sample))
    usual = (
        ([5], [6])
        if stsb
        else names.text_columns(of_texts) or ([], names.reference_columns(of_texts))
    )
    predictions = [find_column(table, name) for name in options.prediction_column or []]
    references = [find_column(table, name) for name in options.reference_column or []]
    references = references or [at for at in usual[1] if at not in predictions]
    predictions = predictions or [at for at in usual[0] if not systems and at not in references]

    # Ids and tags are left out where two or more columns hold sentences, and so are stray remarks.
    texts = [at for at, one in enumerate(columns) if one and not names.holds_numbers(one)]
    texts = [
        at
        for at in texts
        if 2 * len(columns[at]) > len(sample)
        or not (table.has_header and table.columns[at].startswith("column_"))
    ]
    sentences = [
        at
        for at in texts
        if any(" " in str(c).strip() or not str(c).isascii() for c in columns[at])
    ]
    taken = {*predictions, *references, *(find_column(table, name) for name in beside)}
    inputs = set(names.matching(names.INPUTS, table.columns))
    free = [at for at in (sentences if len(sentences) > 1 else texts) if at not in taken]
    if systems:
        predictions = predictions or [at for at in free if references and at not in inputs]
    elif len(free) == (not predictions) + (not references):
        predictions, references = predictions or free[:1], references or free[-1:]
    is_source = names.matching("source", [table.columns[at] for at in predictions])
    in_doubt = len(predictions) > 1 or (
        is_source and set(free) & set(sentences) - {*predictions, *references}
    )
    if in_doubt and not (systems or options.prediction_column):
        predictions = []  # another column may be the output
    if not (predictions and references):
        raise ReadError(
            f"Cannot tell which columns of {table.name} to compare; numbers are not taken for "
            f"texts. {table.listed_columns()}",
            "--prediction-column and --reference-column",
        )
    labels = [4] if stsb else names.label_columns(table.columns)
    if options.label_column:
        return Roles(predictions, references, find_column(table, options.label_column))
    if not table.has_header and not stsb:
        after = range(max(predictions + references) + 1, len(columns))
        labels = [at for at in after if names.holds_numbers(columns[at])]
    labels = sorted(set(labels) - {*predictions, *references})
    return Roles(predictions, references, labels[0] if len(labels) == 1 else None)


def find_column(table: Table, name: str) -> int:
    alike = [
        at
        for at, one in enumerate(table.columns)
        if names.plain_name(one) == names.plain_name(name)
    ]
    if name in table.columns or len(alike) == 1:
        return table.columns.index(name) if name in table.columns else alike[0]
    if name.isdigit() and 1 <= int(name) <= len(table.columns):
        return int(name) - 1
    raise ReadError(f"{table.name} has no column {name!r}. {table.listed_columns()}")
