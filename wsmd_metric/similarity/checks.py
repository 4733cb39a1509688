"""The entailment checks that an alignment calls for, and their verdicts."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..claims.inference import verdicts_on
from ..claims.role_model import RoleModel
from ..claims.statements import Statement, question_for, statement_of
from ..claims.verdicts import LIKELY, Inference, Verdict
from ..explain.attribution import Check
from ..models.classifier import Classifier
from ..text.words import ADDRESS
from .alignment import Alignment
from .evasion import evading
from .options import SimilarityOptions
from .record import Text
from .scores import Credits
from .wording import LinkedSentence, wording_of

_ENTAILMENT_WEIGHT = 0.3
_DISCOUNT = 10.0  # of a contradiction's logit
_MOST_PREMISES = 3
_MASS_COVERED = 0.9
_LINKED_ADDRESS = re.compile(rf" \({ADDRESS}\S*\)")


class Checked(NamedTuple):
    """A sentence of one pair, with its check."""

    pair: int
    check: Check
    lost: np.ndarray  # (heads,): what the verdict takes from precision or recall
    is_cut_off: bool  # whether the classifier could not read all of it


class _Flow(NamedTuple):
    """What goes from a sentence through one of its links."""

    share: float  # of its text's mass
    place: int  # of the linked sentence
    credit: np.ndarray  # (heads,)
    overlap: float
    is_misplaced: bool  # whether the linked sentence stands under another heading


class _Hypothesis(NamedTuple):
    pair: int
    side: int
    inference: Inference
    linked_sentence: LinkedSentence
    share: float  # of its text's mass
    credit: np.ndarray  # (heads,): what it adds to the default's precision or recall

    @property
    def text(self) -> str:
        return self.linked_sentence.own.sentences[self.linked_sentence.place].text

    @property
    def stands_alone(self) -> bool:
        """Whether it and its premise are read without a heading or a question."""
        other, read = self.linked_sentence.other, self.inference
        premise = " ".join(other.sentences[at].text for at in self.linked_sentence.linked)
        return (read.question, read.hypothesis, read.premise) == ("", self.text, premise)


def check_sentences(
    alignment: Alignment,
    credits: Credits,
    classifier: Classifier,
    roles: RoleModel,
    options: SimilarityOptions,
) -> list[Checked]:
    """Check each sentence against those that it is linked to, unless both texts have it."""
    hypotheses = _hypotheses(alignment, credits)
    inferences = [hypothesis.inference for hypothesis in hypotheses]
    verdicts = verdicts_on(inferences, classifier, options, _discounts(hypotheses))
    wordings = _wordings(hypotheses, classifier)
    # An answer that entails its reference does not dodge, and needs no look at its role.
    doubted = {
        one.pair: alignment.pairs[one.pair]
        for one, verdict in zip(hypotheses, verdicts, strict=True)
        if one.side and verdict.entailment < LIKELY
    }
    dodging = evading(doubted, roles)
    checked = []
    for hypothesis, verdict, wording in zip(hypotheses, verdicts, wordings.tolist(), strict=True):
        own_score = float(hypothesis.credit.mean()) / hypothesis.share
        kept = _entailment_factor(verdict) * _wording_factor(wording, own_score)
        if hypothesis.pair in dodging and verdict.entailment < LIKELY:
            kept = 0.0
        lost = hypothesis.credit * (1 - kept)
        check = Check(
            side=hypothesis.side,
            premise=hypothesis.inference.premise,
            hypothesis=hypothesis.text,
            entailment=verdict.entailment,
            contradiction=verdict.contradiction,
            verdict=kept,
            share=float(lost.mean()) / 2,
            wording=wording,
        )
        checked.append(Checked(hypothesis.pair, check, lost, verdict.is_cut_off))
    return checked


def _entailment_factor(verdict: Verdict) -> float:
    """Return 1 for entailment, 0.7 for neutral, and 0.4 for contradiction."""
    return 1 - _ENTAILMENT_WEIGHT * (1 - verdict.support + verdict.opposition)


def _wording_factor(wording: float, own_score: float) -> float:
    """Lower a score to its geometric mean with the wording. None is raised, so that bounds hold."""
    return math.sqrt(min(wording / own_score, 1))


def _wordings(hypotheses: list[_Hypothesis], classifier: Classifier) -> np.ndarray:
    """A list's item or a short answer, which is read in a context, has no wording, and gets 1."""
    worded = [at for at, hypothesis in enumerate(hypotheses) if hypothesis.stands_alone]
    wordings = np.ones(len(hypotheses))
    wordings[worded] = wording_of(
        [hypotheses[at].linked_sentence for at in worded], classifier.encoder
    )
    return wordings


def _discounts(hypotheses: list[_Hypothesis]) -> np.ndarray:
    """Keep false contradictions from growing with the number of a pair's checks.

    Among many sentences, some two always look opposed. So the more checks there are, and the fewer
    words two sentences share, the surer the classifier has to be.
    """
    checks_of_pair = Counter(hypothesis.pair for hypothesis in hypotheses)
    sentences = np.array([max(checks_of_pair[one.pair] / 2, 1) for one in hypotheses])
    unshared = 1 - np.array([one.inference.overlap for one in hypotheses])
    return _DISCOUNT * unshared.clip(0) * np.log(sentences)


def _hypotheses(alignment: Alignment, credits: Credits) -> list[_Hypothesis]:
    keys = [[{part.key for part in text.sentences} for text in pair] for pair in alignment.pairs]
    hypotheses = []
    for (pair, side, place), flows in sorted(_flows(alignment, credits).items()):
        own, other = alignment.pairs[pair][side], alignment.pairs[pair][1 - side]
        sentence, credit = own.sentences[place], np.sum([flow.credit for flow in flows], 0)
        premises = _largest(flows)
        is_misplaced = any(flow.is_misplaced for flow in premises)
        is_shared = sentence.key in keys[pair][1 - side] and not is_misplaced
        if credit.any() and not is_shared:
            inference = _inference(own, place, other, premises, is_misplaced)
            linked_sentence = LinkedSentence(own, place, other, [flow.place for flow in premises])
            share = sum(flow.share for flow in flows)
            hypotheses.append(_Hypothesis(pair, side, inference, linked_sentence, share, credit))
    return hypotheses


def _inference(
    own: Text, place: int, other: Text, premises: list[_Flow], is_misplaced: bool
) -> Inference:
    """A sentence is read with its heading if it cannot stand alone, or stands under another."""

    def statement(text: Text, at: int) -> Statement:
        sentence, heading = text.sentences[at].text, text.places[at].context
        return statement_of(sentence, heading, own.question, is_misplaced)

    premise = " ".join(statement(other, flow.place).under_heading for flow in premises)
    claim, overlap = statement(own, place), max(flow.overlap for flow in premises)
    question = claim.question or question_for(premise, own.question)
    hypothesis = claim.under_heading
    if not _LINKED_ADDRESS.search(premise):  # a link that only one text has is no new fact
        hypothesis = _LINKED_ADDRESS.sub("", hypothesis)
    return Inference(premise, hypothesis, overlap, question)


def _flows(alignment: Alignment, credits: Credits) -> dict[tuple[int, int, int], list[_Flow]]:
    """Return each sentence's flows, by its pair, its side and its place."""
    earned = credits.of_links.cpu().numpy()
    shares, overlaps = credits.shares.tolist(), alignment.overlaps.tolist()
    misplaced = (alignment.places[:, 0] < 1).tolist()
    flows = defaultdict(list)
    for row, link in enumerate(alignment.links):
        for side in (0, 1):
            overlap = max(overlaps[row])
            flow = _Flow(
                shares[row][side], link.places[1 - side], earned[row, side], overlap, misplaced[row]
            )
            flows[link.pair, side, link.places[side]].append(flow)
    return flows


def _largest(flows: Sequence[_Flow]) -> list[_Flow]:
    """Return the flows that take most of a sentence's mass, in the other text's order."""
    by_size = sorted(flows, key=lambda flow: (flow.share, flow.place), reverse=True)
    covered = np.cumsum([flow.share for flow in by_size])
    count = min(int(np.searchsorted(covered, _MASS_COVERED * covered[-1])) + 1, _MOST_PREMISES)
    return sorted(by_size[:count], key=lambda flow: flow.place)
