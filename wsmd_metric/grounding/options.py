"""The options of `grounding`."""

from dataclasses import dataclass
from typing import ClassVar

from ..encoding.options import DocumentOptions
from ..inputs.rows import Against
from ..models.options import ClassifierOptions


@dataclass(frozen=True, kw_only=True)
class GroundingOptions(DocumentOptions, ClassifierOptions):
    version: ClassVar[int] = 5
    against: ClassVar[Against] = Against.PASSAGES
    fusion = "grounding"

    def refuse_mismatches(self) -> None:
        super().refuse_mismatches()
        if self.weights == "swf":
            raise ValueError('weights="swf" has no meaning under the grounding preset.')
