"""Checks each claim of an answer against the evidence that its words point to."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from ..common.notices import Trouble
from ..encoding.sentence_splitting import SentenceSplitter
from ..encoding.splitting import SplitText
from ..encoding.statistics import Statistics
from ..models.classifier import Classifier
from ..models.encoder import Encoder
from ..scoring.batch import SplitRows
from ..scoring.cache import encoded_chunks
from ..scoring.entailment import CONTRADICTION, ENTAILMENT, TEMPERATURE, Inference, judge
from ..scoring.method import Examined, Method
from ..scoring.results import Scores
from ..text.traced import Span
from . import small_talk
from .claims import (
    CONTRADICTED,
    UNSUPPORTED,
    Claim,
    Evidence,
    highest_contradiction,
    mean_support,
    verdict_of,
    weakest_support,
)
from .evidence import Source
from .options import GroundingOptions
from .reader import EncodedPassage, EncodedSentence, PassageReader
from .result import Grounding
from .view import claims_as_html

_LIST_NUMBER = re.compile(r"^\d{1,3}\. (?!.* \d{1,3}\. )")
_CITATION = re.compile(
    r" ?(?:\[\d{1,2}(?:, ?\d{1,2})*\]|[(\[](?:passage|doc|document|source)s? ?[\d, &]{1,12}[)\]])",
    re.IGNORECASE,
)


_ERROR_OF_VERDICT = {UNSUPPORTED: "invention", CONTRADICTED: "contradiction"}


class Passage:
    """An answer or a passage that has been read."""

    def __init__(self, split: SplitText, record: EncodedPassage) -> None:
        self.split, self.record = split, record

    @cached_property
    def spans(self) -> list[Span]:
        """Where each sentence lies in the text as it was given."""
        return self.split.sentence_spans()

    def text_of(self, place: int) -> str:
        return self.split.given[slice(*self.spans[place])]


class _Draft(NamedTuple):
    """A claim before the classifier has read it."""

    place: int  # in the answer
    evidence: tuple[Evidence, ...]
    inference: Inference | None  # none if the source has the sentence itself, or is empty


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

    def score(self, batch: SplitRows) -> Scores:
        groundings = self.ground(batch)
        support = np.array([grounding.support for grounding in groundings])
        return Scores(
            distances=1 - support,
            similarities=support,
            precisions=np.array([mean_support(grounding) for grounding in groundings]),
            contradictions=np.array([highest_contradiction(one) for one in groundings]),
            troubles=np.array([grounding.troubles.value for grounding in groundings], int),
            signature=batch.signature,
        )

    def explain(self, batch: SplitRows) -> tuple[Grounding, int]:
        [grounding] = self.ground(batch)
        return grounding, grounding.troubles.value

    def examine(self, batch: SplitRows) -> Iterator[Examined]:
        for position, grounding in enumerate(self.ground(batch)):
            errors = {_ERROR_OF_VERDICT[claim.verdict] for claim in grounding.doubtful}
            html = claims_as_html(grounding)
            yield Examined(position, grounding.support, grounding.troubles.value, errors, html)

    def ground(self, batch: SplitRows) -> list[Grounding]:
        """Check each row's answer. A passage that many rows share is encoded once."""
        examples, splits = self._small_talk_examples(batch.statistics), batch.splits_by_row()
        groundings: list[Grounding] = []
        for chunk, records in encoded_chunks(self.reader, splits, (), batch.statistics):
            texts = {split.given: split for position in chunk for split in splits[position]}
            read = {given: Passage(split, records[split.text]) for given, split in texts.items()}
            groundings += self._ground_chunk(batch, chunk, read, examples)
        return groundings

    def _small_talk_examples(self, statistics: Statistics) -> Source:
        splits = list(self.reader.split(small_talk.EXAMPLES).values())
        records = self.reader.read(splits, (), statistics)
        return Source([sentence for record in records for sentence in record.sentences])

    def _ground_chunk(
        self, batch: SplitRows, chunk: list[int], read: Mapping[str, Passage], examples: Source
    ) -> Iterator[Grounding]:
        """The classifier reads the claims of all these rows together."""
        rows = [batch.rows[position] for position in chunk]
        drafts = [
            self._drafts(
                read[row.prediction], {at: read[text] for at, text in row.counted.items()}, examples
            )
            for row in rows
        ]
        inferences = [draft.inference for of_row in drafts for draft in of_row if draft.inference]
        judged = judge(inferences, self.classifier, self.options)
        supports = softmax(judged.logits / TEMPERATURE, axis=1)[:, ENTAILMENT].tolist()
        contradictions = softmax(judged.logits, axis=1)[:, CONTRADICTION].tolist()
        verdicts = dict(zip(inferences, zip(supports, contradictions, strict=True), strict=True))
        cut_off = dict(zip(inferences, judged.cut_off, strict=True))
        for position, row, of_row in zip(chunk, rows, drafts, strict=True):
            answer, troubles = read[row.prediction], Trouble(batch.troubles[position])
            if any(cut_off[draft.inference] for draft in of_row if draft.inference):
                troubles |= Trouble.TRUNCATED
            if answer.split.sentences and not of_row:
                troubles |= Trouble.NO_CLAIMS
            claims = _claims(answer, of_row, verdicts)
            support = weakest_support(claims, troubles)
            yield Grounding(
                row.prediction, list(row.passages), claims, support, troubles, batch.signature
            )

    def _drafts(
        self, answer: Passage, passages: Mapping[int, Passage], examples: Source
    ) -> list[_Draft]:
        # In the order of their texts, so that the order in which they were given changes nothing.
        by_text = sorted(passages, key=lambda index: passages[index].split.text)
        origins = [
            (index, place)
            for index in by_text
            for place in range(len(passages[index].record.sentences))
        ]
        sentences = [passages[index].record.sentences[place] for index, place in origins]
        source = Source(sentences) if sentences else None

        def evidence(places: Sequence[int]) -> tuple[Evidence, ...]:
            return tuple(
                Evidence(index, passages[index].spans[place], passages[index].text_of(place))
                for index, place in sorted(origins[at] for at in places)
            )

        drafts = []
        for place, sentence in enumerate(answer.record.sentences):
            if source and (copied_from := source.place_of(sentence)) is not None:
                drafts.append(_Draft(place, evidence([copied_from]), None))
            elif small_talk.is_small_talk(sentence, examples):
                continue
            elif source is None:
                drafts.append(_Draft(place, (), None))
            else:
                choice = source.choose(sentence)
                premise = " ".join(sentences[at].text for at in choice.places)
                inference = Inference(premise, _as_hypothesis(sentence), choice.coverage)
                drafts.append(_Draft(place, evidence(choice.places), inference))
        return drafts


def _as_hypothesis(sentence: EncodedSentence) -> str:
    """An item's number and a citation are the answer's own, and need no support."""
    return _CITATION.sub("", _LIST_NUMBER.sub("", sentence.text))


def _claims(
    answer: Passage, drafts: list[_Draft], verdicts: dict[Inference, tuple[float, float]]
) -> list[Claim]:
    masses = [float(answer.record.sentences[draft.place].mass.sum()) for draft in drafts]
    total_mass, claims = sum(masses), []
    for draft, mass in zip(drafts, masses, strict=True):
        by_rule = 1.0 if draft.evidence else 0.0, 0.0
        support, contradiction = verdicts[draft.inference] if draft.inference else by_rule
        claims.append(
            Claim(
                text=answer.text_of(draft.place),
                span=answer.spans[draft.place],
                support=support,
                verdict=verdict_of(support, contradiction),
                evidence=draft.evidence,
                contradiction=contradiction,
                mass=mass / total_mass,
            )
        )
    return claims
