"""What a scorer learns from a corpus."""

from typing import NamedTuple

from ..text.corpus_masses import MassTable
from .whitening import Whitening


class Statistics(NamedTuple):
    """Each part is `None` unless the settings need it."""

    masses: MassTable | None = None
    whitening: Whitening | None = None
    digest: str | None = None  # of the corpus, in any order; with the settings it fixes the rest
