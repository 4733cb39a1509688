"""Puts together the method of `default` or `strict`."""

from ..common.options import Head
from ..comparing.parsing import parser_for
from ..models.classifier import Classifier
from ..models.encoder import Encoder
from ..text.parsers import GivenParses
from .method import DefaultMethod
from .options import SimilarityOptions
from .reader import DefaultReader
from .strict import StrictMethod


def similarity_method(
    options: SimilarityOptions,
    encoder: Encoder,
    classifier: Classifier | None,
    parses: GivenParses | None,
    heads: tuple[Head, ...],
) -> DefaultMethod:
    """Return `strict`'s method if there is a classifier, and else the default's."""
    reader = DefaultReader(options, encoder, parser_for(options, parses))
    unchecked = DefaultMethod(options, reader, heads)
    return StrictMethod(unchecked, classifier) if classifier else unchecked
