"""An explanation as HTML, for notebooks and the demo page."""

import base64
import html
from collections.abc import Iterable

from .parts import Parts, Side
from .terminal import CHECK_HEADER, RELATION_HEADER, check_rows, relation_rows, summary

_SHADE = "230, 97, 0"
_CELL = "padding: 2px 8px; text-align: left; border: 0; word-break: keep-all; white-space: nowrap"


def escape(text: str) -> str:
    """Markup stays text, and a `$` in an element of its own starts no formula."""
    return html.escape(text).replace("$", "<span>$</span>")


def as_html(explanation: Parts, with_figures: bool) -> str:
    sides = explanation.first, explanation.second
    largest = max((side.word_shares + side.structure_shares).max(initial=0.02) for side in sides)
    parts = [f"<p><b>{summary(explanation).capitalize()}</b></p>"]
    parts += [_shaded_words(side, largest) for side in sides]
    parts += ["<p><small>The darker a word, the more of the distance it carries.</small></p>"]
    if with_figures and all(side.words for side in sides):
        parts += [_picture(explanation, "alignment"), _picture(explanation, "attention")]
    for title, header, rows in (
        ("Checked against the other text", CHECK_HEADER, check_rows(explanation)),
        ("Relations that changed most", RELATION_HEADER, relation_rows(explanation)),
    ):
        if rows:
            table = _row("th", header) + "".join(_row("td", row) for row in rows)
            parts += [f"<p><b>{title}</b></p>", _scrolling(f"<table>{table}</table>")]
    return f'<div class="wsmd-explanation tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _shaded_words(side: Side, largest: float) -> str:
    words = [
        f'<span title="words {word_share:.3f}, structure {structure_share:.3f}" style="padding: '
        f"1px 2px; border-radius: 3px; background: rgba({_SHADE}, "
        f'{0.7 * (word_share + structure_share) / largest:.2f})">{escape(word)}</span>'
        for word, word_share, structure_share in zip(
            side.words, side.word_shares, side.structure_shares, strict=True
        )
    ]
    style = "line-height: 1.9; overflow-wrap: anywhere"
    return f'<p dir="auto" style="{style}">{" ".join(words) or "<i>empty</i>"}</p>'


def _row(tag: str, cells: Iterable[str]) -> str:
    filled = "".join(f'<{tag} style="{_CELL}">{escape(cell)}</{tag}>' for cell in cells)
    return f'<tr style="border: 0">{filled}</tr>'


def _picture(explanation: Parts, panel: str) -> str:
    from .figures import draw  # matplotlib is slow to import

    figure = draw(explanation, panel)
    content = base64.b64encode(figure._repr_png_()).decode()
    # A wide figure scrolls on a small screen, rather than shrink past reading.
    widths = f"width: 100%; max-width: {figure.get_figwidth() * 100:.0f}px; "
    widths += f"min-width: {figure.get_figwidth() * 58:.0f}px"
    source = f"data:image/png;base64,{content}"
    return _scrolling(f'<img alt="{panel} figure" style="{widths}" src="{source}">')


def _scrolling(content: str) -> str:
    return f'<div style="overflow-x: auto; margin-bottom: 10px">{content}</div>'
