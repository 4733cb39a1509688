"""How near two sentences' wording is, in the classifier's own hidden states."""

from collections.abc import Sequence

import torch
from torch import Tensor

from ..encoding.pooling import unit
from ..encoding.whitening import model_standardisation
from ..models.encoder import Encoder

_DEPTH = 5 / 6  # of the layer that is read; the last ones serve the labels, and forget the words

Comparison = tuple[str, Sequence[str]]  # a sentence, and those of the other text that it faces


def wording_of(comparisons: Sequence[Comparison], encoder: Encoder) -> list[float]:
    """Give each token of a sentence its best cosine among those it faces, and take the mean."""
    texts = [text for sentence, faced in comparisons for text in (sentence, *faced)]
    vectors = _token_vectors(list(dict.fromkeys(texts)), encoder)
    found = []
    for sentence, faced in comparisons:
        cosines = vectors[sentence] @ torch.cat([vectors[text] for text in faced]).T
        found.append(float(cosines.amax(dim=1).clamp(0, 1).mean()) if cosines.numel() else 0.0)
    return found


def _token_vectors(texts: list[str], encoder: Encoder) -> dict[str, Tensor]:
    """Read each text alone, and return its tokens' standardised vectors, of unit length."""
    layer = round(_DEPTH * encoder.shape.layers)
    standardisation = model_standardisation(encoder, layer)
    tokenized, vectors = encoder.tokenize(texts, encoder.token_limit), {}
    for batch in encoder.encode([tokens.ids for tokens in tokenized], layer, ()):
        for row, padded in zip(batch.rows, unit(standardisation.apply(batch.vectors)), strict=True):
            vectors[texts[row]] = padded[tokenized[row].positions_of_text]
    return vectors
