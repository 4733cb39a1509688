"""CSV and TSV. The hard part is to tell quotes that enclose a cell from quotes that are text."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from .grid import first_rows, is_stsb, named_header, read_grid
from .options import ReadOptions
from .table import MAX_ROW_CHARACTERS, SAMPLE_ROWS, ReadError, Row, Table, row_too_long
from .text_file import TextFile

_DELIMITERS = {"tab": "\t", "\\t": "\t", "semicolon": ";", "comma": ","}
_ENCLOSED = re.compile(r'"((?:[^"]|"")*)"')


def read_delimited(file: TextFile, options: ReadOptions) -> Table:
    if options.quoting not in (None, "csv", "none"):
        raise ValueError(f"--quoting must be csv or none, not {options.quoting!r}.")
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    delimiter = _find_delimiter(file, options)
    has_quotes = any('"' in line for line in file.lines())
    readings: dict[str, Table] = {}
    failures: list[ReadError] = []
    for quoting in [options.quoting] if options.quoting else ["csv", "none"][: 1 + has_quotes]:
        grid = partial(_quoted_rows if quoting == "csv" else _literal_rows, file, delimiter)
        try:
            readings[quoting] = read_grid(file.name, file.path, grid, options, "line")
        except ReadError as failure:
            failures.append(failure)
    quoting = options.quoting or ("none" if _quotes_are_text(file, delimiter, readings) else "csv")
    if quoting not in readings:
        raise failures[0]
    table = readings[quoting]
    table.notes[:0] = file.notes + ["Quotes are read as text (--quoting)."] * (quoting == "none")
    table.for_excel = file.has_mark
    return table


def _quoted_rows(file: TextFile, delimiter: str) -> Iterator[Row]:
    size, number = 0, 1

    def lines() -> Iterator[str]:
        nonlocal size
        for line in file.lines():
            if (size := size + len(line)) > MAX_ROW_CHARACTERS:
                raise row_too_long(file.name, f"line {number} (is a quote left open?)")
            yield line

    skips_spaces = delimiter != "\t"
    reader = csv.reader(lines(), delimiter=delimiter, strict=True, skipinitialspace=skips_spaces)
    try:
        for cells in reader:
            yield number, cells
            size, number = 0, reader.line_num + 1
    except csv.Error as error:
        cause = f"{file.name}, line {number}: the quoting is broken ({error})."
        raise ReadError(cause, "--quoting none if quotes are text, or mend the line") from None


def _literal_rows(file: TextFile, delimiter: str) -> Iterator[Row]:
    return enumerate((line.rstrip("\r\n").split(delimiter) for line in file.lines()), start=1)


def _quotes_are_text(file: TextFile, delimiter: str, readings: dict[str, Table]) -> bool:
    """Tab-separated files are mostly written without quoting, and others with it."""
    if "none" not in readings:
        return False
    if delimiter != "\t" and "csv" in readings:
        for number, cells in readings["csv"].rows():
            if "\n" in "".join(cells):
                where = f"{file.name}, line {number + 1}"
                cause = f"{where}: a row of its own, or part of a quoted cell."
                raise ReadError(cause, "--quoting none for a row, or --quoting csv for a cell")
        return False
    rows = quoted_rows = bare = enclosed = needed = unclosed = 0
    for _, cells in readings["none"].rows():
        found = [_ENCLOSED.fullmatch(cell) for cell in cells if '"' in cell]
        rows, quoted_rows = rows + 1, quoted_rows + (len(found) > 1 and all(found))
        bare, enclosed = bare + found.count(None), enclosed + len(found) - found.count(None)
        needed += any(one and re.search('[",;\r]', one[1]) for one in found)
        unclosed += any(cell[:1] == '"' and cell.count('"') % 2 for cell in cells)
    if delimiter != "\t":
        return not (enclosed or unclosed)
    return 2 * quoted_rows < rows and bool(bare or not needed)


def _find_delimiter(file: TextFile, options: ReadOptions) -> str:
    if options.delimiter is not None or options.format == "tsv":
        delimiter = _DELIMITERS.get(given := options.delimiter or "tab", given)
        if len(delimiter) != 1 or delimiter in '"\r\n':
            raise ValueError("--delimiter must be comma, semicolon, tab or one other character.")
        return delimiter
    regularity = dict.fromkeys("\t;,|", 0.0)  # the share of rows of the commonest width
    for delimiter in regularity:
        for split in (_quoted_rows, _literal_rows):
            sample: list[Row] = []
            with suppress(ReadError):
                sample += first_rows(split(file, delimiter), options)
            if named_header(sample, options):
                return delimiter
            widths = Counter(7 if is_stsb(row) else len(row) for _, row in sample if len(row) > 1)
            share = max(widths.values(), default=0) / max(len(sample), 1)
            regularity[delimiter] = max(regularity[delimiter], share)
    best = [one for one, share in regularity.items() if share == max(regularity.values())]
    # Decimal commas make a semicolon file look regular under both.
    lines = (re.sub(r"\d,\d", "", one) for one in islice(file.lines(), SAMPLE_ROWS) if one.strip())
    if best[:2] == [";", ","] and regularity[","] and all("," in line for line in lines):
        cause = f"{file.name} splits evenly at commas and at semicolons."
        raise ReadError(cause, "--delimiter comma or --delimiter semicolon")
    # Sentences seldom hold tabs, so a file with mostly regular tabs is split at them.
    return "\t" if regularity["\t"] > 0.5 else best[0]
