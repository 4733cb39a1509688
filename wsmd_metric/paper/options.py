"""The options of the published method."""

from dataclasses import dataclass
from typing import ClassVar

from ..method.options import StructureOptions
from ..options import values
from ..options.declaring import choice, option


@dataclass(frozen=True, kw_only=True)
class PaperOptions(StructureOptions):
    version: ClassVar[int] = 1
    follows_hub_lower_casing: ClassVar[bool] = False  # as in the authors' code

    fusion: str = choice("How words and structure combine", "sum", "structure-only")
    whitening_offset: float = option(
        0.0, values.number_up_to(10), "Shift of all corpus-whitened vectors.", typed_as=float
    )

    def refuse_mismatches(self) -> None:
        super().refuse_mismatches()
        if self.whitening_offset and (self.whitening, self.fusion) != ("corpus", "sum"):
            raise ValueError('whitening_offset needs whitening="corpus" and fusion="sum".')
        if self.fusion == "structure-only" and self.structure_weight != 1:
            raise ValueError('structure_weight has no effect with fusion="structure-only".')

    def unused_word_options(self) -> set[str]:
        """Structure alone needs no word vectors, unless their lengths are the masses."""
        if self.fusion != "structure-only":
            return set()
        return {"cost"} if self.weights == "norm" else {"cost", "embedding_layer", "whitening"}

    def without_effect(self) -> set[str]:
        unused = super().without_effect() | self.unused_word_options()
        if self.fusion == "structure-only":
            unused.add("structure_weight")
        if not self.whitening_offset:
            unused.add("whitening_offset")
        return unused
