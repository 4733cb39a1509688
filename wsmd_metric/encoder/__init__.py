"""Tokens, vectors and the chosen heads' attention from any Hugging Face model."""

from .encoder import Encoder, Encoding
from .loading import open_encoder
from .tokens import Tokens

__all__ = ["Encoder", "Encoding", "Tokens", "open_encoder"]
