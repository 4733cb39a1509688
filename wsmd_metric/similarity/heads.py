"""Which attention heads a model's scores use."""

from collections.abc import Mapping

from ..common.options import Head
from ..models.encoder import Encoder
from ..models.shape import ModelShape
from ..models.trained_heads import trained_heads
from .options import SimilarityOptions

# By shape rather than name, so that a copy or a fine-tuned checkpoint keeps its model's heads.
_CHOSEN_HEADS: Mapping[ModelShape, tuple[Head, ...]] = {
    ModelShape("bert", 12, 12, 384, 30522): (
        (3, 6), (4, 0), (4, 8), (5, 0), (5, 4), (5, 5), (6, 2), (6, 8),
    ),
    ModelShape("bert", 12, 12, 384, 250037): (
        (2, 4), (4, 9), (4, 10), (5, 1), (6, 0), (6, 2), (7, 4), (8, 4),
    ),
}  # fmt: skip


def known_heads(options: SimilarityOptions, encoder: Encoder) -> tuple[Head, ...] | None:
    """Return the heads that are given, trained or chosen, or `None` if the probe must find some."""
    given = options.given_heads(encoder.shape)
    return given or trained_heads(encoder.model) or _CHOSEN_HEADS.get(encoder.shape)
