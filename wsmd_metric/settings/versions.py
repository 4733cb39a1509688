"""The methods' versions. A change to a method's numbers is a new version, beside the old."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Versions(NamedTuple):
    name: str
    defaults: Mapping[int, Mapping[str, Any]]  # for each version, the method's own options

    @property
    def newest(self) -> int:
        return max(self.defaults)

    def require(self, version: int) -> None:
        if version not in self.defaults:
            raise ValueError(
                f"This is {self.name}-{version}, and this release of wsmd-metric has versions up "
                f"to {self.name}-{self.newest}. Upgrade the package."
            )


_PAPER = Versions("paper", {1: {"sentence_weight": 0.0}})
# By the value of `fusion`.
METHODS: Mapping[str, Versions] = {
    "matched": Versions("default", {1: {"sentence_weight": 0.5}, 2: {"sentence_weight": 0.3}}),
    "sum": _PAPER,
    "structure-only": _PAPER,
}
# Options that came after the first release, with the values that they had in effect before.
BEFORE_THEY_EXISTED: Mapping[str, Any] = {"method_version": 1, "entailment_model": None}
