"""Why a pair got its distance."""

from ..methods.interface import Check
from .attribution import explain_pair
from .parts import Relation, Side
from .result import Explanation

__all__ = ["Check", "Explanation", "Relation", "Side", "explain_pair"]
