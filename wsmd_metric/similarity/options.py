"""The options of `default` and `strict`."""

from dataclasses import dataclass
from typing import ClassVar

from ..encoding.options import DocumentOptions
from ..method.options import StructureOptions
from ..models.options import ClassifierOptions
from ..options import values
from ..options.declaring import option


@dataclass(frozen=True, kw_only=True)
class SimilarityOptions(StructureOptions, DocumentOptions, ClassifierOptions):
    """With an `entailment_model`, they are those of `strict`."""

    version: ClassVar[int] = 5
    fusion = "matched"

    sentence_weight: float = option(
        0.3, values.fraction, "Share of the word term that compares mean vectors.", typed_as=float
    )

    def refuse_mismatches(self) -> None:
        super().refuse_mismatches()
        if self.needs_syntax and (self.entailment_model or self.region or self.keep_reasoning):
            raise ValueError(
                'weights="swf" and cost="swd" parse a text in one piece, as it is written. So they '
                "do not go with the strict preset, region or keep_reasoning."
            )
