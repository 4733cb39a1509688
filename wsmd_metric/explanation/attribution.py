"""Splits a distance among words and relations."""

import numpy as np

from ..scoring.pairs import PairSolver, in_fixed_order
from ..sentence.sentence import Sentence
from .result import Explanation, Relation, Side

_RELATIONS = 8


def explain_pair(
    solver: PairSolver, texts: tuple[str, str], first: Sentence, second: Sentence, signature: str
) -> Explanation:
    if first.key == second.key or not (first.words and second.words):
        return _settled_by_rule(solver, texts, first, second, signature)
    fusion, ordered = solver.fusion, in_fixed_order(first, second)
    [(terms, plans)] = solver.solve([ordered], with_plans=True)
    if ordered[0] is not first:
        plans = plans.swapaxes(1, 2)
    problem = fusion.problem(first, second)
    moved = _scaled(plans * fusion.word_costs(first, second, problem.cost), terms.word_part).mean(0)
    couplings = fusion.compared(problem, plans)
    attention = [side.astype(np.float64) for side in problem[1:3]]
    changes = [
        _scaled(_changes(attention[0], attention[1], couplings), terms.structure_part),
        _scaled(
            _changes(attention[1], attention[0], couplings.swapaxes(1, 2)), terms.structure_part
        ),
    ]
    sides = [
        Side(text, one.words, one.mass, shares, _word_shares(changed), heads.mean(axis=0))
        for text, one, shares, changed, heads in zip(
            texts, (first, second), (moved.sum(1), moved.sum(0)), changes, attention, strict=True
        )
    ]
    distance = (terms.word_part + terms.structure_part).mean()
    return Explanation(
        sides[0],
        sides[1],
        float(distance),
        float(fusion.similarity(distance)),
        float(terms.word_part.mean()),
        float(terms.structure_part.mean()),
        plans.mean(axis=0),
        _relations(first, second, changes[0], plans),
        signature,
    )


def _settled_by_rule(
    solver: PairSolver, texts: tuple[str, str], first: Sentence, second: Sentence, signature: str
) -> Explanation:
    """Equal texts, or an empty one."""
    equal = first.key == second.key
    distance = 0.0 if equal else solver.fusion.empty_distance
    sides = [
        Side(
            text,
            one.words,
            one.mass,
            distance * one.mass,
            0 * one.mass,
            one.structure.sum(axis=0) / max(len(one.structure), 1),
        )
        for text, one in zip(texts, (first, second), strict=True)
    ]
    plan = np.diag(first.mass) if equal else np.outer(first.mass, second.mass)
    return Explanation(
        sides[0], sides[1], distance, float(equal), distance, 0.0, plan, [], signature
    )


def _scaled(matrices: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """Each head's matrix, scaled to sum to that head's part of the distance."""
    sums = matrices.sum(axis=(1, 2))
    factors = np.divide(totals, sums, out=np.zeros_like(sums), where=sums > 0)
    return matrices * factors[:, None, None]


def _changes(own: np.ndarray, other: np.ndarray, couplings: np.ndarray) -> np.ndarray:
    """For each head and relation (i, k): `Σ (A[i,k] - B[j,l])² Q[i,j] Q[k,l]` over j and l."""
    back, weights = couplings.swapaxes(1, 2), couplings.sum(axis=2)
    squares = own**2 * weights[:, :, None] * weights[:, None, :] + couplings @ other**2 @ back
    return np.maximum(squares - 2 * own * (couplings @ other @ back), 0)


def _word_shares(changes: np.ndarray) -> np.ndarray:
    """A relation's change goes half to each of its two words."""
    return (changes.sum(axis=1) + changes.sum(axis=2)).mean(axis=0) / 2


def _relations(
    first: Sentence, second: Sentence, changes: np.ndarray, plans: np.ndarray
) -> list[Relation]:
    shares = changes.mean(axis=0) * (1 - np.eye(len(first.words)))
    relations = []
    for index in np.argsort(-shares, axis=None, kind="stable")[:_RELATIONS]:
        source, target = divmod(int(index), len(shares))
        if shares[source, target] < 1e-9:
            break
        head = changes[:, source, target].argmax()
        partners = int(plans[head, source].argmax()), int(plans[head, target].argmax())
        relations.append(
            Relation(
                (source, target),
                partners,
                (first.words[source], first.words[target]),
                (second.words[partners[0]], second.words[partners[1]]),
                float(first.structure[head, source, target]),
                float(second.structure[head][partners]),
                float(shares[source, target]),
            )
        )
    return relations
