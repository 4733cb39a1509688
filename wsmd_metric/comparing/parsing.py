"""Picks the parser that the options call for."""

from ..text.parsers import GivenParses, Parser, SpacyParser
from .options import StructureOptions


def parser_for(options: StructureOptions, parses: GivenParses | None) -> Parser | None:
    """Return the user's own parses, else spaCy's pipeline, or `None` if no text is parsed."""
    if parses and (options.parser or not options.needs_syntax):
        raise ValueError('parses needs weights="swf" or cost="swd", and no parser.')
    if options.needs_syntax and not parses:
        return SpacyParser(options.parser, options.lang)
    return parses
