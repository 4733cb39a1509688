"""Tells an answer that dodges its question. It may share most words with the right one."""

import numpy as np

from ..claims.roles import declines
from ..encoding.facts import NO_ROLE, Facts
from ..language.tables import language_of
from .record import Text


def evades(prediction: Text, reference: Text, lang: str) -> bool:
    """Tell whether a prediction declines, or leaves out the number that was asked for."""
    return _declines(prediction, reference, lang) or _lacks_the_number(prediction, reference)


def _declines(prediction: Text, reference: Text, lang: str) -> bool:
    """As "I don't know how long it lasts" does, against a plain statement."""
    if len(prediction.sentences) > 1 or not declines(prediction.sentences[0].text):
        return False
    return not any(language_of(lang).is_negation(word) for word in reference.words)


def _lacks_the_number(prediction: Text, reference: Text) -> bool:
    """As "It has several players" does, if a number is most of what the reference adds."""
    if not reference.question or _in_quantities(prediction).any():
        return False
    return bool(reference.mass @ _in_quantities(reference) > 0.5)


def _in_quantities(text: Text) -> np.ndarray:
    """Tell for each word whether it is a number, its scale or its unit."""
    facts = np.concatenate([sentence.facts for sentence in text.sentences])
    return Facts.of(facts).role != NO_ROLE
