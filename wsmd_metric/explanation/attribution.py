"""Splits a distance among words and relations."""

import numpy as np

from ..methods import Method, Record
from ..methods.interface import Attribution, Block
from .findings import find
from .pairing import Pairing, pair_words
from .parts import Relation, Side
from .result import Explanation

_RELATIONS = 8
_MOST_WORDS = 5000  # the plan and the attention maps are dense


def explain_pair(
    method: Method, texts: tuple[str, str], first: Record, second: Record, signature: str
) -> Explanation:
    words, masses = (first.words, second.words), (first.mass, second.mass)
    if max(map(len, words)) > _MOST_WORDS:
        raise ValueError(
            f"A text has {max(map(len, words)):,} words; explain takes at most {_MOST_WORDS:,}."
        )
    if first.key == second.key:
        found, plan = Attribution((0 * masses[0], 0 * masses[1]), []), np.diag(masses[0])
    elif not (first.key and second.key):
        empty = method.empty_distance
        found, plan = Attribution((empty * masses[0], empty * masses[1]), []), np.outer(*masses)
    else:
        found, plan = method.attribute(first, second), np.zeros((len(words[0]), len(words[1])))
    structure_shares, relations = [np.zeros(len(side)) for side in words], []
    for block in found.blocks:
        plan[block.places] = block.plans.mean(axis=0)
        changes = _changes(block), _changes(block.swapped())
        for shares, place, changed in zip(structure_shares, block.places, changes, strict=True):
            shares[place] += (changed.sum(axis=1) + changed.sum(axis=2)).mean(axis=0) / 2
        relations += _relations(words, block, changes[0])
    ours, theirs = map(
        Side,
        texts,
        words,
        masses,
        found.word_shares,
        structure_shares,
        (first.mean_attention(), second.mean_attention()),
    )
    word_part = float(max(shares.sum() for shares in found.word_shares))
    structure_part = float(sum(block.structure_part.mean() for block in found.blocks))
    entailment_part = float(sum(check.share for check in found.checks))
    distance = word_part + structure_part + entailment_part
    similarity = float(method.similarity(np.array(distance))) * (
        bool(first.key) == bool(second.key)
    )
    relations = sorted(relations, key=lambda one: -one.share)[:_RELATIONS]
    pairing = _pairing(first, second, found.blocks)
    return Explanation(
        ours,
        theirs,
        distance,
        similarity,
        word_part,
        structure_part,
        plan,
        relations,
        signature,
        entailment_part,
        found.checks,
        find((ours, theirs), pairing, found.blocks, found.checks),
        sorted(found.sentences, key=lambda one: one.score) if len(found.sentences) > 2 else [],
        sorted((pairing.equal | pairing.alike).items()),
    )


def _pairing(first: Record, second: Record, blocks: list[Block]) -> Pairing:
    ours, theirs = (list(range(len(one.words))) for one in (first, second))
    if first.key == second.key:
        return Pairing(dict(enumerate(ours)), [], {})
    return pair_words(first, second, blocks) if blocks else Pairing({}, [(ours, theirs)], {})


def _changes(block: Block) -> np.ndarray:
    """For each head and relation (i, k): `Σ (A[i,k] - B[j,l])² Q[i,j] Q[k,l]` over j and l.

    Each head's are scaled to that head's part of the distance.
    """
    (own, other), couplings = (one.astype(np.float64) for one in block.structures), block.couplings
    back, weights = couplings.swapaxes(1, 2), couplings.sum(axis=2)
    squares = own**2 * weights[:, :, None] * weights[:, None, :] + couplings @ other**2 @ back
    changes = np.maximum(squares - 2 * own * (couplings @ other @ back), 0)
    sums = changes.sum(axis=(1, 2))
    factors = np.divide(block.structure_part, sums, out=np.zeros_like(sums), where=sums > 0)
    return changes * factors[:, None, None]


def _relations(
    words: tuple[list[str], list[str]], block: Block, changes: np.ndarray
) -> list[Relation]:
    shares = changes.mean(axis=0) * (1 - np.eye(changes.shape[1]))
    relations = []
    for index in np.argsort(-shares, axis=None, kind="stable")[:_RELATIONS]:
        source, target = divmod(int(index), len(shares))
        if shares[source, target] < 1e-9:
            break
        head = changes[:, source, target].argmax()
        partners = int(block.plans[head, source].argmax()), int(block.plans[head, target].argmax())
        ours = block.starts[0] + source, block.starts[0] + target
        theirs = block.starts[1] + partners[0], block.starts[1] + partners[1]
        relations.append(
            Relation(
                ours,
                theirs,
                (words[0][ours[0]], words[0][ours[1]]),
                (words[1][theirs[0]], words[1][theirs[1]]),
                float(block.structures[0][head, source, target]),
                float(block.structures[1][head][partners]),
                float(shares[source, target]),
            )
        )
    return relations
