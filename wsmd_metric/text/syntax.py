"""Dependency trees. A parse gives each word's head, counted from 1, with 0 for a root."""

from collections.abc import Iterator, Sequence

import numpy as np

_REACH = 3


def _children(parse: Sequence[int]) -> list[list[int]]:
    children: list[list[int]] = [[] for _ in parse]
    for word, head in enumerate(parse):
        if head:
            children[head - 1].append(word)
    return children


def _rings(neighbours: list[list[int]], centre: int) -> Iterator[set[int]]:
    """The words 1, 2 and 3 steps from `centre`."""
    seen, ring = {centre}, {centre}
    for _ in range(_REACH):
        ring = {neighbour for word in ring for neighbour in neighbours[word]} - seen
        seen |= ring
        yield ring


def tree_distances(parse: Sequence[int]) -> Iterator[tuple[int, int, int]]:
    """Yield each ordered pair of words at most 3 steps apart, with the number of steps."""
    neighbours = _children(parse)
    for word, head in enumerate(parse):
        if head:
            neighbours[word].append(head - 1)
    for word in range(len(parse)):
        for steps, ring in enumerate(_rings(neighbours, word), start=1):
            for other in ring:
                yield word, other, steps


def subtree_members(parse: Sequence[int]) -> np.ndarray:
    """Mark which words (rows) lie in each distinct subtree (columns) of two or more words."""
    children = _children(parse)
    subtrees = set()
    for word in range(len(parse)):
        members = {word}
        for ring in _rings(children, word):
            members |= ring
            if len(members) > 1:
                subtrees.add(tuple(sorted(members)))
    holds = np.zeros((len(parse), len(subtrees)), np.float32)
    for column, subtree in enumerate(sorted(subtrees)):
        holds[list(subtree), column] = 1
    return holds


def is_forest(parse: Sequence[int]) -> bool:
    if any(not 0 <= head <= len(parse) for head in parse):
        return False
    ancestors = np.array([0, *parse])
    for _ in range(len(parse).bit_length()):
        ancestors = ancestors[ancestors]
    return not ancestors.any()
