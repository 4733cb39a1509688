"""The methods that compare texts. Each has a folder, and stands behind `Method`."""

from ..encoder import Classifier, Encoder
from ..encoder.trained_heads import trained_heads
from ..settings import Head, Settings, choose_heads
from ..text.parsers import GivenParses
from .default.method import DefaultMethod
from .default.probe import probe_heads
from .default.reader import DefaultReader
from .grounding.method import GroundingMethod
from .interface import Method, Terms
from .paper.method import PaperMethod, StructureOnly
from .paper.reader import PaperReader
from .strict.method import StrictMethod

__all__ = ["Method", "Terms", "make_method"]


def make_method(
    settings: Settings,
    encoder: Encoder,
    parses: GivenParses | None = None,
    probed: tuple[Head, ...] | None = None,
    classifier: Classifier | None = None,
) -> Method:
    """Put together the method that the settings name.

    Args:
        settings: The scorer's options.
        encoder: The loaded encoder.
        parses: Dependency parses that the user gave.
        probed: Heads that a probe chose earlier, for this model or its untrained self.
        classifier: The loaded entailment model, if the settings name one.
    """
    is_paper = settings.fusion in ("sum", "structure-only")
    reader = (PaperReader if is_paper else DefaultReader)(settings, encoder, parses)
    is_open = settings.fusion == "matched" and not (settings.heads or settings.layers)
    heads = choose_heads(settings, encoder.shape, trained_heads(encoder.model) if is_open else None)
    if heads is None:
        heads = probed = probed or probe_heads(encoder)

    method: Method
    if is_paper:
        method = (PaperMethod if settings.fusion == "sum" else StructureOnly)(reader, heads)
    elif classifier is None:
        method = DefaultMethod(reader, heads)
    elif settings.checks_sources:
        method = GroundingMethod(reader, classifier)
    else:
        method = StrictMethod(DefaultMethod(reader, heads), classifier)
    method.probed_heads = probed
    return method
