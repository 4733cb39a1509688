"""The `default` preset's method."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch

from ..claims.answers import as_answers
from ..claims.questions import given_away
from ..encoding.cache import Records
from ..encoding.pooling import precise_type
from ..encoding.reader import Reader
from ..encoding.record import Pair, Stored
from ..encoding.splitting import SplitText
from ..explain.attribution import Attribution
from ..inputs.rows import Row
from ..method.comparer import Comparer, Terms
from ..options.declaring import Head
from ..plumbing.grouping import in_groups
from .aligning import Aligner, align
from .alignment import Alignment
from .attributing import attributions_of
from .bounds import BestPartnerBounds
from .options import SimilarityOptions
from .record import Text
from .scores import Credits, credits_of, scores_of

_CELLS_AT_ONCE = 2_000_000
_CELLS_OF_A_VECTOR = 40  # so that very many short sentences are spread over groups too
_DIGITS = 10  # the rest is rounding, which would order equal scores by their batches


class DefaultMethod(Comparer):
    """Structure counts among the words that match, and eats into what they share."""

    options: SimilarityOptions
    measures: tuple[str, ...] = ("precision", "recall")
    term_names = (*Comparer.term_names, *measures)
    on_overlooked_facts = "The strict preset weighs that more, and fails a contradiction."

    def __init__(self, options: SimilarityOptions, reader: Reader, heads: tuple[Head, ...]) -> None:
        super().__init__(options, reader, heads)
        self.bounds = BestPartnerBounds(options, self.encoder.shape.width)

    def as_read(self, row: Row) -> Row:
        return as_answers(row, self.options.lang)

    def align(
        self, pairs: Sequence[Pair], precise: bool = False, with_transports: bool = False
    ) -> Alignment:
        """Align texts with words, in float32 or, if `precise`, in float64."""
        device = torch.device(self.encoder.device)
        dtype = precise_type(device) if precise else torch.float32
        aligner = Aligner(self.options, self.encoder.shape.width, device, dtype, self.threads)
        with torch.autocast(device.type, enabled=False):
            return align(pairs, aligner, with_transports)

    @torch.inference_mode()
    def compare(self, pairs: Sequence[Pair], repeatable: bool) -> Terms:
        parts = []
        for group in _in_groups(pairs):
            alignment = self.align(group, precise=repeatable)
            credits = credits_of(alignment, self.options)
            scores = scores_of(alignment, credits)
            terms = {name: term.cpu().double().numpy() for name, term in scores.items()}
            parts.append(self._checked_terms(terms, alignment, credits))
        joined = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        return {name: term.round(_DIGITS).clip(0) for name, term in joined.items()}

    @torch.inference_mode()
    def attribute(self, pairs: Sequence[Pair]) -> list[Attribution]:
        attributions = []
        for group in _in_groups(pairs):
            alignment = self.align(group, precise=True, with_transports=True)
            credits = credits_of(alignment, self.options)
            found = attributions_of(alignment, credits)
            attributions += self._checked_attributions(found, alignment, credits)
        return attributions

    def restore(self, stored: Stored) -> Text:
        return Text.restore(stored)

    def _pair_of(
        self, texts: tuple[SplitText, SplitText], question: SplitText | None, records: Records
    ) -> Pair:
        first, second = super()._pair_of(texts, question, records)
        if question is None:
            return first, second
        [asking, *_] = question.sentences
        is_given = given_away(asking.words.texts, self.options.lang)
        return first.answering(asking.text, is_given), second.answering(asking.text, is_given)

    def _checked_terms(self, terms: Terms, alignment: Alignment, credits: Credits) -> Terms:
        """`strict` takes more away here."""
        return terms

    def _checked_attributions(
        self, attributions: list[Attribution], alignment: Alignment, credits: Credits
    ) -> list[Attribution]:
        """`strict` adds its checks here."""
        return attributions


def _in_groups(pairs: Sequence[Pair]) -> Iterator[list[Pair]]:
    def cells(pair: Pair) -> int:
        sizes = pair[0].sentence_sizes + pair[1].sentence_sizes
        return sum(size * (size + _CELLS_OF_A_VECTOR) for size in sizes)

    return in_groups(pairs, cells, _CELLS_AT_ONCE)
