"""Reads off an attribution which words stand for each other, and which have no counterpart."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

import numpy as np

from ..encoding.record import Pair
from .attribution import Attribution, Block

_ALIKE = 0.45  # the likeness from which a word stands for another in any place
_LEAST_MOVED = 0.1  # of the lighter word's mass; less is only a plan's remainder
_LEAST_MATCHED = 0.25  # of a sentence's mass; below it, the other text lacks the sentence

Run = list[int]  # positions of neighbouring words


class Pairing(NamedTuple):
    equal: dict[int, int]  # from a position in the first text to one in the second
    alike: dict[int, int]  # likewise, within the changes
    unmatched: list[list[Run]]  # for each text, the sentences that the other lacks
    changes: list[tuple[Run, Run]]  # the rest; one of the two is empty if nothing stands for it
    light: np.ndarray  # for the first text's words: see `_is_light`


def pair_words(records: Pair, found: Attribution) -> Pairing:
    """Sort the method's partners into equal words and changes."""
    (first, second), blocks = records, found.blocks
    masses = [record.mass for record in records]
    light = _is_light(masses[0])
    starts = [list(accumulate(record.sentence_sizes, initial=0)) for record in records]
    sentences = [[list(range(*ends)) for ends in pairwise(of_text)] for of_text in starts]
    if first.key == second.key:
        return Pairing({word: word for word in range(len(light))}, {}, [[], []], [], light)
    if not blocks:
        return Pairing({}, {}, sentences, [], light)

    likeness = np.full((len(masses[0]), len(masses[1])), -np.inf)  # between unlinked sentences
    for block in blocks:
        likeness[block.places] = block.likeness
    partners = [*found.partners, *_moved_by_plans(blocks)]
    ours, theirs = ([word.casefold() for word in record.words] for record in records)
    equal = _one_to_one((a, b) for a, b in partners if ours[a] == theirs[b])
    unmatched: list[list[Run]] = [[], []]
    if len(sentences[0]) + len(sentences[1]) > 2:
        equal = _without_chance(equal, blocks, light)
        unmatched = _unmatched(sentences, masses, likeness, equal)

    settled = [set(equal).union(*unmatched[0]), set(equal.values()).union(*unmatched[1])]
    edges = [set(of_text) for of_text in starts]
    runs = [_runs(masses[side], settled[side], edges[side]) for side in (0, 1)]
    changes = _paired_runs(runs, likeness, equal, edges)
    taken = set(equal.values())
    free = [(a, b) for a, b in partners if a not in equal and b not in taken]
    return Pairing(equal, _alike_within(changes, free, likeness), unmatched, changes, light)


def _is_light(masses: np.ndarray) -> np.ndarray:
    """Mark punctuation and the commonest words, which any two texts share by chance."""
    return 2 * len(masses) * masses < masses.sum()


def _moved_by_plans(blocks: Sequence[Block]) -> list[tuple[int, int]]:
    """Return the words between which a plan moves mass, those with the most first."""
    moves = []
    for block in blocks:
        plan = block.plans.mean(axis=0)
        moved = plan / np.minimum.outer(plan.sum(axis=1), plan.sum(axis=0)).clip(1e-30)
        for row, column in np.argwhere(moved > _LEAST_MOVED).tolist():
            moves.append((-moved[row, column], block.starts[0] + row, block.starts[1] + column))
    return [(ours, theirs) for _, ours, theirs in sorted(moves)]


def _one_to_one(partners: Iterable[tuple[int, int]]) -> dict[int, int]:
    """Where several words took one partner, the first of them keeps it."""
    kept: dict[int, int] = {}
    taken = set()
    for ours, theirs in partners:
        if ours not in kept and theirs not in taken:
            kept[ours] = theirs
            taken.add(theirs)
    return dict(sorted(kept.items()))


def _alike_within(
    changes: list[tuple[Run, Run]], partners: list[tuple[int, int]], likeness: np.ndarray
) -> dict[int, int]:
    """Return the partners on the two sides of one change. A lone word needs no likeness."""
    change_of = [
        {word: number for number, change in enumerate(changes) for word in change[side]}
        for side in (0, 1)
    ]
    lone = [(ours[0], theirs[0]) for ours, theirs in changes if len(ours) == len(theirs) == 1]
    within = (
        (ours, theirs)
        for ours, theirs in partners
        if change_of[0].get(ours, -1) == change_of[1].get(theirs)
        and likeness[ours, theirs] >= _ALIKE
    )
    return _one_to_one([*lone, *within])


def _without_chance(
    equal: dict[int, int], blocks: Sequence[Block], light: np.ndarray
) -> dict[int, int]:
    """A light word keeps its partner only between sentences that share more than light words."""
    kept: set[int] = set()
    for block in blocks:
        words = [word for word, _ in block.pairs_within(equal)]
        if not light[words].all():
            kept.update(words)
    return {word: partner for word, partner in equal.items() if word in kept or not light[word]}


def _unmatched(
    sentences: list[list[Run]],
    masses: list[np.ndarray],
    likeness: np.ndarray,
    equal: dict[int, int],
) -> list[list[Run]]:
    """Return the sentences of which little has an equal partner, or a like one that is free."""
    paired = [list(equal), list(equal.values())]
    among_free = np.where(likeness >= _ALIKE, likeness, 0)
    among_free[paired[0], :] = among_free[:, paired[1]] = 0
    unmatched = []
    for side, mass in enumerate(masses):
        matched = among_free.max(axis=1 - side)
        matched[paired[side]] = 1
        shares = {run[0]: np.average(matched[run], weights=mass[run]) for run in sentences[side]}
        unmatched.append([run for run in sentences[side] if shares[run[0]] < _LEAST_MATCHED])
    return unmatched


def _runs(masses: np.ndarray, settled: set[int], edges: set[int]) -> list[Run]:
    """Return the other words in a row, within a sentence. One light word does not part them."""
    is_left = np.array([word not in settled for word in range(len(masses))])
    is_left[1:-1] |= _is_light(masses)[1:-1] & is_left[:-2] & is_left[2:]
    sentence = np.cumsum([word in edges for word in range(len(masses))])
    groups = groupby(range(len(masses)), lambda word: sentence[word] * is_left[word])
    runs = ([word for word in run if word not in settled] for key, run in groups if key)
    return [list(range(run[0], run[-1] + 1)) for run in runs if run]


def _paired_runs(
    runs: list[list[Run]], likeness: np.ndarray, equal: dict[int, int], edges: list[set[int]]
) -> list[tuple[Run, Run]]:
    """A run replaces another that is like it, or that stands between the same words."""
    bids = []
    for our_index, ours in enumerate(runs[0]):
        best = likeness[ours].max(axis=0)
        for their_index, theirs in enumerate(runs[1]):
            if not np.isfinite(best[theirs[0]]):  # their sentences are not linked
                continue
            both_open = ours[0] in edges[0] and theirs[0] in edges[1]
            both_close = ours[-1] + 1 in edges[0] and theirs[-1] + 1 in edges[1]
            before = both_open or equal.get(ours[0] - 1) == theirs[0] - 1
            after = both_close or equal.get(ours[-1] + 1) == theirs[-1] + 1
            closest = best[theirs].max()
            if closest >= _ALIKE or (before and after):
                bids.append((closest + (before + after) / 2, our_index, their_index))
    added, missing = (dict(enumerate(of_text)) for of_text in runs)
    replaced = []
    for _, our_index, their_index in sorted(bids, reverse=True):
        if our_index in added and their_index in missing:
            replaced.append((added.pop(our_index), missing.pop(their_index)))
    return (
        replaced + [(run, []) for run in added.values()] + [([], run) for run in missing.values()]
    )
