"""Checks each claim of an answer against the evidence that its words point to."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ..claims.inference import verdicts_on
from ..claims.questions import question_within
from ..claims.roles import Reason
from ..claims.verdicts import Inference, Verdict
from ..encoding.cache import Records, encoded_chunks
from ..encoding.sentence_splitting import SentenceSplitter
from ..inputs.rows import Row
from ..method.batch import SplitRows
from ..method.interface import Examined, Method, Names
from ..method.results import Scores
from ..models.classifier import Classifier
from ..models.encoder import Encoder
from ..plumbing.notices import Trouble
from .checking import Reading, reading_of
from .claims import (
    CONTRADICTED,
    SUPPORTED,
    UNSUPPORTED,
    Claim,
    Evidence,
    LeftOut,
    highest_contradiction,
    mean_support,
    verdict_of,
    weakest_support,
)
from .drafting import Draft, drafts_of
from .evidence import Source
from .options import GroundingOptions
from .passage import Passage
from .reader import PassageReader
from .result import Grounding
from .support import lacking_words, support_of
from .view import claims_as_html

_ERROR_OF_VERDICT = {UNSUPPORTED: "invention", CONTRADICTED: "contradiction"}


class _Prepared(NamedTuple):
    """A claim with all but the classifier's verdict."""

    draft: Draft
    reading: Reading
    lacking: np.ndarray  # (words,): how far the source lacks each, from 0 to 1


class GroundingMethod(Method):
    score_name = "support"
    measures = ("precision", "contradiction")
    classifier: Classifier

    def __init__(self, options: GroundingOptions, encoder: Encoder, classifier: Classifier) -> None:
        super().__init__(PassageReader(options, encoder, SentenceSplitter(options, encoder)))
        self.options, self.classifier = options, classifier

    @property
    def error_kinds(self) -> list[str]:
        return list(_ERROR_OF_VERDICT.values())

    def as_read(self, row: Row) -> Row:
        return row._replace(question=question_within(row.question or "", self.options.lang))

    def score(self, batch: SplitRows) -> Scores:
        return scores_of(self.ground(batch), batch.signature)

    def explain(self, batch: SplitRows) -> tuple[Grounding, int]:
        [grounding] = self.ground(batch)
        return grounding, grounding.troubles.value

    def examine(self, batch: SplitRows, names: Names) -> Iterator[Examined]:
        for position, grounding in enumerate(self.ground(batch)):
            errors = {_ERROR_OF_VERDICT[claim.verdict] for claim in grounding.doubtful}
            html = claims_as_html(grounding, names)
            yield Examined(position, grounding.support, grounding.troubles.value, errors, html)

    def ground(self, batch: SplitRows) -> list[Grounding]:
        """Check each row's answer. A passage that many rows share is encoded once."""
        splits = batch.splits_by_row()
        for position, of_row in splits.items():
            of_row += filter(None, [batch.question_of(position)])
        groundings = []
        for chunk, records in encoded_chunks(self.reader, splits, (), batch.statistics):
            prepared = {
                position: _prepare(batch, position, records, self.options.lang)
                for position in chunk
            }
            asked = [one.reading.inference for claims, _ in prepared.values() for one in claims]
            verdicts = self._verdicts(list(filter(None, asked)))
            groundings += [_grounding(batch, at, *prepared[at], verdicts) for at in chunk]
        return groundings

    def _verdicts(self, inferences: list[Inference]) -> dict[Inference, Verdict]:
        verdicts = verdicts_on(inferences, self.classifier, self.options)
        return dict(zip(inferences, verdicts, strict=True))


def scores_of(groundings: list[Grounding], signature: str) -> Scores:
    """Return the measures of some checked answers."""
    support = np.array([grounding.support for grounding in groundings])
    return Scores(
        distances=1 - support,
        similarities=support,
        precisions=np.array([mean_support(grounding) for grounding in groundings]),
        contradictions=np.array([highest_contradiction(grounding) for grounding in groundings]),
        troubles=np.array([grounding.troubles.value for grounding in groundings], int),
        refused=np.array([grounding.refused for grounding in groundings], bool),
        signature=signature,
    )


def _prepare(
    batch: SplitRows, position: int, records: Records, lang: str
) -> tuple[list[_Prepared], list[LeftOut]]:
    def read(text: str) -> Passage:
        return Passage(batch.splits[text], records[batch.splits[text].text])

    row, asking = batch.rows[position], batch.question_of(position)
    answer, question = read(row.prediction), asking and Passage(asking, records[asking.text])
    source = Source({index: read(text) for index, text in row.counted.items()})
    drafts, left_out = drafts_of(answer, question, source, lang)
    readings = [reading_of(draft, answer, question, source) for draft in drafts]
    return [
        _Prepared(draft, reading, lacking_words(draft, reading, source))
        for draft, reading in zip(drafts, readings, strict=True)
    ], left_out


def _grounding(
    batch: SplitRows,
    position: int,
    prepared: list[_Prepared],
    left_out: list[LeftOut],
    verdicts: Mapping[Inference, Verdict],
) -> Grounding:
    row, troubles = batch.rows[position], Trouble(batch.troubles[position])
    found = [one.reading.inference and verdicts[one.reading.inference] for one in prepared]
    if any(verdict and verdict.is_cut_off for verdict in found):
        troubles |= Trouble.TRUNCATED
    if not row.passages:
        troubles |= Trouble.EMPTY
    if left_out and not prepared:
        declines = any(part.reason == Reason.REFUSAL for part in left_out)
        troubles |= Trouble.REFUSED if declines else Trouble.NO_CLAIMS
    total_mass = sum(float(one.draft.words.mass.sum()) for one in prepared)
    claims = [
        _claim(row.prediction, one, verdict, total_mass)
        for one, verdict in zip(prepared, found, strict=True)
    ]
    return Grounding(
        answer=row.prediction,
        passages=list(row.passages),
        claims=claims,
        support=weakest_support(claims, troubles),
        troubles=troubles,
        signature=batch.signature,
        left_out=left_out,
    )


def _claim(answer: str, prepared: _Prepared, verdict: Verdict | None, total_mass: float) -> Claim:
    draft, reading, lacking = prepared
    if verdict:
        support = support_of(verdict, lacking, draft.words)
    else:  # the source has the claim itself, or is empty
        support = 1.0 if reading.evidence else 0.0
    contradiction = verdict.contradiction if verdict else 0.0
    found, evidence = verdict_of(support, contradiction), []
    absent = {draft.word_spans[at] for at in np.flatnonzero(lacking == 1)}
    for index, passage, at in reading.evidence:
        evidence.append(Evidence(index, passage.spans[at], passage.text_at(passage.spans[at])))
    return Claim(
        text=answer[slice(*draft.span)],
        span=draft.span,
        support=support,
        verdict=found,
        evidence=tuple(sorted(evidence)),
        contradiction=contradiction,
        mass=float(draft.words.mass.sum()) / total_mass,
        unsupported_words=() if found == SUPPORTED else tuple(sorted(absent)),
    )
