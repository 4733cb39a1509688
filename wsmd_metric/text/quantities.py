"""What classifiers overlook in numbers: another unit, or another sign."""

from collections import defaultdict
from collections.abc import Iterator

import regex

from .stop_words import STOP_WORDS
from .units import unit_names
from .words import UNSPACED

_QUANTITY = regex.compile(r"(\d+(?:[.,]\d+)?)[ -]?(\p{L}+)")
_IS_UNSPACED = regex.compile(f"[{UNSPACED}]")
_LONGEST_UNSPACED_NAME = 8
# A sign that stands apart from its number counts only where no operand comes before it.
_SIGNED_NUMBER = regex.compile(
    r"(?:(?<![\p{Latin}\d)\]%-])([-+])|(?<=^|: )([-+]) )?(?<![\d.,])(\d+(?:[.,]\d+)?)"
)


def quantities_clash(first: str, second: str, lang: str) -> bool:
    """Tell whether two sentences have one number in different units, or with opposite signs."""
    if not any(map(str.isdigit, first)):
        return False
    ours, theirs = _units(first, lang), _units(second, lang)
    units_clash = any(ours[key].isdisjoint(theirs[key]) for key in ours.keys() & theirs.keys())
    return units_clash or _signs_clash(_signs(first), _signs(second))


def count_the_same_thing(first: str, second: str) -> bool:
    """Tell whether both sentences have a number before one word, as in "30 days" and "14 days"."""
    counted = [{word.lower() for _, word in _QUANTITY.findall(text)} for text in (first, second)]
    return bool(counted[0] & counted[1] - STOP_WORDS)


def _units(text: str, lang: str) -> dict[tuple[str, str], set[str]]:
    """Return the units in which each number measures each kind of thing."""
    found = defaultdict(set)
    for number, word in _QUANTITY.findall(text):
        names = unit_names(lang)
        if name := next((name for name in _possible_names(word) if name in names), None):
            kind, unit = names[name]
            found[number, kind].add(unit)
    return found


def _possible_names(word: str) -> Iterator[str]:
    if _IS_UNSPACED.match(word):  # the next word follows without a space
        yield from (word[:length] for length in range(_LONGEST_UNSPACED_NAME, 0, -1))
    elif len(word) > 1 or word.islower() or word == "L":  # 5G and 5M are no grams or metres
        yield word.lower()


def _signs(text: str) -> dict[str, set[str]]:
    """Return the signs that each number has. A dash that stands apart may be a bullet."""
    found = defaultdict(set)
    for attached, apart, number in _SIGNED_NUMBER.findall(text):
        found[number].add(attached or {"-": "- ", "+": "+"}.get(apart, ""))
    return found


def _signs_clash(first: dict[str, set[str]], second: dict[str, set[str]]) -> bool:
    opposites = ({"-", "+"}, {"-", ""}, {"- ", "+"})
    return any(
        all({ours, theirs} in opposites for ours in first[number] for theirs in second[number])
        for number in first.keys() & second.keys()
    )
