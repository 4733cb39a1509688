"""One partner for a word, or none. A transport plan has to move every word somewhere."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..methods import Record
from ..methods.interface import Block

_ALIKE = 0.45  # the cosine from which a word stands for another in any place

Run = list[int]  # positions of neighbouring words


class Pairing(NamedTuple):
    equal: dict[int, int]  # from a position in the first text to one in the second
    changes: list[tuple[Run, Run]]  # what is left; one of the two is empty if nothing stands for it
    alike: dict[int, int]  # within the changes


def pair_words(first: Record, second: Record, blocks: Sequence[Block]) -> Pairing:
    vectors = [one.vectors for one in (first, second)]
    ours, theirs = (one / np.linalg.norm(one, axis=1, keepdims=True).clip(1e-20) for one in vectors)
    cosines, linked = ours @ theirs.T, np.zeros((len(ours), len(theirs)), bool)
    for block in blocks:
        linked[block.places] = True
    equal = _equal_words(first.words, second.words, cosines + linked)
    if len(blocks) > 1:
        equal = _without_chance(equal, blocks, is_light(first.mass))
    starts = [{0, len(vectors[at])} | {one.starts[at] for one in blocks} for at in (0, 1)]
    runs = (
        _runs(first.mass, set(equal), starts[0]),
        _runs(second.mass, set(equal.values()), starts[1]),
    )
    changes = _paired_runs(runs, np.where(linked, cosines, -np.inf), equal, starts)
    alike: dict[int, int] = {}
    for left, right in changes:
        found = _assigned(cosines, [at for at in left if at not in equal], right)
        alike |= {a: b for a, b in found.items() if cosines[a, b] >= _ALIKE or len(found) == 1}
    return Pairing(equal, changes, alike)


def is_light(masses: np.ndarray) -> np.ndarray:
    """Punctuation and the commonest words, which any two texts share by chance."""
    return 2 * len(masses) * masses < masses.sum()


def _assigned(gains: np.ndarray, rows: Run, columns: Run) -> dict[int, int]:
    from scipy.optimize import linear_sum_assignment

    chosen = linear_sum_assignment(gains[np.ix_(rows, columns)], maximize=True)
    return {rows[a]: columns[b] for a, b in zip(*chosen, strict=True)}


def _equal_words(first: list[str], second: list[str], gains: np.ndarray) -> dict[int, int]:
    places: dict[str, tuple[Run, Run]] = defaultdict(lambda: ([], []))
    for side, words in enumerate((first, second)):
        for at, word in enumerate(words):
            places[word.casefold()][side].append(at)
    pairs = (pair for both in places.values() for pair in _assigned(gains, *both).items())
    return dict(sorted(pairs))


def _without_chance(
    equal: dict[int, int], blocks: Sequence[Block], light: np.ndarray
) -> dict[int, int]:
    """A light word keeps its partner only between sentences that share more than light words."""
    linked = (list(block.pairs_within(equal)) for block in blocks)
    kept = {at for pairs in linked if not all(light[a] for a, _ in pairs) for at, _ in pairs}
    return {at: other for at, other in equal.items() if at in kept or not light[at]}


def _runs(masses: np.ndarray, paired: set[int], starts: set[int]) -> list[Run]:
    """Unpaired words in a row, within a sentence. One light word does not part them."""
    left = np.array([at not in paired for at in range(len(masses))])
    left[1:-1] |= is_light(masses)[1:-1] & left[:-2] & left[2:]
    sentence = np.cumsum([at in starts for at in range(len(masses))])
    groups = groupby(range(len(masses)), lambda at: sentence[at] * left[at])
    runs = ([*run] for key, run in groups if key)
    trimmed = ([at for at in run if at not in paired] for run in runs)
    return [list(range(run[0], run[-1] + 1)) for run in trimmed if run]


def _paired_runs(
    runs: tuple[list[Run], list[Run]],
    cosines: np.ndarray,
    equal: dict[int, int],
    starts: list[set[int]],
) -> list[tuple[Run, Run]]:
    """A run replaces another that is like it, or that stands between the same words."""
    bids = []
    for at, ours in enumerate(runs[0]):
        best = cosines[ours].max(axis=0)
        for other, theirs in enumerate(runs[1]):
            if not np.isfinite(best[theirs[0]]):
                continue
            before = equal.get(ours[0] - 1) == theirs[0] - 1 or (
                ours[0] in starts[0] and theirs[0] in starts[1]
            )
            after = equal.get(ours[-1] + 1) == theirs[-1] + 1 or (
                ours[-1] + 1 in starts[0] and theirs[-1] + 1 in starts[1]
            )
            likeness = best[theirs].max()
            if likeness >= _ALIKE or (before and after):
                bids.append((likeness + (before + after) / 2, at, other))
    left, right = (dict(enumerate(one)) for one in runs)
    changes = []
    for _, at, other in sorted(bids, reverse=True):
        if at in left and other in right:
            changes.append((left.pop(at), right.pop(other)))
    return changes + [(run, []) for run in left.values()] + [([], run) for run in right.values()]
