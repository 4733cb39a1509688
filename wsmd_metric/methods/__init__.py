"""All the mathematics. Each method has a folder, and stands behind `Method`."""

from collections.abc import Callable

from ..encoder import Classifier, Encoder
from ..encoder.trained_heads import trained_heads
from ..settings import Head, Settings, choose_heads
from ..text.parsers import GivenParses
from .default.method import DefaultMethod
from .default.probe import probe_heads
from .default.versions import STEPS
from .interface import Method, Record, Terms
from .paper.method import PaperMethod, StructureOnly
from .splitting import SentenceSplitter, Splitter, SplitText
from .statistics import Statistics
from .strict import StrictMethod

__all__ = ["Method", "Record", "SplitText", "Statistics", "Terms", "make_method"]

_CLASSES: dict[str, Callable[..., Method]] = {
    "matched": DefaultMethod,
    "sum": PaperMethod,
    "structure-only": StructureOnly,
}


def make_method(
    settings: Settings,
    encoder: Encoder,
    parses: GivenParses | None = None,
    probed: tuple[Head, ...] | None = None,
    classifier: Classifier | None = None,
) -> Method:
    """`probed` are heads that a probe chose earlier, for this model or its untrained self."""
    by_sentence = settings.fusion == "matched" and STEPS[settings.method_version].by_sentence
    split = (SentenceSplitter if by_sentence else Splitter)(settings, encoder, parses)
    is_open = settings.fusion == "matched" and not (settings.heads or settings.layers)
    heads = choose_heads(settings, encoder.shape, trained_heads(encoder.model) if is_open else None)
    if heads is None:
        heads = probed = probed or probe_heads(encoder)
    parts = settings, encoder, heads, split
    method = StrictMethod(*parts, classifier) if classifier else _CLASSES[settings.fusion](*parts)
    method.probed_heads = probed
    return method
