"""Finds two words that took each other's place in the attention."""

import numpy as np

from .attribution import Block
from .pairing import Run

_LEAST_GAIN = 0.2  # of the two words' disagreement


def exchanged_words(
    block: Block, equal: dict[int, int], light: np.ndarray
) -> tuple[Run, Run] | None:
    """Return two words whose attention agrees far better once they trade partners, if any do."""
    pairs = block.pairs_within(equal)
    if found := _best_exchange(block, pairs, equal, light):
        return found
    # An article that moves with its noun, as in German, hides the exchange. So look again without
    # the light words, for two that changed sides around a third, such as their verb.
    heavy = [pair for pair in pairs if not light[pair[0]]]
    found = _best_exchange(block, heavy, equal, light)
    return found if found and _trade_places_around_a_word(found, heavy, equal) else None


def _trade_places_around_a_word(
    runs: tuple[Run, Run], heavy: list[tuple[int, int]], equal: dict[int, int]
) -> bool:
    earlier, later = runs[0][-1], runs[1][0]
    is_between = (
        earlier < word < later and equal[later] < partner < equal[earlier]
        for word, partner in heavy
    )
    return equal[earlier] - equal[later] == later - earlier and any(is_between)


def _best_exchange(
    block: Block, pairs: list[tuple[int, int]], equal: dict[int, int], light: np.ndarray
) -> tuple[Run, Run] | None:
    if len(pairs) < 3:
        return None
    ours, theirs = (np.array(side) for side in zip(*pairs, strict=True))
    first, second = (
        structure[:, places[:, None] - start, places - start]
        for structure, places, start in zip(
            block.structures, (ours, theirs), block.starts, strict=True
        )
    )
    squares = ((first - second) ** 2).sum(axis=0)
    disagreement = squares.sum(axis=0) + squares.sum(axis=1)
    gains = _exchange_gains(first, second) * np.outer(~light[ours], ~light[ours])
    a, b = sorted(divmod(int(gains.argmax()), len(gains)))
    if gains[a, b] <= _LEAST_GAIN * (disagreement[a] + disagreement[b]):
        return None
    # Words that come or go between the two, as in a passive, may be what keeps the roles.
    is_as_far = abs(ours[a] - ours[b]) == abs(theirs[a] - theirs[b])
    if not is_as_far and _unpaired_between(ours, a, b) != _unpaired_between(theirs, a, b):
        return None
    if theirs[a] < theirs[b]:
        return [int(ours[a])], [int(ours[b])]
    return _moved_with(int(ours[a]), equal, light), _moved_with(int(ours[b]), equal, light)


def _unpaired_between(places: np.ndarray, a: int, b: int) -> int:
    low, high = sorted(places[[a, b]])
    return int(high - low - ((low <= places) & (places < high)).sum())


def _exchange_gains(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return how far `Σ (A - B)²` falls when two words exchange their rows and columns of `B`."""

    def crossed(x: np.ndarray) -> np.ndarray:
        own = np.diagonal(x, axis1=1, axis2=2)
        return x + x.swapaxes(1, 2) - own[:, :, None] - own[:, None, :]

    products = first @ second.swapaxes(1, 2) + first.swapaxes(1, 2) @ second
    return 2 * (crossed(products) + crossed(first) * crossed(second)).sum(axis=0)


def _moved_with(word: int, equal: dict[int, int], light: np.ndarray) -> Run:
    """Extend a word to the whole of a name, such as New York."""
    ends = [word, word]
    for end, step in enumerate((-1, 1)):
        while equal.get(at := ends[end] + step) == equal[ends[end]] + step and not light[at]:
            ends[end] = at
    return list(range(ends[0], ends[1] + 1))
