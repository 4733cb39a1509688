"""What every HTML form shares: escaping, the style, marked text, tables and a whole page.

Nothing here needs a script, so one form serves notebooks, files, the demo page and reports.
"""

import html
from collections.abc import Iterable, Sequence
from importlib.resources import files
from typing import NamedTuple

from ..plumbing.notices import without_direction_marks
from ..text.traced import Span
from .terminal import Table

STYLE = (files(__package__) / "style.css").read_text(encoding="utf-8")
_PAGE_STYLE = """
:root { color-scheme: light dark }
body { font: 16px/1.45 system-ui, sans-serif; max-width: 1040px; margin: auto; padding: 16px }
.signature { font: 0.75em monospace; opacity: 0.75; overflow-wrap: anywhere }
"""
# The page loads nothing, whatever a text in it may hold.
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src {}"


class Mark(NamedTuple):
    """HTML to put around a stretch of a text."""

    span: Span
    opening: str
    closing: str


def escape(text: str) -> str:
    """Keep markup as text. A `$` in an element of its own starts no formula."""
    return html.escape(without_direction_marks(text)).replace("$", "<span>$</span>")


def marked(text: str, marks: Iterable[Mark], within: Span | None = None) -> str:
    """Escape a text, or the part of it `within` a span, with marks that do not overlap."""
    position, end = within or (0, len(text))
    parts = []
    for mark in sorted(marks):
        mark_start, mark_end = max(mark.span[0], position), min(mark.span[1], end)
        if mark_start < mark_end:
            before, inside = text[position:mark_start], text[mark_start:mark_end]
            parts += [escape(before), mark.opening, escape(inside), mark.closing]
            position = mark_end
    return "".join(parts) + escape(text[position:end])


def framed(content: str, with_style: bool = True) -> str:
    """Wrap an explanation. A page with many of them has the style once, and they have none."""
    style = f"<style>{STYLE}</style>" if with_style else ""
    return f'<div class="wsmd-explanation tex2jax_ignore mathjax_ignore">{content}{style}</div>'


def table_html(table: Table) -> str:
    if not table.rows:
        return ""
    content = _row("th", table.header) + "".join(_row("td", row) for row in table.rows)
    return f'<p><b>{table.title}</b></p><div class="wsmd-table"><table>{content}</table></div>'


def _row(tag: str, cells: Sequence[str]) -> str:
    """A long cell wraps, so that a table fits a phone."""
    filled = (
        f'<{tag} class="{"long" if len(cell) > 20 else "short"}">{escape(cell)}</{tag}>'
        for cell in cells
    )
    return f"<tr>{''.join(filled)}</tr>"


def whole_page(
    title: str, body: str, signature: str, style: str = "", scripts: str = "'none'"
) -> str:
    """Make a file that opens offline. `scripts` says which ones may run in it."""
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY.format(scripts)}">'
        f"<title>{html.escape(title)}</title><style>{_PAGE_STYLE}{style}</style></head>"
        f'<body><h1>{escape(title)}</h1>{body}<p class="signature">{escape(signature)}</p>'
        "</body></html>"
    )
