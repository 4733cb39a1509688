"""Why a pair got its distance."""

from .attribution import explain_pair
from .result import Explanation, Relation, Side

__all__ = ["Explanation", "Relation", "Side", "explain_pair"]
