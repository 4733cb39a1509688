"""From texts to words: their sentences, tokens, vectors, masses and attention."""

from .reader import Reader, Record, Stored
from .splitting import SplitText
from .statistics import Statistics

__all__ = ["Reader", "Record", "SplitText", "Statistics", "Stored"]
