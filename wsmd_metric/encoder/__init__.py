"""Tokens, vectors and the chosen heads' attention from any Hugging Face model."""

from .encoder import Batch, Encoder
from .entailment import Classifier
from .loading import open_classifier, open_encoder
from .tokens import Tokens

__all__ = ["Batch", "Classifier", "Encoder", "Tokens", "open_classifier", "open_encoder"]
