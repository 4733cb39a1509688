"""Systems' means as a table for a paper."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ..plumbing.notices import printable
from .significance import Estimate

LEVEL = 0.05
_LATEX = {
    **{mark: "\\" + mark for mark in "&%$#_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*"},  # they would be arguments of the line break before
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}


class Cell(NamedTuple):
    mean: Estimate
    is_best: bool
    is_worse: bool  # significantly, than the best


def _markdown(rows: Sequence[Sequence[str]], note: str) -> str:
    rule = ["---"] + ["---:"] * (len(rows[0]) - 1)
    return "\n".join([*(f"| {' | '.join(row)} |" for row in (rows[0], rule, *rows[1:])), "", note])


def _latex(rows: Sequence[Sequence[str]], note: str) -> str:
    header, *body = (" & ".join(row) + r" \\" for row in rows)
    start = rf"\begin{{tabular}}{{l{'r' * (len(rows[0]) - 1)}}}"
    tabular = [start, r"\hline", header, r"\hline", *body, r"\hline", r"\end{tabular}"]
    caption = rf"\caption{{{note}}}"
    return "\n".join([r"\begin{table}", r"\centering", *tabular, caption, r"\end{table}"])


class _Style(NamedTuple):
    escape: Callable[[str], str]
    bold: str
    dagger: str
    lay_out: Callable[[Sequence[Sequence[str]], str], str]


_STYLES = {
    "markdown": _Style(
        lambda text: re.sub(r"[\\`*_\[\]<>|~$&]", r"\\\g<0>", text), "**{}**", "†", _markdown
    ),
    "latex": _Style(
        lambda text: text.translate(str.maketrans(_LATEX)), r"\textbf{{{}}}", r"$^\dagger$", _latex
    ),
}


def require_style(name: str) -> None:
    if name not in _STYLES:
        raise ValueError(f"A table is {' or '.join(_STYLES)}, not {name!r}.")


def as_table(
    name: str,
    columns: Sequence[tuple[str, Mapping[str, Cell]]],
    measure: str,
    signature: str,
    others: Sequence[str] = (),
) -> str:
    """Lay out columns, each a title and every system's cell. A single one shows intervals.

    `others` names the columns that are not WSMD's.
    """
    require_style(name)
    style, is_single = _STYLES[name], len(columns) == 1

    def text(plain: str) -> str:
        return style.escape(printable(plain))

    def figure(cell: Cell) -> str:
        value = f"{cell.mean.value:.3f}"
        marked = style.bold.format(value) if cell.is_best else value + style.dagger * cell.is_worse
        return marked + f" [{cell.mean.low:.3f}, {cell.mean.high:.3f}]" * is_single

    rows = [["System", *(text(title) for title, _ in columns)]]
    for system in columns[0][1]:
        rows.append([text(system), *(figure(cells[system]) for _, cells in columns)])
    shown = f"Mean WSMD {measure}" + ", with 95% bootstrap intervals" * is_single
    if others:
        shown += f", and means over all rows of {', '.join(others)}"
    note = (
        text(f"{shown}. Bold: the best. ")
        + style.dagger
        + text(
            f": {'worse than' if others else 'below'} the best, with p under {LEVEL} in a paired "
            "randomisation test "
            f"(Holm's adjustment{' within each column' * (not is_single)}). Signature: {signature}"
        )
    )
    return style.lay_out(rows, note)
