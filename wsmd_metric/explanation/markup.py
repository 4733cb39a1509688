"""An explanation as HTML, for notebooks and the demo page."""

import base64
import html
from collections.abc import Iterable

from .parts import Parts, Side
from .terminal import Table, checks, relations, shown_findings, summary, worst_sentences

_SHADE, _STRONGEST = "230, 97, 0", 0.75
_FULL_LOSS = 0.5  # of a word's own mass, so that one scale serves texts of any length
_CELL = "padding: 2px 8px; text-align: left; border: 0; word-break: keep-all"


def escape(text: str) -> str:
    """Markup stays text, and a `$` in an element of its own starts no formula."""
    return html.escape(text).replace("$", "<span>$</span>")


def as_html(explanation: Parts, with_figures: bool) -> str:
    sides, findings = (explanation.first, explanation.second), explanation.findings
    parts = [_findings(explanation), table_html(worst_sentences(explanation))]
    parts += [
        _shaded_words(explanation.first, {at for one in findings for at in one.first}),
        _shaded_words(explanation.second, {at for one in findings for at in one.second}),
        _legend(),
        f"<p>{summary(explanation).capitalize()}</p>",
        table_html(checks(explanation)),
    ]
    if with_figures and all(side.words for side in sides):
        parts += [_picture(explanation, "alignment"), _picture(explanation, "attention")]
    parts += [table_html(relations(explanation))]
    return f'<div class="wsmd-explanation tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _findings(explanation: Parts) -> str:
    findings, remark = shown_findings(explanation)
    items = [
        f"<li><b>{one.kind.capitalize()}</b>: {escape(one.description)} "
        f"<small>(costs {one.share:.3f})</small></li>"
        for one in findings
    ]
    items += [f"<li>{remark}</li>"] * bool(remark)
    return f'<ul class="findings" style="overflow-wrap: anywhere">{"".join(items)}</ul>'


def _shade(loss: float) -> str:
    strength = _STRONGEST * min(loss / _FULL_LOSS, 1)
    return f"padding: 1px 2px; border-radius: 3px; background: rgba({_SHADE}, {strength:.2f})"


def _shaded_words(side: Side, found: set[int]) -> str:
    losses = (side.word_shares + side.structure_shares) / side.masses.clip(1e-20)
    words = [
        f'<span title="words {side.word_shares[at]:.3f}, '
        f'structure {side.structure_shares[at]:.3f}" '
        f'style="{_shade(losses[at])}{"; text-decoration: underline" * (at in found)}">'
        f"{escape(word)}</span>"
        for at, word in enumerate(side.words)
    ]
    style = "line-height: 1.9; overflow-wrap: anywhere"
    return f'<p class="shaded" dir="auto" style="{style}">{" ".join(words) or "<i>empty</i>"}</p>'


def _legend() -> str:
    steps = {"none": 0.0, "a tenth": 0.1, "a quarter": 0.25, "half or more": _FULL_LOSS}
    keys = " ".join(f'<span style="{_shade(loss)}">{name}</span>' for name, loss in steps.items())
    return (
        '<p class="legend"><small>The more orange a word, the more of its weight is lost: '
        f"{keys}. Underlined words are in a finding.</small></p>"
    )


def table_html(table: Table) -> str:
    title, header, rows = table
    content = _row("th", header) + "".join(_row("td", row) for row in rows)
    scrolling = f'<div style="overflow-x: auto; margin-bottom: 10px"><table>{content}</table></div>'
    return f"<p><b>{title}</b></p>{scrolling}" if rows else ""


def _row(tag: str, cells: Iterable[str]) -> str:
    filled = "".join(f'<{tag} style="{_CELL}">{escape(cell)}</{tag}>' for cell in cells)
    return f'<tr style="border: 0">{filled}</tr>'


def _picture(explanation: Parts, panel: str) -> str:
    from .figures import draw  # matplotlib is slow to import

    figure = draw(explanation, panel)
    content = base64.b64encode(figure._repr_png_()).decode()
    style = f"width: 100%; max-width: {figure.get_figwidth() * 100:.0f}px; margin-bottom: 10px"
    return f'<img alt="{panel} figure" style="{style}" src="data:image/png;base64,{content}">'
