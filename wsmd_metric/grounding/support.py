"""The one rule for a claim's support. Its verdict, the score and any gate follow from it."""

import math
from collections.abc import Mapping

from ..claims.verdicts import Inference, Verdict
from ..language.tables import Language
from .checking import Reading
from .reader import EncodedSentence

_CONTRADICTION_WEIGHT = 2.5
_RATE = 0.5


def support_of(
    claim: EncodedSentence,
    reading: Reading,
    verdicts: Mapping[Inference, Verdict],
    language: Language,
) -> float:
    """Return a value from 0 to 1.

    The classifier doubts many a faithful rewording, and new words tell those from inventions. They
    count by their amount, as in a long claim with one new clause, and by their share, as in "It is
    free."
    """
    if reading.inference is None:  # the source has the claim itself, or is empty
        return 1.0 if reading.evidence else 0.0
    verdict, new = verdicts[reading.inference], float(reading.lacking @ claim.mass)
    content = max(float(claim.mass @ list(map(language.has_content, claim.words))), 1.0)
    of_words = new / math.sqrt(content) + new / content
    risk = (1 - verdict.support) * (1 + of_words) + _CONTRADICTION_WEIGHT * verdict.opposition
    return math.exp(-_RATE * risk)
