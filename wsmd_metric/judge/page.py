"""Verdicts as HTML. The filters are radio buttons, so nothing here needs a script."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib.resources import files
from typing import Any

from ..explain.html import escape, whole_page
from ..plumbing.notices import counted
from .verdict import MISSING, Reason, Verdict

STYLE = (files(__package__) / "style.css").read_text(encoding="utf-8")
_SHOWN_OF_EACH = 200  # filter
_MOST_CHARACTERS = 3000  # of one text


def as_page(verdicts: Any, names: Sequence[str] = (), groups: Sequence[str] = ()) -> str:
    """Return a whole page. `verdicts` is a `Verdicts`, whose rows may have names and groups."""
    title, signature = f"Verdicts on {counted(len(verdicts), 'answer')}", verdicts[0].signature
    return whole_page(title, as_report(verdicts, names, groups), signature)


def as_report(verdicts: Any, names: Sequence[str] = (), groups: Sequence[str] = ()) -> str:
    """Return the rates, counts that each open their rows, and the rows with the failures first."""
    names = names or [f"row {at}" for at in range(len(verdicts))]
    rows_of: dict[tuple[str, str], list[int]] = defaultdict(list)
    for at in worst_first(verdicts):
        for key in _filters_of(verdicts[at], groups[at] if groups else ""):
            rows_of[key].append(at)
    classes: dict[int, str] = defaultdict(str)
    buttons: dict[str, str] = dict.fromkeys(("Rows", "Failures by reason", "Failures by blame"), "")
    rules = ""
    for number, ((title, name), rows) in enumerate(rows_of.items()):
        for at in rows[:_SHOWN_OF_EACH]:
            classes[at] += f" in{number}"
        buttons[title] = buttons.get(title, "") + (
            f'<label><input type="radio" name="rows" class="f{number}"{" checked" * (not number)}>'
            f"{escape(name)} <b>{len(rows):,}</b></label>"
        )
        rules += f".wsmd-verdicts:has(.f{number}:checked) article:not(.in{number}){{display:none}}"
    filters = "".join(
        f'<div class="counts"><span>{title}</span>{one}</div>'
        for title, one in buttons.items()
        if one
    )
    cut = f"<p>Each count opens its worst {_SHOWN_OF_EACH} rows.</p>" * (
        len(verdicts) > _SHOWN_OF_EACH
    )
    rows_html = "".join(
        _row(verdicts[at], names[at], classes[at]) for at in worst_first(verdicts) if at in classes
    )
    body = f"{_rates(verdicts, groups)}{filters}{cut}{rows_html}"
    return f'<form class="wsmd-verdicts">{body}<style>{STYLE}{rules}</style></form>'


def as_card(verdict: Verdict) -> str:
    """Return one verdict with its reasons, and without the texts that the reader has just typed."""
    card = f'<article class="{verdict.outcome}">{_judgement(verdict, "")}</article>'
    return f'<div class="wsmd-verdicts">{card}<style>{STYLE}</style></div>'


def worst_first(verdicts: Sequence[Verdict]) -> list[int]:
    """Return the verdicts' positions: the failures, then the unsure passes, then the others."""
    return sorted(
        range(len(verdicts)), key=lambda at: (verdicts[at].passed, verdicts[at].probability)
    )


def _filters_of(verdict: Verdict, group: str) -> Iterator[tuple[str, str]]:
    yield "Rows", "All"
    yield "Rows", "Pass" if verdict.passed else "Fail"
    if not verdict.sure:
        yield "Rows", "Of these, unsure"
    if not verdict.passed:
        kinds = dict.fromkeys(reason.kind for reason in verdict.reasons)
        yield from (("Failures by reason", kind.capitalize()) for kind in kinds)
        yield from [("Failures by blame", verdict.blame.capitalize())] if verdict.blame else []
        yield from [("Failures by group", group)] if group else []


def _rates(verdicts: Any, groups: Sequence[str]) -> str:
    def tile(value: float, title: str) -> str:
        return f'<div class="rate"><b>{value:.0%}</b>{title}</div>'

    def of_passes(some: Any, name: str) -> str:
        rate = some.pass_rate
        return tile(
            rate.value, f"{name}pass; the 95% interval is {rate.low:.0%} to {rate.high:.0%}"
        )

    tiles = of_passes(verdicts, "") + tile(verdicts.unsure_rate.value, "are unsure")
    for group in dict.fromkeys(groups):
        own = type(verdicts)(
            one for one, name in zip(verdicts, groups, strict=True) if name == group
        )
        tiles += of_passes(own, f"of {escape(group)} ")
    return f'<div class="rates">{tiles}</div>'


def _row(verdict: Verdict, name: str, classes: str) -> str:
    case = verdict.case
    texts = [("Question", case.question), ("Answer", case.answer)]
    texts += [("Reference", text) for text in case.references[:3]]
    shown = "".join(
        f"<dt>{title}</dt><dd dir=auto>{_cut(text)}</dd>" for title, text in texts if text
    )
    content = f"{_judgement(verdict, name)}<dl>{shown}</dl>"
    return f'<article class="{verdict.outcome}{classes}">{content}</article>'


def _judgement(verdict: Verdict, name: str) -> str:
    outcome, rest = verdict.outcome.capitalize(), verdict.headline[len(verdict.outcome) :]
    reasons = "".join(map(_reason, verdict.reasons))
    title = f'<h3><span class="outcome">{outcome}</span><small>{rest} {escape(name)}</small></h3>'
    return title + (reasons and f"<ul>{reasons}</ul>")


def _reason(reason: Reason) -> str:
    kind = "Missing from the answer" if reason.kind == MISSING else reason.kind.capitalize()
    note = reason.note and f" <small>({escape(reason.note)})</small>"
    evidence = reason.evidence and (
        f"<blockquote dir=auto><small>{reason.evidence_is.capitalize()}:</small> "
        f"{_cut(reason.evidence)}</blockquote>"
    )
    return f"<li><b>{kind}:</b> <bdi>{_cut(reason.text)}</bdi>{note}{evidence}</li>"


def _cut(text: str) -> str:
    return escape(text[:_MOST_CHARACTERS]) + "…" * (len(text) > _MOST_CHARACTERS)
