"""What differs between two texts, in plain words."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
import regex

from ..methods.interface import Block, Check
from .pairing import Pairing, Run, is_light
from .parts import Finding, Side
from .roles import exchanged_words

_SAYS_SOMETHING = regex.compile(r"[\p{L}\p{N}\p{S}%#&@]")
_LEAST_STRUCTURE = 0.04  # of a pair of sentences' mass; any rewording shifts attention a little
_LIKELY = 0.5


def find(
    sides: Sequence[Side], pairing: Pairing, blocks: Sequence[Block], checks: Sequence[Check]
) -> list[Finding]:
    """Largest first."""
    found = [
        *_of_words(sides, pairing),
        *_of_structure(sides, pairing, blocks),
        *_contradictions(checks),
    ]
    return sorted(found, key=lambda one: -one.share)


def _of_words(sides: Sequence[Side], pairing: Pairing) -> Iterator[Finding]:
    for both in pairing.changes:
        runs = [_trimmed(side, run) for side, run in zip(sides, both, strict=True)]
        shares = [side.word_shares[run].sum() for side, run in zip(sides, runs, strict=True) if run]
        first, second = map(_quoted, sides, runs)
        # Another spacing, as in "5km", or another hyphen, is no change of words.
        if re.sub(r"[\s-]", "", first).casefold() != re.sub(r"[\s-]", "", second).casefold():
            kind = "replaced" if all(runs) else "added" if runs[0] else "missing"
            texts = tuple(filter(None, (first, second)))
            yield Finding(kind, texts, runs[0], runs[1], float(np.mean(shares)))


def _of_structure(
    sides: Sequence[Side], pairing: Pairing, blocks: Sequence[Block]
) -> Iterator[Finding]:
    first, equal, light = sides[0], pairing.equal, is_light(sides[0].masses)
    for block in blocks:
        share = float(block.structure_part.mean())
        if share < _LEAST_STRUCTURE * block.plans[0].sum():
            continue
        heavy = [pair for pair in block.pairs_within(equal) if not light[pair[0]]]
        if runs := exchanged_words(block, equal, light):
            kind = "roles changed"
        elif runs := _crossed(heavy, first.structure_shares):
            kind = "reordered"
        else:
            continue
        places = [at for run in runs for at in run]
        texts = tuple(_quoted(first, run) for run in runs)
        yield Finding(kind, texts, places, sorted(equal[at] for at in places), share)


def _crossed(pairs: list[tuple[int, int]], shares: np.ndarray) -> tuple[Run, Run] | None:
    """Of the words that have the opposite order in the second text, the two that cost most."""
    crossed = ((a, b) for (a, there), (b, other) in combinations(pairs, 2) if there > other)
    found = max(crossed, key=lambda both: shares[both[0]] + shares[both[1]], default=None)
    return ([found[0]], [found[1]]) if found else None


def _contradictions(checks: Sequence[Check]) -> Iterator[Finding]:
    """The two directions between two sentences are one finding."""
    shares: dict[tuple[str, ...], float] = {}
    for check in (one for one in checks if one.contradiction > _LIKELY):
        texts = (check.hypothesis, check.premise)[:: 1 - 2 * check.side]
        shares[texts] = shares.get(texts, 0) + check.share
    return (Finding("contradicts", texts, [], [], share) for texts, share in shares.items())


def _trimmed(side: Side, run: Run) -> Run:
    kept = [at for at in run if _SAYS_SOMETHING.search(side.words[at])]
    return list(range(kept[0], kept[-1] + 1)) if kept else []


def _quoted(side: Side, run: Run) -> str:
    """With the text's own spaces."""
    words = [side.words[at] for at in run]
    found = re.search(r"\s*".join(map(re.escape, words)), side.text)
    return " ".join(found[0].split() if found else words)
