"""The entailment checks that an alignment calls for, and their verdicts."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from ..explain.attribution import Check
from ..models.classifier import Classifier
from ..scoring.entailment import TEMPERATURE, Inference, judge
from .alignment import Alignment
from .options import SimilarityOptions
from .scores import Credits

_WEIGHT = 0.4
_MOST_PREMISES = 3
_MASS_COVERED = 0.9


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


class _Hypothesis(NamedTuple):
    pair: int
    side: int
    inference: Inference
    credit: np.ndarray  # (heads,): what it adds to the default's precision or recall


def check_sentences(
    alignment: Alignment, credits: Credits, classifier: Classifier, options: SimilarityOptions
) -> list[Checked]:
    """Check each sentence against those that it is linked to, unless both texts have it."""
    hypotheses = _hypotheses(alignment, credits)
    judged = judge([hypothesis.inference for hypothesis in hypotheses], classifier, options)
    checked = []
    for hypothesis, (entailment, contradiction), verdict, is_cut_off in zip(
        hypotheses,
        softmax(judged.logits, axis=1)[:, :2].tolist(),
        _verdicts(judged.logits).tolist(),
        judged.cut_off,
        strict=True,
    ):
        lost, inference = hypothesis.credit * (1 - verdict), hypothesis.inference
        check = Check(
            side=hypothesis.side,
            premise=inference.premise,
            hypothesis=inference.hypothesis,
            entailment=entailment,
            contradiction=contradiction,
            verdict=verdict,
            share=float(lost.mean()) / 2,
        )
        checked.append(Checked(hypothesis.pair, check, lost, is_cut_off))
    return checked


def _verdicts(logits: np.ndarray) -> np.ndarray:
    """Return 1 for entailment, 0.6 for neutral, and 0.2 for contradiction."""
    entailment, contradiction = softmax(logits / TEMPERATURE, axis=1)[:, :2].T
    return 1 - _WEIGHT * (1 - entailment + contradiction)


def _hypotheses(alignment: Alignment, credits: Credits) -> list[_Hypothesis]:
    keys = [[{part.key for part in text.sentences} for text in pair] for pair in alignment.pairs]
    hypotheses = []
    for (pair, side, place), flows in sorted(_flows(alignment, credits).items()):
        own_text, other_text = alignment.pairs[pair][side], alignment.pairs[pair][1 - side]
        sentence, credit = own_text.sentences[place], np.sum([flow.credit for flow in flows], 0)
        if sentence.key not in keys[pair][1 - side] and credit.any():
            premises = _largest(flows)
            premise = " ".join(other_text.sentences[flow.place].text for flow in premises)
            inference = Inference(premise, sentence.text, max(flow.overlap for flow in premises))
            hypotheses.append(_Hypothesis(pair, side, inference, credit))
    return hypotheses


def _flows(alignment: Alignment, credits: Credits) -> dict[tuple[int, int, int], list[_Flow]]:
    """Return each sentence's flows, by its pair, its side and its place."""
    earned = credits.of_links.cpu().numpy()
    shares, overlaps = credits.shares.tolist(), alignment.overlaps.tolist()
    flows = defaultdict(list)
    for row, link in enumerate(alignment.links):
        for side in (0, 1):
            overlap = max(overlaps[row])
            flow = _Flow(shares[row][side], link.places[1 - side], earned[row, side], overlap)
            flows[link.pair, side, link.places[side]].append(flow)
    return flows


def _largest(flows: Sequence[_Flow]) -> list[_Flow]:
    """Return the flows that take most of a sentence's mass, in the other text's order."""
    by_size = sorted(flows, key=lambda flow: (flow.share, flow.place), reverse=True)
    covered = np.cumsum([flow.share for flow in by_size])
    count = min(int(np.searchsorted(covered, _MASS_COVERED * covered[-1])) + 1, _MOST_PREMISES)
    return sorted(by_size[:count], key=lambda flow: flow.place)
