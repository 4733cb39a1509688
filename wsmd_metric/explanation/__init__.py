"""Why a pair got its score, and how that is shown."""

from ..methods.attribution import Check, SentenceScore
from ..methods.grounding.claims import Claim, Evidence
from .grounding import Grounding, groundings_of
from .parts import Finding, Relation, Side
from .result import Explanation
from .rows import MOST_WORDS, explain_pair, explain_rows

__all__ = [
    "MOST_WORDS", "Check", "Claim", "Evidence", "Explanation", "Finding", "Grounding", "Relation",
    "SentenceScore", "Side", "explain_pair", "explain_rows", "groundings_of",
]  # fmt: skip
