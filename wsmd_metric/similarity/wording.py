"""How near a sentence's wording is to the other text's, in the classifier's own hidden states.

A sentence is read among its neighbours, so that a repeat or a stray phrase shows as one.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import torch
from torch import Tensor

from ..encoding.pooling import unit
from ..encoding.whitening import model_standardisation
from ..models.encoder import Encoder
from ..plumbing.grouping import in_groups
from ..text.traced import Span
from .record import Text

_DEPTH = 5 / 6  # of the layer that is read; the last ones serve the labels, and forget the words
_WORDS_OF_A_STRETCH = 150  # with the sentence that passes this, it still fits the classifier


class LinkedSentence(NamedTuple):
    """A sentence, and those of the other text that it is linked to. Each goes by its position."""

    own: Text
    place: int
    other: Text
    linked: Sequence[int]


class _InStretch(NamedTuple):
    """A sentence in a run of sentences that is read in one piece."""

    stretch: str
    span: Span


class _Tokens(NamedTuple):
    vectors: Tensor  # (tokens, width): standardised, and of unit length
    ends: Tensor  # (tokens,): where each ends in its stretch


def wording_of(linked_sentences: Sequence[LinkedSentence], encoder: Encoder) -> list[float]:
    """Give each token of a sentence its best cosine in the linked stretches, and take the mean."""
    texts = {text for one in linked_sentences for text in (one.own, one.other)}
    placed = {text: _in_stretches(text) for text in texts}
    sentences = [placed[one.own][one.place] for one in linked_sentences]
    faced = [
        sorted({placed[one.other][at].stretch for at in one.linked}) for one in linked_sentences
    ]
    needed = {sentence.stretch for sentence in sentences}.union(*faced)
    tokens = _tokens_of(sorted(needed), encoder)

    wordings = []
    for (stretch, (start, end)), theirs in zip(sentences, faced, strict=True):
        vectors, ends = tokens[stretch]
        ours = vectors[(start < ends) & (ends <= end)]
        cosines = ours @ torch.cat([tokens[one].vectors for one in theirs]).T
        # A sentence past the classifier's limit has no tokens, and loses nothing.
        wordings.append(float(cosines.amax(dim=1).clamp(0, 1).mean()) if cosines.numel() else 1.0)
    return wordings


def _in_stretches(text: Text) -> list[_InStretch]:
    placed = []
    for group in in_groups(text.sentences, lambda one: len(one.words), _WORDS_OF_A_STRETCH):
        stretch = " ".join(sentence.text for sentence in group)
        starts = accumulate((len(sentence.text) + 1 for sentence in group), initial=0)
        placed += [
            _InStretch(stretch, (start, start + len(sentence.text)))
            for sentence, start in zip(group, starts, strict=False)
        ]
    return placed


def _tokens_of(stretches: list[str], encoder: Encoder) -> dict[str, _Tokens]:
    layer = round(_DEPTH * encoder.shape.layers)
    standardisation = model_standardisation(encoder, layer)
    tokenized, found = encoder.tokenize(stretches, encoder.token_limit), {}
    for batch in encoder.encode([tokens.ids for tokens in tokenized], layer, ()):
        for row, padded in zip(batch.rows, unit(standardisation.apply(batch.vectors)), strict=True):
            positions = tokenized[row].positions_of_text
            ends = torch.tensor([tokenized[row].spans[at][1] for at in positions])
            found[stretches[row]] = _Tokens(padded[positions], ends.to(padded.device))
    return found
