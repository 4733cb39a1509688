"""An explanation as HTML: its findings, the two texts side by side, and the details."""

import base64
from collections.abc import Sequence

from .errors import shown_and_rest
from .html import escape, table_html
from .parts import Finding, Parts
from .side_by_side import colour_of, side_by_side
from .terminal import SMALLER, checks, relations, remarks_on, summary, worst_sentences

MOST_DRAWN_WORDS = 120
_TITLES = "First text", "Second text"
_LEGEND = (
    '<p class="legend">Marked words are in a finding: <mark class="added">added</mark>, '
    '<mark class="missing">missing</mark>, <mark class="changed">replaced or moved</mark>{}. '
    '<mark class="changed minor">Dotted</mark> ones differ less.</p>'
)


def findings_and_texts(explanation: Parts, names: tuple[str, str] | None = None) -> str:
    """Return the part that a report shows too. `names` are those of the texts' columns."""
    shown, rest = shown_and_rest(explanation)
    lead = "".join(f'<p class="remark">{escape(remark)}</p>' for remark in remarks_on(explanation))
    lead += _listed(shown, "findings", names)
    if rest:
        title = f"{SMALLER} ({len(rest)})"
        listed = _listed(rest, "findings smaller", names)
        lead += f"<details><summary>{title}</summary>{listed}</details>"
    return f"<div>{lead}</div>{side_by_side(explanation, names or _TITLES)}"


def in_full(explanation: Parts, with_figures: bool) -> str:
    contradicted = ', <mark class="contradicts">contradicted</mark>' if explanation.checks else ""
    details = [table_html(worst_sentences(explanation)), table_html(checks(explanation))]
    if with_figures and all(side.words for side in explanation.sides):
        details += [_picture(explanation, "alignment"), _picture(explanation, "attention")]
    details.append(table_html(relations(explanation)))
    # Beside several sentences, the details would push the texts out of view.
    state = "" if explanation.sentences else " open"
    folded = f"<details{state}><summary>Details</summary>{''.join(details)}</details>"
    question = explanation.question
    return (
        (question and f'<p dir="auto"><b>Question:</b> {escape(question)}</p>')
        + findings_and_texts(explanation)
        + (_LEGEND.format(contradicted) if explanation.findings else "")
        + f"<p>{summary(explanation).capitalize()}</p>"
        + (folded if any(details) else "")
    )


def _listed(findings: Sequence[Finding], style: str, names: tuple[str, str] | None) -> str:
    def described(finding: Finding) -> str:
        return finding.described_between(names) if names else finding.description

    items = (
        f'<li><span class="tag {colour_of(finding)}">{finding.title.capitalize()}</span> '
        f"{escape(described(finding))} <small>(costs {finding.share:.3f})</small></li>"
        for finding in findings
    )
    return f'<ul class="{style}">{"".join(items)}</ul>'


def _picture(explanation: Parts, panel: str) -> str:
    from .figures import draw  # matplotlib is slow to import

    figure = draw(explanation, panel)
    kind, picture = figure.for_a_page()
    content = base64.b64encode(picture).decode()
    style = f"max-width: {figure.get_figwidth() * 100:.0f}px"
    return f'<img alt="{panel} figure" style="{style}" src="data:{kind};base64,{content}">'
