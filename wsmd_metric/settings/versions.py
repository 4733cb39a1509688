"""The methods' versions. A change to a method's numbers is a new version, beside the old."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Steps(NamedTuple):
    """What one version of the default does. The values given here are those of version 1."""

    by_sentence: bool = False  # else a text is read in one piece
    best_partners: bool = False  # else the word term is the plan's cost, and has no direction
    attention_back: float = 0.0  # the weight of the attention that a word gets, beside what it pays
    fade: int = 2  # how fast structure stops counting as partners become unlike
    reads_as_written: bool = False  # keeps signs and list numbers, and joins fragments
    neighbour_weight: float = 0.0  # the part of a word's fit that its neighbours have to earn
    far_weight: float = 1.0  # what a partner outside of a word's links counts for
    limits_credit: bool = False  # else a word may be any number of words' partner
    numbers_must_agree: bool = False  # else a number is somewhat like any other
    needs_one_topic: bool = False  # else any two sentences may contradict each other


_VERSION_2 = Steps(by_sentence=True, best_partners=True, attention_back=0.5, fade=3)
STEPS = {
    1: Steps(),
    2: _VERSION_2,
    3: _VERSION_2._replace(
        reads_as_written=True,
        neighbour_weight=0.35,
        far_weight=0.7,
        limits_credit=True,
        numbers_must_agree=True,
        needs_one_topic=True,
    ),
}


class Versions(NamedTuple):
    """The versions that a method has."""

    name: str
    defaults: Mapping[int, Mapping[str, Any]]  # for each version, the method's own options

    @property
    def newest(self) -> int:
        return max(self.defaults)

    def require(self, version: int) -> None:
        if version > self.newest:
            raise ValueError(
                f"This is {self.name}-{version}, and this release of wsmd-metric has versions up "
                f"to {self.name}-{self.newest}. Upgrade the package."
            )
        if version not in self.defaults:
            raise ValueError(f"{self.name} begins at method_version={min(self.defaults)}.")


_PAPER = Versions("paper", {1: {"sentence_weight": 0.0}})
# By the value of `fusion`.
METHODS: Mapping[str, Versions] = {
    "matched": Versions(
        "default",
        {1: {"sentence_weight": 0.5}, 2: {"sentence_weight": 0.3}, 3: {"sentence_weight": 0.3}},
    ),
    "sum": _PAPER,
    "structure-only": _PAPER,
    "grounding": Versions("grounding", {3: {"sentence_weight": 0.0}}),
}
# Options that came after the first release, with the values that they had in effect before.
BEFORE_THEY_EXISTED: Mapping[str, Any] = {
    "method_version": 1,
    "entailment_model": None,
    "region": None,
    "keep_reasoning": False,
}
