"""Asks the classifier, and corrects what classifiers are known to get wrong."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from ..encoding.options import DocumentOptions
from ..models.classifier import Classifier
from .clashes import (
    count_the_same_thing,
    fill_the_same_field,
    in_common_units,
    quantities_clash,
    with_bounds_in_words,
)
from .verdicts import Inference, Verdict

_TEMPERATURE = 3.0
_ENTAILMENT, _CONTRADICTION = 0, 1  # columns of the logits
# Between these overlaps of their words, two sentences go from two topics to one.
_UNRELATED, _RELATED = 0.5, 0.6


def verdicts_on(
    inferences: Sequence[Inference],
    classifier: Classifier,
    options: DocumentOptions,
    discounts: np.ndarray | float = 0.0,
) -> list[Verdict]:
    """Give each inference its verdict. One that comes again is asked once.

    `discounts` lower the logits behind each verdict's `contradiction`.
    """
    writing = options.lang, options.decimal_mark
    pairs = [
        (one.premise, in_common_units(one.premise, one.hypothesis, *writing)) for one in inferences
    ]
    read = [
        _as_read(pair, one.question, options.lang)
        for one, pair in zip(inferences, pairs, strict=True)
    ]
    row_of = {pair: row for row, pair in enumerate(dict.fromkeys(read))}
    logits = classifier.logits(list(row_of))[[row_of[pair] for pair in read]]

    # Classifiers take "5 miles" and "5 km" for the same.
    clashing = [row for row, pair in enumerate(pairs) if quantities_clash(*pair, *writing)]
    logits[clashing] = np.where(np.arange(logits.shape[1]) == _CONTRADICTION, 0, -np.inf)
    logits = _within_topics(logits, np.array(list(map(_relatedness, inferences))))
    entailments = softmax(logits, axis=1)[:, _ENTAILMENT]
    support, opposition = softmax(logits / _TEMPERATURE, axis=1)[:, :2].T
    logits[:, _CONTRADICTION] -= discounts
    contradictions = softmax(logits, axis=1)[:, _CONTRADICTION]
    columns = np.column_stack([entailments, contradictions, support, opposition]).tolist()
    return [
        Verdict._make([*row, classifier.is_too_long(*pair)])
        for row, pair in zip(columns, read, strict=True)
    ]


def _as_read(pair: tuple[str, str], question: str, lang: str) -> tuple[str, str]:
    opening = question and question.removesuffix("?") + "? "
    premise, hypothesis = (opening + with_bounds_in_words(text, lang) for text in pair)
    return premise, hypothesis


def _relatedness(inference: Inference) -> float:
    texts = inference.premise, inference.hypothesis
    if count_the_same_thing(*texts) or fill_the_same_field(*texts):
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
    corrected[:, _CONTRADICTION] += kept
    corrected[:, -1] = np.logaddexp(corrected[:, -1], logits[:, _CONTRADICTION] + moved)
    return corrected
