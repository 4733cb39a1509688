"""Checks each claim of an answer against the evidence that its words point to."""

from collections.abc import Iterator, Mapping
from itertools import islice

import numpy as np

from ..claims.inference import verdicts_on
from ..claims.questions import question_within
from ..claims.role_model import RoleModel
from ..claims.roles import divide
from ..claims.verdicts import Inference, Verdict
from ..encoding.cache import encoded_chunks
from ..encoding.sentence_splitting import SentenceSplitter
from ..inputs.rows import Row
from ..language.tables import language_of
from ..method.batch import SplitRows
from ..method.interface import Examined, Method, Names
from ..method.results import Scores
from ..models.classifier import Classifier
from ..models.encoder import Encoder
from ..plumbing.notices import Trouble
from .assembling import grounding_of
from .claims import (
    CONTRADICTED,
    UNSUPPORTED,
    LeftOut,
    highest_contradiction,
    mean_support,
)
from .drafting import Reply
from .options import GroundingOptions
from .passage import Passage
from .preparing import Prepared, prepare
from .reader import PassageReader
from .result import Grounding
from .turns import Conversation, conversation_of
from .view import claims_as_html

_ERROR_OF_VERDICT = {UNSUPPORTED: "invention", CONTRADICTED: "contradiction"}


class GroundingMethod(Method):
    score_name = "support"
    measures = ("precision", "contradiction")
    classifier: Classifier

    def __init__(
        self, options: GroundingOptions, encoder: Encoder, classifier: Classifier, roles: RoleModel
    ) -> None:
        super().__init__(PassageReader(options, encoder, SentenceSplitter(options, encoder)))
        self.options, self.classifier, self.roles = options, classifier, roles
        self._language = language_of(options.lang)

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
        """Check each row's replies. A passage that many rows share is encoded once."""
        conversations = [conversation_of(row, self.options.lang) for row in batch.rows]
        splits = {**batch.splits, **batch.questions}
        splits |= self.reader.split(
            text for one in conversations for text in one.texts if text not in splits
        )
        needed = {at: [splits[text] for text in one.texts] for at, one in enumerate(conversations)}
        groundings = []
        for chunk, records in encoded_chunks(self.reader, needed, (), batch.statistics):
            read = {
                split.given: Passage(split, records[split.text])
                for position in chunk
                for split in needed[position]
            }
            prepared = self._prepared([conversations[at] for at in chunk], read)
            verdicts = self._verdicts([claim for claims, _ in prepared for claim in claims])
            groundings += [
                grounding_of(
                    conversations[at], claims, left_out, verdicts, self._language,
                    Trouble(batch.troubles[at]), batch.signature,
                )
                for at, (claims, left_out) in zip(chunk, prepared, strict=True)
            ]  # fmt: skip
        return groundings

    def _prepared(
        self, conversations: list[Conversation], read: Mapping[str, Passage]
    ) -> list[tuple[list[Prepared], list[LeftOut]]]:
        """The roles of all replies' sentences are found at once."""
        replies = [read[turn.reply] for one in conversations for turn in one.turns]
        divided = iter(divide([one for reply in replies for one in reply.placed], self.roles))
        found = []
        for answer, passages, turns in conversations:
            source = {index: read[text] for index, text in enumerate(passages)}
            claims, left_out = [], []
            for turn in turns:
                own = list(islice(divided, len(read[turn.reply].sentences)))
                asking = next(iter(read[turn.question].sentences), None)
                count = sum(bool(parts.claim) for parts in own)
                reply = Reply(read[turn.reply], own, asking, turn.earlier, count)
                of_turn, skipped = prepare(turn, reply, source, self._language)
                claims += of_turn
                spans = ((turn.within(span), reason) for span, reason in sorted(skipped))
                left_out += [LeftOut(answer[slice(*span)], span, reason) for span, reason in spans]
            found.append((claims, left_out))
        return found

    def _verdicts(self, claims: list[Prepared]) -> dict[Inference, Verdict]:
        readings = (reading for one in claims for reading in (one.reading, one.as_cited) if reading)
        inferences = [reading.inference for reading in readings if reading.inference]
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
