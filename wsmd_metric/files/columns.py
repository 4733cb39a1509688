"""Which columns hold the predictions, the references and the labels."""

from itertools import islice
from typing import Any, NamedTuple

from . import names
from .grid import SAMPLE_ROWS, is_blank, is_stsb
from .options import ReadOptions
from .table import Table


class Roles(NamedTuple):
    predictions: list[int]  # one, or one for each system
    references: list[int]
    label: int | None


def choose_columns(table: Table, options: ReadOptions, systems: bool) -> Roles:
    """With `systems`, every column of sentences that is not a reference is a system's output."""
    sample = [cells for _, cells in islice(table.rows(), SAMPLE_ROWS)]
    if not sample:
        raise ValueError(f"{table.name} has no rows to score.")
    if options.predictions:
        count = len(options.predictions)
        return Roles(list(range(count)), list(range(count, len(table.columns))), None)
    predictions = [_find(table, name) for name in options.prediction_column or []]
    references = [_find(table, name) for name in options.reference_column or []]
    usual = names.text_columns(table.columns) or ([], names.reference_columns(table.columns))
    stsb = not table.has_header and all(map(is_stsb, sample))
    if stsb:
        usual = [5], [6]
    references = references or [at for at in usual[1] if at not in predictions]
    if not predictions and not systems:
        predictions = [at for at in usual[0] if at not in references]
    free = [at for at in _sentence_columns(table, sample) if at not in predictions + references]
    if systems:
        predictions = predictions or (free if references else [])
    elif len(free) == (not predictions) + (not references):
        predictions, references = predictions or free[:1], references or free[-1:]
    if (
        not references
        or not predictions
        or (len(predictions) > 1 and not options.prediction_column and not systems)
    ):
        raise ValueError(
            f"Cannot tell which columns of {table.name} to compare. Name them with "
            f"--prediction-column and --reference-column. It has: {', '.join(table.columns)}."
        )
    if options.label_column:
        return Roles(predictions, references, _find(table, options.label_column))
    labels = [4] if stsb else names.label_columns(table.columns)
    if not table.has_header and not stsb:
        after = range(max(predictions + references) + 1, len(table.columns))
        labels = [at for at in after if _holds_numbers([cells[at] for cells in sample])]
    labels = [at for at in labels if at not in predictions + references]
    return Roles(predictions, references, labels[0] if len(labels) == 1 else None)


def _find(table: Table, name: str) -> int:
    if name in table.columns:
        return table.columns.index(name)
    found = [
        at for at, c in enumerate(table.columns) if names.plain_name(c) == names.plain_name(name)
    ]
    if len(found) == 1:
        return found[0]
    if name.isdigit() and 1 <= int(name) <= len(table.columns):
        return int(name) - 1
    raise ValueError(f"{table.name} has no column {name!r}. It has: {', '.join(table.columns)}.")


def _holds_numbers(cells: list[Any]) -> bool:
    return all(is_blank(cell) or names.as_number(cell) is not None for cell in cells)


def _sentence_columns(table: Table, sample: list[list[Any]]) -> list[int]:
    """Columns of text, without those of ids and tags where two or more hold sentences."""
    columns = [[cells[at] for cells in sample] for at in range(len(table.columns))]
    texts = [at for at, cells in enumerate(columns) if not _holds_numbers(cells)]
    sentences = [
        at
        for at in texts
        if any(len(str(cell).split()) > 1 or not str(cell).isascii() for cell in columns[at])
    ]
    return sentences if len(sentences) > 1 else texts
