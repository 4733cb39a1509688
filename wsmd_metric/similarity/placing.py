"""Whether linked sentences stand under the same heading, and at the same number of a list."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from torch import Tensor

from .alignment import Link
from .record import Text

_SAME_TOPIC = 0.6  # the overlap from which two linked headings are each other's
_MOST_COPIES = 50  # of a sentence, whose headings are compared


class _Outline(NamedTuple):
    """One text of a pair. A sentence goes by its key, so that its copies count as one."""

    headings: dict[str, list[frozenset[str]]]  # those of each copy of a sentence
    numbers: dict[str, set[str]]
    counterparts: dict[str, set[str]]  # for each heading, those of the other text that it matches

    @classmethod
    def of(cls, text: Text) -> "_Outline":
        outline = cls(defaultdict(list), defaultdict(set), {})
        for sentence, place in zip(text.sentences, text.places, strict=True):
            above = frozenset(text.sentences[position].key for position in place.headings)
            outline.headings[sentence.key].append(above)
            outline.numbers[sentence.key] |= {place.number} - {""}
            outline.counterparts.update({heading: set() for heading in above})
        return outline

    def lacks_a_counterpart(self, own: frozenset[str], other: frozenset[str]) -> bool:
        """Tell whether one of the `own` headings has its match elsewhere than among the `other`."""
        matches = (self.counterparts[heading] for heading in own)
        return any(found and found.isdisjoint(other) for found in matches)


def agreement_of_places(
    pairs: Sequence[tuple[Text, Text]], links: Sequence[Link], overlaps: Tensor
) -> np.ndarray:
    """Return, as (links, 2), how far each link's sentences agree in their headings and numbers.

    They disagree only where both texts have an outline, so a list costs nothing against prose.
    """
    agreement = np.ones((len(links), 2))
    outlines = {
        row: (_Outline.of(first), _Outline.of(second))
        for row, (first, second) in enumerate(pairs)
        if first.has_outline and second.has_outline
    }
    placed = [
        (at, outlines[link.pair], link.sentences[0].key, link.sentences[1].key)
        for at, link in enumerate(links)
        if link.pair in outlines
    ]
    are_on_one_topic = (overlaps.amin(dim=1) >= _SAME_TOPIC).tolist() if placed else []
    for at, (first, second), ours, theirs in placed:
        if are_on_one_topic[at] and ours in first.counterparts and theirs in second.counterparts:
            first.counterparts[ours].add(theirs)
            second.counterparts[theirs].add(ours)
    for at, (first, second), ours, theirs in placed:
        agreement[at, 0] = _under_one_heading(first, second, ours, theirs)
        numbers = first.numbers[ours], second.numbers[theirs]
        if all(numbers):
            agreement[at, 1] = len(numbers[0] & numbers[1]) / min(map(len, numbers))
    return agreement


def _under_one_heading(first: _Outline, second: _Outline, ours: str, theirs: str) -> float:
    """Return the share of a sentence's copies that have a partner under a heading that fits."""
    are_crossed = np.array(
        [
            [
                first.lacks_a_counterpart(own, other) and second.lacks_a_counterpart(other, own)
                for other in second.headings[theirs][:_MOST_COPIES]
            ]
            for own in first.headings[ours][:_MOST_COPIES]
        ]
    )
    return 1 - min(are_crossed.all(axis=axis).mean() for axis in (0, 1))
