"""Finds the character that separates a text file's cells."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from .cells import literal_rows, loosely_quoted_rows, standard_rows
from .grid import first_rows, is_stsb
from .header import named_header
from .options import ReadOptions
from .table import SAMPLE_ROWS, NumberedCells, ReadError
from .text_file import TextFile

_BY_NAME = {"tab": "\t", "\\t": "\t", "semicolon": ";", "comma": ","}
_CANDIDATES = "\t;,|"  # the rarer in sentences, the earlier; but a bar comes with Markdown

Splitter = Callable[[TextFile, str], Iterator[NumberedCells]]


def find_delimiter(file: TextFile, options: ReadOptions) -> str:
    """Return the delimiter that was given, or the one under which the file is a table."""
    if options.delimiter is not None or options.format == "tsv":
        given = options.delimiter or "tab"
        delimiter = _BY_NAME.get(given, given)
        if len(delimiter) != 1 or delimiter in '"\r\n':
            raise ValueError("--delimiter must be comma, semicolon, tab or one other character.")
        return delimiter

    regularity = {}
    for delimiter in _CANDIDATES:
        samples = [
            _sample(split, file, delimiter, options)
            for split in (loosely_quoted_rows, literal_rows)
        ]
        if any(named_header(sample, options) for sample in samples):
            return delimiter
        regularity[delimiter] = max(map(_share_of_commonest_width, samples))

    best = [mark for mark, share in regularity.items() if share == max(regularity.values())]
    standard = [mark for mark in best if _starts_as_standard(file, mark, options)]
    if standard and regularity[standard[0]] == 1:
        best = standard
    elif regularity["\t"] > 0.5:  # sentences seldom hold tabs
        return "\t"
    if best[:2] == [";", ","] and regularity[","] and _has_commas_throughout(file):
        cause = f"{file.name} splits evenly at commas and at semicolons."
        raise ReadError(cause, "--delimiter comma or --delimiter semicolon")
    return best[0]


def _sample(
    split: Splitter, file: TextFile, delimiter: str, options: ReadOptions
) -> list[NumberedCells]:
    """Return the first rows, as far as they can be read this way."""
    sample: list[NumberedCells] = []
    with suppress(ReadError):
        sample += first_rows(split(file, delimiter), options)
    return sample


def _share_of_commonest_width(sample: list[NumberedCells]) -> float:
    widths = Counter(7 if is_stsb(cells) else len(cells) for _, cells in sample if len(cells) > 1)
    return max(widths.values(), default=0) / max(len(sample), 1)


def _starts_as_standard(file: TextFile, delimiter: str, options: ReadOptions) -> bool:
    try:
        sample = list(first_rows(standard_rows(file, delimiter), options))
    except ReadError:
        return False
    return _share_of_commonest_width(sample) == 1


def _has_commas_throughout(file: TextFile) -> bool:
    """Decimal commas do not count: they make a semicolon file look regular under both."""
    lines = filter(str.strip, islice(file.lines(), SAMPLE_ROWS))
    return all("," in re.sub(r"\d,\d", "", line) for line in lines)
