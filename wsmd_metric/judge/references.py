"""Checks cases against their references."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, cast

import numpy as np

from ..claims.answers import as_answers
from ..claims.citations import HIDDEN, citations_in, without_citations
from ..claims.inference import verdicts_on
from ..claims.roles import Divided, divide
from ..encoding.cache import encoded_chunks
from ..grounding.method import GroundingMethod
from ..grounding.passage import Passage
from ..inputs.rows import Row
from ..scoring.engine import Engine
from . import covering
from .cases import Case
from .finding import Finding
from .verdict import EMPTY, MISSING, REFUSED, Reason

_AS_EXPECTED = 1.0, 1.0, 0.0  # the measures of a refusal whose reference is one too


def reference_findings(
    cases: Sequence[Case], engine: Engine
) -> tuple[list[Finding], Sequence[int]]:
    """Return what is found for each case, and its `Trouble` flags."""
    method = cast(GroundingMethod, engine.method)
    batch = engine.split([_as_compared(case, method.options.lang) for case in cases])
    splits = {**batch.splits, **batch.questions, **method.reader.split([""])}
    needed = {
        at: [splits[text] for text in (row.question or "", *row.texts)]
        for at, row in enumerate(batch.rows)
    }
    findings: list[Finding] = []
    for chunk, records in encoded_chunks(method.reader, needed, (), batch.statistics):
        texts = [[Passage(one, records[one.text]) for one in needed[at]] for at in chunk]
        findings += _coverings(texts, method)
    return list(map(_as_given, findings, cases)), batch.troubles


def _as_compared(case: Case, lang: str) -> Row:
    """Spell out a bare yes or no, and hide the citations. The references stand in as passages."""
    answer = without_citations(case.answer, citations_in(case.answer, case.sources or (), lang))
    row = Row(case.answer if case.sources is None else answer, case.references, (), case.question)
    row = as_answers(row, lang)
    return row._replace(references=(), passages=row.references)


def _coverings(rows: list[list[Passage]], method: GroundingMethod) -> Iterator[Finding]:
    """A row is a question, an answer and its references."""
    options = method.options
    # A reference of one sentence is taken whole, and needs its role only beside a refusal.
    texts = [
        one
        for _, answer, *more in rows
        for one in (answer, *more)
        if one is answer or len(one.sentences) > 1
    ]
    found = iter(divide([sentence for one in texts for sentence in one.placed], method.roles))
    divided = {id(one): list(islice(found, len(one.sentences))) for one in texts}

    def stated(passage: Passage) -> list[covering.Stated]:
        whole = [Divided(None, [])] * len(passage.sentences)
        return covering.stated_in(passage, divided.get(id(passage), whole), options)

    candidates = []
    for question, answer, *references in rows:
        facts = [stated(one) for one in references if one.sentences]
        is_checked = answer.sentences and facts
        candidates.append(
            covering.closest_facts(stated(answer), facts, question, options.lang)
            if is_checked
            else []
        )
    asked = [fact.inference for of_row in candidates for facts in of_row for fact in facts]
    verdicts = dict(zip(asked, verdicts_on(asked, method.classifier, options), strict=True))

    for (_, answer, *references), of_row in zip(rows, candidates, strict=True):
        whole = answer.split.given, (0, len(answer.split.given))
        if not of_row:
            yield Finding.of(Reason(EMPTY, *whole))
        elif _declines(divided[id(answer)]):
            is_expected = any(_declines(divide(one.placed, method.roles)) for one in references)
            yield (
                Finding(np.array(_AS_EXPECTED), [])
                if is_expected
                else Finding.of(Reason(REFUSED, *whole))
            )
        else:
            findings = [covering.finding_of(facts, verdicts, options.lang) for facts in of_row]
            yield max(findings, key=lambda finding: np.dot(cast(Any, finding.measures), (1, 1, -1)))


def _declines(sentences: Sequence[Divided]) -> bool:
    return any(one.declines for one in sentences) and not any(one.claim for one in sentences)


def _as_given(finding: Finding, case: Case) -> Finding:
    """Quote the texts as their authors wrote them, with any citations and any bare "Yes."."""
    answer = case.answer

    def reference_with(quote: str) -> str:
        return next((text for text in case.references if quote in text), "")

    def in_the_answer(quote: str) -> tuple[int, int]:
        found = re.search(re.escape(quote).replace(HIDDEN, "(?s:.)"), answer)
        return found.span() if found and quote else (0, len(answer))

    def quoted(reason: Reason) -> Reason:
        first = case.references[0]
        if reason.kind == MISSING:
            reason = reason._replace(evidence=answer[slice(*in_the_answer(reason.evidence))])
            is_rewritten = not reference_with(reason.text)
            return (
                reason._replace(text=first, span=(0, len(first)), note="")
                if is_rewritten
                else reason
            )
        span = (
            reason.span
            if answer[slice(*reason.span)] == reason.text
            else in_the_answer(reason.text)
        )
        evidence = reason.evidence if reference_with(reason.evidence) else first
        return reason._replace(text=answer[slice(*span)], span=span, evidence=evidence)

    return finding._replace(
        parts=[part._replace(reason=quoted(part.reason)) for part in finding.parts]
    )
