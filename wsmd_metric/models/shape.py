"""An encoder's sizes. This imports nothing heavy."""

from collections.abc import Sequence
from typing import NamedTuple

from ..options.declaring import Head


class ModelShape(NamedTuple):
    """An encoder's sizes.

    Attributes:
        family: The `model_type` in its config, such as `bert`.
        layers: The number of attention layers.
        heads: The number of heads in each.
        width: The length of its vectors.
        vocabulary: The number of its tokens.
    """

    family: str
    layers: int
    heads: int
    width: int
    vocabulary: int


def require_within(shape: ModelShape, embedding_layer: int, heads: Sequence[Head]) -> None:
    """Refuse a layer or a head that a model of this shape lacks."""
    if embedding_layer > shape.layers:
        raise ValueError(
            f"embedding_layer {embedding_layer} is out of range: "
            f"this model has embedding layers 0 to {shape.layers}."
        )
    for layer, head in heads:
        if layer >= shape.layers or head >= shape.heads:
            missing = f"layer {layer}" if layer >= shape.layers else f"head {head} of layer {layer}"
            raise ValueError(
                f"Attention {missing} is out of range: this model has layers 0 to "
                f"{shape.layers - 1}, each with heads 0 to {shape.heads - 1}."
            )


def heads_of_layers(shape: ModelShape, layers: Sequence[int]) -> tuple[Head, ...]:
    """Return every head of these layers."""
    return tuple((layer, head) for layer in layers for head in range(shape.heads))
