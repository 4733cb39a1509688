"""Splits work into parts of bounded size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def in_groups(
    items: Iterable[Item], size_of: Callable[[Item], int], budget: int
) -> Iterator[list[Item]]:
    """A group ends with the item that uses up the budget."""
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
