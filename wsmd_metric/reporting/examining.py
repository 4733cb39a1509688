"""Scores each output, and reduces its explanation to what a report shows."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..explanation import MOST_WORDS, Grounding, explain_rows, groundings_of
from ..explanation.claims_view import claims_as_html
from ..explanation.errors import ERRORS, errors_in
from ..explanation.markup import findings_and_texts
from ..explanation.rows import Explained
from ..methods.grounding.claims import CONTRADICTED, UNSUPPORTED
from ..scorer import WSMD
from ..scoring.sources import ground_rows
from ..settings import Settings

_ERROR_OF_VERDICT = {UNSUPPORTED: "invention", CONTRADICTED: "contradiction"}


class Output(NamedTuple):
    """One system's text for one row."""

    name: str  # such as "line 12"
    labels: Sequence[object]  # its system and its group, as far as there are any
    prediction: str
    references: list[str]


class Examined(NamedTuple):
    position: int  # among the outputs
    score: float
    errors: set[str] | None  # none if it is too long to explain
    html: str


def errors_under(settings: Settings) -> list[str]:
    """Return the kinds of error that these settings can find."""
    if settings.checks_sources:
        return list(_ERROR_OF_VERDICT.values())
    can_find = {
        "contradiction": bool(settings.entailment_model),
        "roles": bool(settings.structure_weight),
        "negation": not settings.drop_stop_words,
    }
    return [error for error in ERRORS if can_find.get(error, True)]


def examine(
    outputs: Sequence[Output], scorer: WSMD, receive: Callable[[Examined], None]
) -> tuple[list[int], str]:
    """Hand each output's result to `receive`. Return their `Trouble` flags, and the signature."""
    references = [output.references for output in outputs]
    rows, split = scorer._split([output.prediction for output in outputs], references, quiet=True)
    method = scorer._method
    signature = scorer._recipe.signature(method, split.statistics)
    if scorer.settings.checks_sources:
        claims = ground_rows(method, split)
        groundings = groundings_of(rows, references, claims, split.troubles, signature)
        for index, grounding in enumerate(groundings):
            receive(_of_grounding(index, grounding))
    else:
        explain_rows(
            method, split, signature, lambda explained: receive(_of_explanation(explained))
        )
    return split.troubles, signature


def _of_grounding(index: int, grounding: Grounding) -> Examined:
    errors = {_ERROR_OF_VERDICT[claim.verdict] for claim in grounding.doubtful}
    return Examined(index, grounding.support, errors, claims_as_html(grounding))


def _of_explanation(explained: Explained) -> Examined:
    index, score, explanation = explained
    if explanation is None:
        return Examined(index, score, None, f"<p>A text has over {MOST_WORDS:,} words.</p>")
    errors = {
        error for finding in explanation.findings for error in errors_in(finding, explanation)
    }
    return Examined(index, score, errors, findings_and_texts(explanation))
