"""A report as one HTML page."""

import base64
import hashlib
from importlib.resources import files

import numpy as np

from ..explain.html import STYLE, escape, framed, whole_page
from ..plumbing.notices import counted
from .parts import Group, ReportParts, ShownRow

_STYLE, _SCRIPT = (
    (files(__package__) / name).read_text(encoding="utf-8") for name in ("style.css", "filter.js")
)
_BINS = 20
_MOST_CHARACTERS = 2000  # of a question
_MEANINGS = {
    "omission": "a sentence, or three words of substance, that only the reference has",
    "invention": "the same in the prediction; against a source, an unsupported claim",
    "number": "a number that differs, or that one text lacks",
    "name": "a capitalised word in place of another",
    "negation": 'a word such as "not" in one text only',
    "roles": "two words that traded places",
    "contradiction": "a sentence that may contradict the other text",
}


def as_page(report: ReportParts) -> str:
    kinds = list(next(iter(report.groups.values())).errors)
    rows = sum(len(group.scores) for group in report.groups.values())
    meanings = "".join(f"<li><b>{kind.capitalize()}</b>: {_MEANINGS[kind]}.</li>" for kind in kinds)
    notes = "".join(f'<p class="note">{escape(note)}</p>' for note in report.notes)
    body = (
        f"<h2>Scores</h2>{_scores(report)}"
        f"<h2>Rows with each kind of error</h2>{_errors(report, kinds)}"
        "<details><summary>How they are counted</summary><p>The kinds are read off each row's "
        "findings, so a free rewording can count too. Compare systems by them, and read the rows."
        f"</p><ul>{meanings}</ul></details>"
        f"<h2>Worst rows</h2>{notes}{_filters(report, kinds)}"
        f"{''.join(_row(report, row) for row in report.worst)}<script>{_SCRIPT}</script>"
    )
    script_hash = base64.b64encode(hashlib.sha256(_SCRIPT.encode()).digest()).decode()
    title = f"WSMD report on {counted(rows, 'row')}"
    return whole_page(title, body, report.signature, STYLE + _STYLE, f"'sha256-{script_hash}'")


def _scores(report: ReportParts) -> str:
    cards = []
    for name, group in report.groups.items():
        low, median, high = np.percentile(group.counted_scores, [10, 50, 90])
        cards.append(
            f'<figure><figcaption><b>{escape(name)}</b><br><span class="mean">'
            f"{group.counted_scores.mean():.3f}</span> mean {report.measure} of "
            f"{counted(len(group.scores), 'row')}</figcaption>{_histogram(group)}"
            f"<small>Median {median:.2f}; 80% lie from {low:.2f} to {high:.2f}</small>"
            f"{''.join(f'<br><small>{remark}</small>' for remark in group.remarks)}</figure>"
        )
    return f'<div class="cards">{"".join(cards)}</div>'


def _histogram(group: Group) -> str:
    counts, edges = np.histogram(group.counted_scores.clip(0, 1), _BINS, (0, 1))
    bars = "".join(
        f'<i style="height:{count / counts.max():.0%}" '
        f'title="{low:.2f} to {low + 1 / _BINS:.2f}: {count:,}"></i>'
        for count, low in zip(counts, edges, strict=False)
    )
    axis = '<div class="axis"><span>0</span><span>0.5</span><span>1</span></div>'
    return f'<div class="bars" role="img" aria-label="Distribution of scores">{bars}</div>{axis}'


def _errors(report: ReportParts, kinds: list[str]) -> str:
    header = "".join(f"<th>{kind.capitalize()}</th>" for kind in kinds)
    rows = []
    for index, (name, group) in enumerate(report.groups.items()):
        total = len(group.scores)
        cells = "".join(
            f'<td data-kind="{kind.capitalize()}" style="--share:{count / total:.0%}">'
            f'<button data-error="{kind}" data-group="{index}"{" disabled" * (not count)}>'
            f"{count / total:.0%} <small>({count:,})</small></button></td>"
            for kind, count in group.errors.items()
        )
        rows.append(f"<tr><th>{escape(name)}</th>{cells}</tr>")
    table = f'<table id="errors"><tr><th></th>{header}</tr>{"".join(rows)}</table>'
    return f'<div class="wsmd-table">{table}</div>'


def _filters(report: ReportParts, kinds: list[str]) -> str:
    errors = "".join(f'<option value="{kind}">{kind.capitalize()}</option>' for kind in kinds)
    groups = "".join(
        f'<option value="{index}">{escape(name)}</option>'
        for index, name in enumerate(report.groups)
    )
    hidden = " hidden" * (len(report.groups) == 1)
    return (
        '<div id="filters"><label>Search <input id="search" type="search"></label>'
        f'<label>Error <select id="error"><option value="">Any</option>{errors}</select></label>'
        f'<label{hidden}>Group <select id="group"><option value="">Any</option>{groups}</select>'
        '</label><span id="count" role="status"></span></div>'
    )


def _row(report: ReportParts, row: ShownRow) -> str:
    about = [row.name, *([row.group] if len(report.groups) > 1 else []), *row.errors]
    about += filter(None, [row.remark])
    given = {"Question": row.question, "Expected answer": row.expected}
    asked = "".join(
        f'<p class="asked" dir="auto"><b>{title}:</b> {escape(text[:_MOST_CHARACTERS])}</p>'
        for title, text in given.items()
        if text
    )
    return (
        f'<article data-group="{list(report.groups).index(row.group)}" '
        f'data-errors="{" ".join(row.errors)}"><h3>{row.score:.3f} '
        f"<small>{escape(' · '.join(about))}</small></h3>{asked}"
        f"{framed(row.html, with_style=False)}"
        "</article>"
    )
