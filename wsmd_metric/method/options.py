"""The options of a method that transports words and compares their attention."""

from dataclasses import dataclass

from ..encoding.options import EncodingOptions
from ..models.shape import ModelShape, heads_of_layers
from ..options import values
from ..options.declaring import Head, choice, option


@dataclass(frozen=True, kw_only=True)
class StructureOptions(EncodingOptions):
    structure_weight: float = option(
        0.5, values.fraction, "λ, from 0 (words alone) to 1.", typed_as=float
    )
    layers: tuple[int, ...] | None = option(
        None, values.layer_list, "Attention layers whose heads are all used, such as 4-7 or 3,5."
    )
    heads: tuple[Head, ...] | None = option(
        None, values.head_list, "Single heads as layer.head, such as 7.0,8.3."
    )
    attention: str = choice("Form of the attention matrices", "root", "raw")
    cost: str = choice("Cost between two words", "cosine", "euclidean", "swd")
    parser: str | None = option(None, values.text, "spaCy pipeline for swf and swd.")
    solver: str = choice("Transport solver", "auto", "numba", "pot", signed=False)
    threads: int | None = option(
        None, values.count, "Solver threads; else as many as torch.", typed_as=int, signed=False
    )

    @property
    def needs_syntax(self) -> bool:
        """Whether texts have to be parsed."""
        return self.weights == "swf" or self.cost == "swd"

    def given_heads(self, shape: ModelShape) -> tuple[Head, ...] | None:
        """Return the heads that `heads` or `layers` name, if either is set."""
        return heads_of_layers(shape, self.layers) if self.layers else self.heads

    def refuse_mismatches(self) -> None:
        super().refuse_mismatches()
        if self.layers and self.heads:
            raise ValueError("Give layers or heads, not both.")
        if self.parser and not self.needs_syntax:
            raise ValueError('parser has no effect unless weights="swf" or cost="swd".')

    def without_effect(self) -> set[str]:
        unused = {"layers"} if self.structure_weight else {"layers", "heads", "attention"}
        return super().without_effect() | unused
