"""WSMD wherever sentence-transformers takes a similarity."""

from ..plumbing.extras import require

require("sentence_transformers", "sentence-transformers")

from .evaluators import (  # noqa: E402
    WSMDBinaryClassificationEvaluator,
    WSMDEmbeddingSimilarityEvaluator,
    WSMDTripletEvaluator,
)
from .loss import WSMDLoss  # noqa: E402
from .model import WSMDModel  # noqa: E402

__all__ = [
    "WSMDBinaryClassificationEvaluator",
    "WSMDEmbeddingSimilarityEvaluator",
    "WSMDLoss",
    "WSMDModel",
    "WSMDTripletEvaluator",
]
