"""CSV and TSV. The hard part is to tell quotes that enclose a cell from quotes that are text."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from .grid import SAMPLE_ROWS, filled, find_layout, is_stsb, named_header, table_from_grid
from .options import ReadOptions
from .table import MAX_ROW_CHARACTERS, Row, Table, fingerprint_of, row_too_long
from .text_file import TextFile

_DELIMITERS = {"tab": "\t", "\\t": "\t", "semicolon": ";", "comma": ","}
_ENCLOSED = re.compile(r'"((?:[^"]|"")*)"')


class _BrokenQuotes(ValueError):
    pass


def read_delimited(file: TextFile, options: ReadOptions) -> Table:
    if options.quoting not in (None, "csv", "none"):
        raise ValueError(f"--quoting must be csv or none, not {options.quoting!r}.")
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    delimiter = _find_delimiter(file, options)
    readings: dict[str, Table] = {}
    failures: list[ValueError] = []
    for quoting in [options.quoting] if options.quoting else ["csv", "none"]:
        split = _quoted_rows if quoting == "csv" else _literal_rows
        grid = partial(split, file, delimiter)
        try:
            layout = find_layout(file.name, grid(), options)
            readings[quoting] = table_from_grid(
                file.name, grid, layout, fingerprint_of(file.path), "line"
            )
        except ValueError as failure:
            failures.append(failure)
        if not any('"' in line for line in file.lines()):
            break
    if not readings:
        is_about_quotes = delimiter == "\t" and isinstance(failures[0], _BrokenQuotes)
        raise failures[-1 if is_about_quotes else 0]
    quoting = next(iter(readings))
    if len(readings) == 2:
        quoting = _choose_quoting(file, delimiter, readings)
    elif quoting == "none" and not options.quoting and _has_cut_cells(readings["none"], delimiter):
        raise failures[0]
    table = readings[quoting]
    table.notes[:0] = file.notes + ["Quotes are read as text (--quoting)."] * (quoting == "none")
    return table


def _quoted_rows(file: TextFile, delimiter: str) -> Iterator[Row]:
    size, number = 0, 1

    def lines() -> Iterator[str]:
        nonlocal size
        for line in file.lines():
            size += len(line)
            if size > MAX_ROW_CHARACTERS:
                raise row_too_long(file.name, f"line {number} (is a quote left open?)")
            yield line

    reader = csv.reader(
        lines(), delimiter=delimiter, strict=True, skipinitialspace=delimiter != "\t"
    )
    try:
        for cells in reader:
            yield number, cells
            size, number = 0, reader.line_num + 1
    except csv.Error as error:
        raise _BrokenQuotes(
            f"{file.name}, line {number}: the quoting is broken ({error}). Mend the line, or pass "
            "--quoting none if quotes are part of the text."
        ) from None


def _literal_rows(file: TextFile, delimiter: str) -> Iterator[Row]:
    for number, line in enumerate(file.lines(), start=1):
        yield number, line.rstrip("\r\n").split(delimiter)


def _choose_quoting(file: TextFile, delimiter: str, readings: dict[str, Table]) -> str:
    """Both readings give a whole table."""
    spanning = (at for at, cells in readings["csv"].rows() if re.search("[\r\n]", "".join(cells)))
    merged = next(spanning, None)
    has_bare_quote = has_needed_quotes = False
    all_enclosed = True
    for _, cells in readings["none"].rows():
        enclosed = [_ENCLOSED.fullmatch(cell) for cell in cells if '"' in cell]
        has_bare_quote |= not all(enclosed)
        has_needed_quotes |= any(found and re.search('[",;]', found[1]) for found in enclosed)
        all_enclosed &= len(enclosed) >= 2
    if delimiter == "\t":
        is_csv = merged is None and not has_bare_quote and (has_needed_quotes or all_enclosed)
        return "csv" if is_csv else "none"
    if merged is not None:
        raise ValueError(
            f"{file.name}, line {merged + 1}: this is a row of its own (pass --quoting none), or "
            "part of a quoted cell that starts above it (pass --quoting csv)."
        )
    return "csv"


def _has_cut_cells(table: Table, delimiter: str) -> bool:
    """Whether reading quotes as text would leave in them what a CSV writer put there."""
    if delimiter == "\t":
        return False
    return any(
        cell[:1] == '"' == cell[-1:] and '""' in cell for _, row in table.rows() for cell in row
    )


def _find_delimiter(file: TextFile, options: ReadOptions) -> str:
    if options.delimiter is not None:
        delimiter = _DELIMITERS.get(options.delimiter, options.delimiter)
        if len(delimiter) != 1 or delimiter in '"\r\n':
            raise ValueError("--delimiter must be comma, semicolon, tab or one other character.")
        return delimiter
    if options.format == "tsv":
        return "\t"
    regularity = {}
    for delimiter in "\t;,|":
        samples = [
            _sample(split(file, delimiter), options) for split in (_quoted_rows, _literal_rows)
        ]
        if options.header is not False and any(named_header(sample, options) for sample in samples):
            return delimiter
        regularity[delimiter] = max(map(_regularity, samples))
    best = [one for one, share in regularity.items() if share == max(regularity.values())]
    if best[:2] == [";", ","] and regularity[","]:
        # Decimal commas make a semicolon file look regular under both.
        lines = list(islice(file.lines(), SAMPLE_ROWS))
        if all("," in re.sub(r"\d,\d", "", line) for line in lines if line.strip()):
            raise ValueError(
                f"{file.name} splits evenly at commas and at semicolons. Pass --delimiter comma or "
                "--delimiter semicolon."
            )
    # Sentences seldom hold tabs, so a file with mostly regular tabs is split at them.
    return "\t" if regularity["\t"] > 0.5 else best[0]


def _sample(rows: Iterator[Row], options: ReadOptions) -> list[Row]:
    sample = []
    with suppress(_BrokenQuotes):
        for number, cells in rows:
            if number > (options.skip_rows or 0) and filled(cells):
                sample.append((number, cells))
            if len(sample) == SAMPLE_ROWS:
                break
    return sample


def _regularity(sample: list[Row]) -> float:
    """The share of rows that have the commonest number of cells, which must be two or more."""
    widths = Counter(7 if is_stsb(cells) else len(cells) for _, cells in sample if len(cells) > 1)
    return widths.most_common(1)[0][1] / len(sample) if widths else 0.0
