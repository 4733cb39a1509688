"""One partner for a word, or none. A transport plan has to move every word somewhere."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

import numpy as np

from ..methods.attribution import Block
from ..methods.special_cases import Pair

_ALIKE = 0.45  # the cosine from which a word stands for another in any place
_LEAST_MATCHED = 0.25  # of a sentence's mass; below it, the other text lacks the sentence

Run = list[int]  # positions of neighbouring words


class Pairing(NamedTuple):
    equal: dict[int, int]  # from a position in the first text to one in the second
    alike: dict[int, int]  # likewise, within the changes
    unmatched: list[list[Run]]  # for each text, the sentences that the other lacks
    changes: list[tuple[Run, Run]]  # the rest; one of the two is empty if nothing stands for it
    light: np.ndarray  # for the first text's words: see `_is_light`


def pair_words(records: Pair, blocks: Sequence[Block]) -> Pairing:
    """Pair two texts' words. `blocks` are their linked sentences."""
    first, second = records
    masses = [record.mass for record in records]
    light = _is_light(masses[0])
    starts = [list(accumulate(record.sentence_sizes, initial=0)) for record in records]
    sentences = [[list(range(*ends)) for ends in pairwise(of_text)] for of_text in starts]
    if first.key == second.key:
        return Pairing({word: word for word in range(len(light))}, {}, [[], []], [], light)
    if not blocks:
        return Pairing({}, {}, sentences, [], light)

    cosines = _unit(first.vectors) @ _unit(second.vectors).T
    linked = np.zeros(cosines.shape, bool)
    for block in blocks:
        linked[block.places] = True
    equal = _equal_words(first.words, second.words, cosines + linked)
    unmatched: list[list[Run]] = [[], []]
    if len(sentences[0]) + len(sentences[1]) > 2:
        equal = _without_chance(equal, blocks, light)
        unmatched = _unmatched(sentences, masses, np.where(linked, cosines, 0), equal)

    settled = [set(equal).union(*unmatched[0]), set(equal.values()).union(*unmatched[1])]
    edges = [set(of_text) for of_text in starts]
    runs = [_runs(masses[side], settled[side], edges[side]) for side in (0, 1)]
    changes = _paired_runs(runs, np.where(linked, cosines, -np.inf), equal, edges)
    alike: dict[int, int] = {}
    for ours, theirs in changes:
        found = _assigned(cosines, [word for word in ours if word not in equal], theirs)
        alike |= {a: b for a, b in found.items() if cosines[a, b] >= _ALIKE or len(found) == 1}
    return Pairing(equal, alike, unmatched, changes, light)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-20)


def _is_light(masses: np.ndarray) -> np.ndarray:
    """Mark punctuation and the commonest words, which any two texts share by chance."""
    return 2 * len(masses) * masses < masses.sum()


def _assigned(gains: np.ndarray, rows: Run, columns: Run) -> dict[int, int]:
    """Pair rows and columns one to one, for the highest gain."""
    if len(rows) == len(columns) == 1:
        return {rows[0]: columns[0]}
    if not (rows and columns):
        return {}
    from scipy.optimize import linear_sum_assignment

    chosen = linear_sum_assignment(gains[np.ix_(rows, columns)], maximize=True)
    return {rows[row]: columns[column] for row, column in zip(*chosen, strict=True)}


def _equal_words(first: list[str], second: list[str], gains: np.ndarray) -> dict[int, int]:
    positions: dict[str, tuple[Run, Run]] = defaultdict(lambda: ([], []))
    for side, words in enumerate((first, second)):
        for position, word in enumerate(words):
            positions[word.casefold()][side].append(position)
    pairs = (pair for both in positions.values() for pair in _assigned(gains, *both).items())
    return dict(sorted(pairs))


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
    sentences: list[list[Run]], masses: list[np.ndarray], cosines: np.ndarray, equal: dict[int, int]
) -> list[list[Run]]:
    """Return the sentences of which little has an equal partner, or a like one that is free."""
    paired = [list(equal), list(equal.values())]
    among_free = np.where(cosines >= _ALIKE, cosines, 0)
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
    runs: list[list[Run]], cosines: np.ndarray, equal: dict[int, int], edges: list[set[int]]
) -> list[tuple[Run, Run]]:
    """A run replaces another that is like it, or that stands between the same words."""
    bids = []
    for our_index, ours in enumerate(runs[0]):
        best = cosines[ours].max(axis=0)
        for their_index, theirs in enumerate(runs[1]):
            if not np.isfinite(best[theirs[0]]):  # their sentences are not linked
                continue
            both_open = ours[0] in edges[0] and theirs[0] in edges[1]
            both_close = ours[-1] + 1 in edges[0] and theirs[-1] + 1 in edges[1]
            before = both_open or equal.get(ours[0] - 1) == theirs[0] - 1
            after = both_close or equal.get(ours[-1] + 1) == theirs[-1] + 1
            likeness = best[theirs].max()
            if likeness >= _ALIKE or (before and after):
                bids.append((likeness + (before + after) / 2, our_index, their_index))
    added, missing = (dict(enumerate(of_text)) for of_text in runs)
    replaced = []
    for _, our_index, their_index in sorted(bids, reverse=True):
        if our_index in added and their_index in missing:
            replaced.append((added.pop(our_index), missing.pop(their_index)))
    return (
        replaced + [(run, []) for run in added.values()] + [([], run) for run in missing.values()]
    )
