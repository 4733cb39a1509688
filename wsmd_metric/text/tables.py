"""Tables in a text. Each row is read with the header, as in "city: Oslo, cases: 35"."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, repeat

from .blocks import Block, Kind
from .traced import Traced

LONGEST_LABEL = 40  # of a name that each row repeats, so that a text cannot grow without bound
_DELIMITERS = "\t;,|"
_MOST_WORDS_OF_A_NAME = 4
_NUMBER = re.compile(r"[-+$€£]?\d[\d.,]*%?")
_MARKDOWN_CELL = re.compile(r"(?:\\\||[^|])*")
_DOUBLED_QUOTE = re.compile('""')


def labelled_row(cells: Sequence[tuple[Traced, Traced]]) -> Traced:
    """Join each name to its value. A blank value is left out, and so is a blank name."""
    parts: list[Traced | str] = []
    for name, value in cells:
        if value.text:
            label: list[Traced | str] = [name, ": "] if name.text else []
            parts += [*([", "] if parts else []), *label, value]
    return Traced.join(parts)


def table_blocks(
    lines: Sequence[Traced], rows: Sequence[Sequence[Traced]], has_header: bool
) -> Iterator[Block]:
    """Yield a block for each row below any header. `rows` are the cells of the `lines`."""
    nameless = lines[0].part(0, 0)
    header, first = (rows[0], 1) if has_header and len(rows) > 1 else ([], 0)
    for at, name in enumerate(header):
        is_read = any(cell.text for cells in rows[1:] for cell in cells[at : at + 1])
        if len(name.text) > LONGEST_LABEL or not is_read:  # no row shows all of this name
            yield Block(name, Kind.ROW)
    labels = [name.part(0, LONGEST_LABEL) for name in header]
    for line, cells in zip(lines[first:], rows[first:], strict=True):
        row = labelled_row(list(zip(chain(labels, repeat(nameless)), cells, strict=False)))
        yield Block(row, Kind.ROW, span=line.strip().origin() if line.text.strip() else None)


def has_header(rows: Sequence[Sequence[Traced]]) -> bool:
    """A CSV table has one if a name stands above numbers, or a small letter above capitals."""
    for name, *cells in ([cell.text for cell in column] for column in zip(*rows, strict=True)):
        are_named = name.islower() and all(cell[:1].isupper() for cell in cells)
        if are_named or all(map(_NUMBER.fullmatch, cells)):
            return True
    return False


def markdown_cells(line: Traced) -> list[Traced]:
    """Split a row of a Markdown table at its bars."""
    start = len(line.text) - len(line.text.lstrip("> \t"))
    return _split(line.part(start + line.text.startswith("|", start)), _MARKDOWN_CELL)


def delimited_cells(lines: Sequence[Traced]) -> list[list[Traced]] | None:
    """Return the cells of some lines if they are a CSV table, and not prose with commas."""
    for delimiter in _DELIMITERS if len(lines) > 1 else ():
        if delimiter in lines[0].text:
            cell = re.compile(rf' *"(?:[^"]|"")*" *(?=[{delimiter}]|$)|[^{delimiter}]*')
            rows = [[_unquoted(one) for one in _split(line, cell)] for line in lines]
            is_typed_as_prose = delimiter in ";," and f"{delimiter} " in lines[0].text
            if _is_table([[one.text for one in row] for row in rows], is_typed_as_prose):
                return rows
    return None


def _split(line: Traced, cell: re.Pattern[str]) -> list[Traced]:
    cells, start = [], 0
    while start <= len(line.text) and (found := cell.match(line.text, start)):
        cells.append(line.part(*found.span()).strip())
        start = found.end() + 1
    return cells


def _unquoted(cell: Traced) -> Traced:
    is_enclosed = len(cell.text) > 1 and cell.text[0] == cell.text[-1] == '"'
    return cell.part(1, -1).sub(_DOUBLED_QUOTE, '"') if is_enclosed else cell


def _is_table(rows: list[list[str]], is_typed_as_prose: bool) -> bool:
    names = [name for name in rows[0] if name]
    are_names = len(names) > 1 and not any(map(_is_no_name, names))
    if not are_names or len({len(row) for row in rows}) > 1:
        return False
    has_numbers = any(all(map(_NUMBER.fullmatch, cells)) for cells in zip(*rows[1:], strict=True))
    return not is_typed_as_prose or (has_numbers and len(rows) > 2)


def _is_no_name(cell: str) -> bool:
    is_number = _NUMBER.fullmatch(cell) and not re.fullmatch(r"(19|20)\d\d", cell)
    return bool(is_number) or len(cell.split()) > _MOST_WORDS_OF_A_NAME or cell[-1] in ".!?"
