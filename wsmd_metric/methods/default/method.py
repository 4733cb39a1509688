"""The default behind the interface of a method."""

from collections.abc import Callable, Iterator, Sequence

import torch
from torch import Tensor

from ...grouping import in_groups
from ...reading import Reader
from ...reading.pooling import precise_type
from ...settings import Head
from ..attribution import Attribution
from ..interface import Method, Terms
from ..special_cases import Pair
from .aligning import Aligner, align
from .alignment import Alignment, scores_of
from .attributing import attributions_of
from .bounds import BestPartnerBounds, FirstVersionBounds

_CELLS_AT_ONCE = 2_000_000
_CELLS_OF_A_VECTOR = 40  # so that very many short sentences are spread over groups too
_DIGITS = 10  # the rest is rounding, which would order equal scores by their batches


class DefaultMethod(Method):
    """Structure counts among the words that match, and eats into what they share."""

    def __init__(self, reader: Reader, heads: tuple[Head, ...]) -> None:
        super().__init__(reader, heads)
        has_directions = self.settings.steps.best_partners
        bounds = BestPartnerBounds if has_directions else FirstVersionBounds
        self.bounds = bounds(self.settings, self.encoder.shape.width)
        if has_directions:
            self.term_names += ("precision", "recall")

    def align(
        self, pairs: Sequence[Pair], precise: bool = False, with_transports: bool = False
    ) -> Alignment:
        """Align texts with words, in float32 or, if `precise`, in float64."""
        device = torch.device(self.encoder.device)
        dtype = precise_type(device) if precise else torch.float32
        aligner = Aligner(self.settings, self.encoder.shape.width, device, dtype, self.threads)
        with torch.autocast(device.type, enabled=False):
            return align(pairs, aligner, with_transports)

    def compare(
        self,
        pairs: Sequence[Pair],
        repeatable: bool,
        measure: Callable[[Alignment], dict[str, Tensor]] = scores_of,
    ) -> Terms:
        """Align the pairs a group at a time. `measure` reads the terms off an alignment."""
        with torch.inference_mode():
            parts = [measure(self.align(group, repeatable)) for group in _in_groups(pairs)]
        terms = {name: torch.cat([part[name] for part in parts]).cpu() for name in parts[0]}
        return {name: term.double().numpy().round(_DIGITS).clip(0) for name, term in terms.items()}

    def _attributions(self, pairs: Sequence[Pair]) -> list[Attribution]:
        return self.attribute(pairs, lambda aligned: attributions_of(aligned, self.settings))

    def attribute(
        self, pairs: Sequence[Pair], split_up: Callable[[Alignment], list[Attribution]]
    ) -> list[Attribution]:
        """Align the pairs with their transports, and let `split_up` read them."""
        with torch.inference_mode():
            alignments = (self.align(group, True, True) for group in _in_groups(pairs))
            return [found for alignment in alignments for found in split_up(alignment)]


def _in_groups(pairs: Sequence[Pair]) -> Iterator[list[Pair]]:
    def cells(pair: Pair) -> int:
        sizes = pair[0].sentence_sizes + pair[1].sentence_sizes
        return sum(size * (size + _CELLS_OF_A_VECTOR) for size in sizes)

    return in_groups(pairs, cells, _CELLS_AT_ONCE)
