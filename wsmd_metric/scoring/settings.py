"""The options of all products in one record, as users see them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..encoding.options import DocumentOptions
from ..grounding.options import GroundingOptions
from ..method.options import StructureOptions
from ..models.options import ClassifierOptions
from ..options.declaring import as_declared_in, choice
from ..paper.options import PaperOptions
from ..similarity.options import SimilarityOptions

ProductOptions = SimilarityOptions | PaperOptions | GroundingOptions

# Signatures and saved scorers name their method by its `fusion`.
OPTIONS_BY_FUSION: Mapping[str, type[ProductOptions]] = {
    "matched": SimilarityOptions,
    "sum": PaperOptions,
    "structure-only": PaperOptions,
    "grounding": GroundingOptions,
}


@dataclass(frozen=True, kw_only=True)
class Settings(StructureOptions, DocumentOptions, ClassifierOptions):
    """A scorer's options, as `WSMD.settings` shows them.

    The values here are the `default` preset's, and `None` follows the model. `help(WSMD)`
    describes each. A weight that a preset has no use for is 0.

    Raises:
        ValueError: A value is out of range.
    """

    fusion: str = choice("How words and structure combine", *OPTIONS_BY_FUSION)
    whitening_offset: float = as_declared_in(PaperOptions, "whitening_offset")
    sentence_weight: float = as_declared_in(SimilarityOptions, "sentence_weight")


def as_settings(options: ProductOptions) -> Settings:
    """Show one product's options among those of all."""
    unused_weights: dict[str, Any] = {"structure_weight": 0, "sentence_weight": 0}
    values: dict[str, Any] = {**unused_weights, **vars(options), "fusion": options.fusion}
    return Settings(**values)
