"""An answer's claims and their evidence, as plain text and as HTML."""

from collections import defaultdict
from collections.abc import Sequence
from textwrap import shorten

from ..explain.html import Mark, escape, marked
from ..plumbing.notices import printable
from ..text.traced import Span
from .claims import SUPPORTED, CheckedAnswer, Claim, Evidence

_MOST_SOURCE_CHARACTERS = 20_000  # of a longer source, only the evidence is shown
_LEGEND = (
    '<p class="legend">Choose a claim to see its evidence. Claims are '
    '<mark class="supported">supported</mark>, <mark class="unsupported">unsupported</mark> or '
    '<mark class="contradicted">contradicted</mark>.'
    " <u>Underlined</u> words are not in the source.</p>"
)


def summary(grounding: CheckedAnswer) -> str:
    if grounding.refused:
        return "The answer is a refusal."
    if not grounding.claims:
        return "The answer makes no claim." if grounding.support else "The answer is empty."
    supported = sum(claim.verdict == SUPPORTED for claim in grounding.claims)
    return f"Supported claims: {supported} of {len(grounding.claims)}."


def claims_as_text(grounding: CheckedAnswer, claims: Sequence[Claim]) -> str:
    """Write the answer, and under it these claims with their evidence."""
    lines = [printable(grounding.answer), f"support {grounding.support:.3f}. {summary(grounding)}"]
    lines[:0] = [f"Question: {printable(grounding.question)}"] if grounding.question else []
    for claim in claims:
        where = "" if claim.turn is None else f", in message {claim.turn}"
        lines.append(f"  {claim.support:.3f}  {claim.verdict}{where}: {printable(claim.text)}")
        if claim.miscited:
            lines.append(f"         miscited: {miscitation(grounding, claim)}")
        if words := _unsupported_words(grounding, claim):
            lines.append(f"         not in the source: {printable(words)}")
        lines += [
            f"         {_origin(grounding, found)}: {printable(found.text)}"
            for found in claim.evidence
        ]
    return "\n".join([*lines, *(f"  {printable(note)}" for note in _notes(grounding))])


def miscitation(grounding: CheckedAnswer, claim: Claim) -> str:
    """Say what is wrong with a claim's citations. People count passages from 1."""
    cited = [index for index in claim.cited if index < len(grounding.passages)]
    fault = "it cites a passage that does not exist"
    if cited and len(cited) == len(claim.cited) and not set(claim.supported_by[:1]) & set(cited):
        fault = f"it cites {_passages(cited)}, without support there"
    return fault + "".join(f"; passage {index + 1} supports it" for index in claim.supported_by[:1])


def _passages(indices: Sequence[int]) -> str:
    return f"passage{'s' * (len(indices) > 1)} {', '.join(str(index + 1) for index in indices)}"


def _unsupported_words(grounding: CheckedAnswer, claim: Claim) -> str:
    return ", ".join(grounding.answer[slice(*span)] for span in claim.unsupported_words)


def _notes(grounding: CheckedAnswer) -> list[str]:
    """Say what was not checked, and which passages were not used."""
    notes = [f"left out ({part.reason}): {shorten(part.text, 200)}" for part in grounding.left_out]
    if unused := grounding.unused_passages:
        notes.append(f"{_passages(unused)} {'were' if len(unused) > 1 else 'was'} not used")
    return notes


def claims_as_html(grounding: CheckedAnswer, names: tuple[str, str] = ("Answer", "Source")) -> str:
    """Make each claim a radio button's label. The style shows the chosen one's evidence."""
    claims = grounding.claims
    weakest = min(claims, key=lambda claim: claim.support, default=None)
    doubtful = "".join(
        f"<li>{_tag(claim)} {escape(claim.text)} <small>(support {claim.support:.2f})</small></li>"
        for claim in grounding.doubtful
    )
    doubtful += "".join(
        f'<li><span class="tag unsupported">Miscited</span> {escape(claim.text)} '
        f"<small>({miscitation(grounding, claim)})</small></li>"
        for claim in grounding.miscited
    )
    answer = _answer(grounding, weakest)
    notes = "".join(
        f"<li><small>{escape(note[0].upper() + note[1:])}</small></li>"
        for note in _notes(grounding)
    )
    heads = "".join(f"<div>{escape(name)}</div>" for name in names)
    chosen = "".join(_evidence_of(grounding, number) for number in range(len(claims)))
    rules = "".join(
        f".wsmd-explanation form:has(.c{number}:checked) .chosen.of{number}{{display:block}}"
        f".wsmd-explanation form:has(.c{number}:checked) .evidence.of{number}"
        "{background:rgba(var(--missing),.3)}"
        for number in range(len(claims))
    )
    return (
        f'<div><p>{summary(grounding)}</p><ul class="findings">{doubtful}{notes}</ul></div>'
        f'<form class="diff"><div class="pair heads">{heads}</div>'
        f'<div class="pair"><div class="prose" dir="auto" data-side="Answer">{answer}</div>'
        f'<div data-side="Source">{chosen}<div class="source">{_source(grounding)}</div></div>'
        f"</div></form>{_LEGEND}<style>{rules}</style>"
    )


def _tag(claim: Claim) -> str:
    return f'<span class="tag {claim.verdict}">{claim.verdict.capitalize()}</span>'


def _origin(grounding: CheckedAnswer, evidence: Evidence) -> str:
    return f"passage {evidence.passage + 1}" if len(grounding.passages) > 1 else "source"


def _answer(grounding: CheckedAnswer, chosen: Claim | None) -> str:
    """Write the answer, with each claim as a button and its unsupported words underlined."""
    text, position, parts = grounding.answer, 0, []
    for number, claim in sorted(enumerate(grounding.claims), key=lambda item: item[1].span):
        start, end = max(claim.span[0], position), max(claim.span[1], position)
        button = (
            f'<input type="radio" name="claim" class="c{number}"{" checked" * (claim is chosen)}>'
        )
        words = [Mark(span, "<u>", "</u>") for span in claim.unsupported_words]
        inside = button + marked(text, words, (start, end))
        parts.append(escape(text[position:start]))
        parts.append(f'<label class="claim {claim.verdict}">{inside}</label>')
        position = end
    return "".join(parts) + escape(text[position:])


def _evidence_of(grounding: CheckedAnswer, number: int) -> str:
    claim = grounding.claims[number]
    has_passages = len(grounding.passages) > 1
    quoted = "".join(
        f'<p dir="auto">{f"<small>Passage {found.passage + 1}:</small> " * has_passages}'
        f"{escape(found.text)}</p>"
        for found in claim.evidence
    )
    lead = "Its evidence:" if claim.verdict == SUPPORTED else "The closest in the source:"
    return (
        f'<div class="chosen {claim.verdict} of{number}"><p>{_tag(claim)} '
        f"<small>support {claim.support:.2f}</small> {lead}</p>{quoted}</div>"
    )


def _source(grounding: CheckedAnswer) -> str:
    if sum(map(len, grounding.passages)) > _MOST_SOURCE_CHARACTERS:
        return "<p><i>The source is too long to show whole.</i></p>"
    claims_of: dict[int, dict[Span, str]] = defaultdict(lambda: defaultdict(str))
    for number, claim in enumerate(grounding.claims):
        for found in claim.evidence:
            claims_of[found.passage][found.span] += f" of{number}"
    parts = []
    for index, passage in enumerate(grounding.passages):
        marks = [
            Mark(span, f'<mark class="evidence{classes}">', "</mark>")
            for span, classes in claims_of[index].items()
        ]
        title = f"<small>Passage {index + 1}:</small> " if len(grounding.passages) > 1 else ""
        parts.append(f'<p class="prose" dir="auto">{title}{marked(passage, marks)}</p>')
    return "".join(parts)
