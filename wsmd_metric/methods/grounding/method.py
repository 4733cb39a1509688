"""Checks each claim of an answer against the evidence that its words point to."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, NoReturn

from scipy.special import softmax

from ...encoder import Classifier
from ...reading import Reader, SplitText, Statistics
from ...text.spans import Span
from ..default.record import Sentence, Text
from ..entailment import CONTRADICTION, ENTAILMENT, TEMPERATURE, Question, judge
from ..interface import Method
from ..special_cases import Pair
from . import small_talk
from .claims import Claim, Evidence, verdict_of
from .evidence import Source

_LIST_NUMBER = re.compile(r"^\d{1,3}\. (?!.* \d{1,3}\. )")
_CITATION = re.compile(
    r" ?(?:\[\d{1,2}(?:, ?\d{1,2})*\]|[(\[](?:passage|doc|document|source)s? ?[\d, &]{1,12}[)\]])",
    re.IGNORECASE,
)


class Passage:
    """An answer or a passage that has been read."""

    def __init__(self, split: SplitText, record: Text) -> None:
        self.split, self.record = split, record

    @cached_property
    def spans(self) -> list[Span]:
        """Where each sentence lies in the text as it was given."""
        return self.split.sentence_spans()

    def text_of(self, place: int) -> str:
        return self.split.given[slice(*self.spans[place])]


class Grounded(NamedTuple):
    claims: list[Claim]
    is_cut_off: bool  # whether the classifier could not read all of some evidence


class _Draft(NamedTuple):
    """A claim before the classifier has read it."""

    place: int  # in the answer
    evidence: tuple[Evidence, ...]
    question: Question | None  # none if the source has the sentence itself, or is empty


class GroundingMethod(Method):
    term_names = ("distance", "precision", "contradiction")
    classifier: Classifier

    def __init__(self, reader: Reader, classifier: Classifier) -> None:
        super().__init__(reader, heads=())
        self.classifier = classifier

    def small_talk_examples(self, statistics: Statistics) -> Source:
        splits = list(self.reader.split(small_talk.EXAMPLES).values())
        records = self.reader.read(splits, (), statistics)
        return Source([part for text in records for part in text.sentences], self.encoder.device)

    def ground(
        self, rows: Sequence[tuple[Passage, Sequence[Passage]]], examples: Source
    ) -> list[Grounded]:
        """Check each row's answer against its passages.

        Args:
            rows: An answer and its passages each.
            examples: What `small_talk_examples` gave.
        """
        drafts = [self._drafts(answer, passages, examples) for answer, passages in rows]
        questions = [draft.question for of_row in drafts for draft in of_row if draft.question]
        judged = judge(questions, self.classifier, self.settings)
        supports = softmax(judged.logits / TEMPERATURE, axis=1)[:, ENTAILMENT].tolist()
        contradictions = softmax(judged.logits, axis=1)[:, CONTRADICTION].tolist()
        verdicts = dict(zip(questions, zip(supports, contradictions, strict=True), strict=True))
        cut_off = dict(zip(questions, judged.cut_off, strict=True))
        return [
            Grounded(
                _claims(answer, of_row, verdicts),
                any(cut_off[draft.question] for draft in of_row if draft.question),
            )
            for (answer, _), of_row in zip(rows, drafts, strict=True)
        ]

    def _drafts(
        self, answer: Passage, passages: Sequence[Passage], examples: Source
    ) -> list[_Draft]:
        # In the order of their texts, so that the order in which they were given changes nothing.
        by_text = sorted(range(len(passages)), key=lambda index: passages[index].split.text)
        origins = [
            (index, place)
            for index in by_text
            for place in range(len(passages[index].record.sentences))
        ]
        sentences = [passages[index].record.sentences[place] for index, place in origins]
        source = Source(sentences, self.encoder.device) if sentences else None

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
                question = Question(premise, _as_hypothesis(sentence), choice.coverage)
                drafts.append(_Draft(place, evidence(choice.places), question))
        return drafts

    def compare(self, pairs: Sequence[Pair], repeatable: bool) -> NoReturn:
        raise refusal("A comparison of two texts")

    def _attributions(self, pairs: Sequence[Pair]) -> NoReturn:
        raise refusal("A comparison of two texts")


def refusal(what: str) -> ValueError:
    return ValueError(
        f"{what} has no meaning under the grounding preset, which checks an answer against its "
        "source in one direction. Use default or strict."
    )


def _as_hypothesis(sentence: Sentence) -> str:
    """An item's number and a citation are the answer's own, and need no support."""
    return _CITATION.sub("", _LIST_NUMBER.sub("", sentence.text))


def _claims(
    answer: Passage, drafts: list[_Draft], verdicts: dict[Question, tuple[float, float]]
) -> list[Claim]:
    masses = [float(answer.record.sentences[draft.place].mass.sum()) for draft in drafts]
    total_mass, claims = sum(masses), []
    for draft, mass in zip(drafts, masses, strict=True):
        by_rule = 1.0 if draft.evidence else 0.0, 0.0
        support, contradiction = verdicts[draft.question] if draft.question else by_rule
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
