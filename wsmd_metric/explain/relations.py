"""Splits the structure part among the relations between words."""

import numpy as np

from .attribution import Block
from .parts import Relation

MOST_RELATIONS = 8


def changes_in(block: Block) -> np.ndarray:
    """Return, for each head and relation (i, k), `Σ (A[i,k] - B[j,l])² Q[i,j] Q[k,l]` over j and l.

    Each head's are scaled to that head's part of the distance.
    """
    own, other = (structure.astype(np.float64) for structure in block.structures)
    couplings = block.couplings
    back, weights = couplings.swapaxes(1, 2), couplings.sum(axis=2)
    squares = own**2 * weights[:, :, None] * weights[:, None, :] + couplings @ other**2 @ back
    changes = np.maximum(squares - 2 * own * (couplings @ other @ back), 0)
    sums = changes.sum(axis=(1, 2))
    factors = np.divide(block.structure_part, sums, out=np.zeros_like(sums), where=sums > 0)
    return changes * factors[:, None, None]


def largest_relations(
    words: tuple[list[str], list[str]], block: Block, changes: np.ndarray
) -> list[Relation]:
    """Return those of the first text that changed most within a block."""
    shares = changes.mean(axis=0) * (1 - np.eye(changes.shape[1]))
    relations = []
    for index in np.argsort(-shares, axis=None, kind="stable")[:MOST_RELATIONS]:
        source, target = divmod(int(index), len(shares))
        if shares[source, target] < 1e-9:
            break
        head = changes[:, source, target].argmax()
        partners = int(block.plans[head, source].argmax()), int(block.plans[head, target].argmax())
        ours = block.starts[0] + source, block.starts[0] + target
        theirs = block.starts[1] + partners[0], block.starts[1] + partners[1]
        relations.append(
            Relation(
                first=ours,
                second=theirs,
                first_words=(words[0][ours[0]], words[0][ours[1]]),
                second_words=(words[1][theirs[0]], words[1][theirs[1]]),
                before=float(block.structures[0][head, source, target]),
                after=float(block.structures[1][head][partners]),
                share=float(shares[source, target]),
            )
        )
    return relations
