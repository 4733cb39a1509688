"""Asks the classifier, and corrects what classifiers are known to get wrong."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..encoding.options import DocumentOptions
from ..models.classifier import Classifier
from ..text.clashes import (
    count_the_same_thing,
    fill_the_same_field,
    in_common_units,
    quantities_clash,
)
from ..text.questions import affirms

TEMPERATURE = 3.0  # classifiers are too sure of themselves to rank with
ENTAILMENT, CONTRADICTION = 0, 1  # columns of the logits
# Between these overlaps of their words, two sentences go from two topics to one.
_UNRELATED, _RELATED = 0.5, 0.6


class Inference(NamedTuple):
    premise: str
    hypothesis: str
    overlap: float  # how much of one's words the other has, from 0 to 1
    question: str = ""  # to read before both, if one is too short to stand alone


class Judged(NamedTuple):
    logits: np.ndarray  # (inferences, labels): entailment, contradiction, then the others
    cut_off: list[bool]  # whether an inference was too long for the classifier


def judge(
    inferences: Sequence[Inference], classifier: Classifier, options: DocumentOptions
) -> Judged:
    """Judge each inference. One that comes again is asked once."""
    writing = options.lang, options.decimal_mark
    pairs = [
        (one.premise, in_common_units(one.premise, one.hypothesis, *writing)) for one in inferences
    ]
    read = [_after(one.question, pair) for one, pair in zip(inferences, pairs, strict=True)]
    row_of = {pair: row for row, pair in enumerate(dict.fromkeys(read))}
    logits = classifier.logits(list(row_of))[[row_of[pair] for pair in read]]

    # Classifiers take "5 miles" and "5 km" for the same.
    clashing = [
        row
        for row, pair in enumerate(pairs)
        if quantities_clash(*pair, *writing) or _are_yes_and_no(inferences[row])
    ]
    logits[clashing] = np.where(np.arange(logits.shape[1]) == CONTRADICTION, 0, -np.inf)
    logits = _within_topics(logits, np.array(list(map(_relatedness, inferences))))
    return Judged(logits, [classifier.is_too_long(*pair) for pair in read])


def _after(question: str, pair: tuple[str, str]) -> tuple[str, str]:
    opening = question and question.removesuffix("?") + "? "
    return opening + pair[0], opening + pair[1]


def _are_yes_and_no(inference: Inference) -> bool:
    return {affirms(inference.premise), affirms(inference.hypothesis)} == {True, False}


def _relatedness(inference: Inference) -> float:
    texts = inference.premise, inference.hypothesis
    if _are_yes_and_no(inference) or count_the_same_thing(*texts) or fill_the_same_field(*texts):
        return 1.0
    return min(max((inference.overlap - _UNRELATED) / (_RELATED - _UNRELATED), 0), 1)


def _within_topics(logits: np.ndarray, relatedness: np.ndarray) -> np.ndarray:
    """Between unrelated sentences, count a contradiction as neutral.

    Classifiers learnt from captions, where two different sentences cannot describe one picture.
    """
    with np.errstate(divide="ignore"):
        kept, moved = np.log(relatedness), np.log(1 - relatedness)
    has_neutral = logits.shape[1] > 2
    corrected = np.pad(logits, ((0, 0), (0, 0 if has_neutral else 1)), constant_values=-np.inf)
    corrected[:, CONTRADICTION] += kept
    corrected[:, -1] = np.logaddexp(corrected[:, -1], logits[:, CONTRADICTION] + moved)
    return corrected
