"""Splits work into parts of bounded size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def in_groups(
    items: Iterable[Item], size_of: Callable[[Item], int], budget: int
) -> Iterator[list[Item]]:
    """Yield the items in order, in groups that end with the one that uses up the budget."""
    group: list[Item] = []
    size = 0
    for item in items:
        group.append(item)
        size += size_of(item)
        if size >= budget:
            yield group
            group, size = [], 0
    if group:
        yield group


def in_padded_batches(
    items: Iterable[Item], size_of: Callable[[Item], int], budget: int, at_least: int = 1
) -> Iterator[list[Item]]:
    """Yield batches, largest items first. Each takes as much room as the first of its batch."""
    ordered, start = sorted(items, key=size_of, reverse=True), 0
    while start < len(ordered):
        count = max(at_least, budget // size_of(ordered[start]))
        yield ordered[start : start + count]
        start += count
