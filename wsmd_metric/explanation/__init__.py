"""Why a pair got its distance."""

from ..methods.interface import Check, SentenceScore
from .attribution import explain_pair
from .parts import Finding, Relation, Side
from .result import Explanation

__all__ = ["Check", "Explanation", "Finding", "Relation", "SentenceScore", "Side", "explain_pair"]
