"""All that defines a scorer, without the loaded model."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from ..encoding.statistics import Statistics
from ..method.calibration import Calibration
from ..models.encoder import Encoder
from ..options.declaring import Head
from ..text.parsers import GivenParses
from .choosing import choose_options, merge_options
from .settings import ProductOptions, Settings, as_settings

_OBJECTS = ("tokenizer", "parses")  # options that `Settings` does not hold
# Options that enter after the corpus statistics, which therefore survive a change to them.
_AFTER_STATISTICS = {
    "structure_weight",
    "layers",
    "heads",
    "attention",
    "sentence_weight",
    "cost",
    "whitening_offset",
    "entailment_model",
}


def present_fingerprint(encoder: Encoder) -> set[str]:
    return {encoder.fingerprint}


class SavedModel(NamedTuple):
    """The encoder that a scorer was saved, fitted or calibrated with."""

    fingerprint: str
    label: str  # in the signature, wherever the model is kept now
    fingerprints_of: Callable[[Encoder], set[str]] = present_fingerprint  # how that was made


@dataclass(frozen=True)
class Recipe:
    preset: str
    given: Mapping[str, Any]  # the caller's options, with any loaded model, tokenizer and parses
    statistics: Statistics | None = None
    calibration: Calibration | None = None
    saved_model: SavedModel | None = None
    probed_heads: tuple[Head, ...] | None = None  # kept, also while the model trains
    entailment: Mapping[str, Any] | None = None  # the saved classifier's fingerprint and commit

    @property
    def loaded_model(self) -> Any:
        model = self.given.get("model")
        return None if isinstance(model, str | os.PathLike) else model

    @cached_property
    def options(self) -> ProductOptions:
        plain = {name: self.given[name] for name in self.given if name not in _OBJECTS}
        if self.loaded_model is not None:
            plain["model"] = str(getattr(self.loaded_model, "name_or_path", ""))
        return choose_options(self.preset, plain)

    @cached_property
    def settings(self) -> Settings:
        return as_settings(self.options)

    @cached_property
    def parses(self) -> GivenParses | None:
        given = self.given.get("parses")
        return None if given is None else GivenParses(given)

    def with_options(self, options: Mapping[str, Any]) -> "Recipe":
        """Lay more options over these. What was fitted is kept, or the change is refused."""
        changed = replace(self, given=merge_options(self.given, options))
        before, after = self.settings.signed(), changed.settings.signed()
        named = [name for name in ("layers", "heads") if options.get(name) is not None]
        if named and not changed.settings.structure_weight:
            raise ValueError(
                f"{named[0]} has no effect with structure_weight=0, since no attention is read."
            )
        differing = {name for name in before if before[name] != after[name]}
        if options.get("model") is not None or "model" in differing:
            changed = replace(changed, probed_heads=None)
        if "entailment_model" in differing:
            changed = replace(changed, entailment=None)
        differing -= {"model", "dtype"}  # the model is checked by its fingerprint
        if differing == {"structure_weight"} and not after["structure_weight"]:
            return replace(changed, calibration=None)  # the baseline, which has no classifier
        if self.calibration and differing:
            raise ValueError(f"This scorer is calibrated, so {min(differing)} cannot change.")
        if self.statistics and (outdating := differing - _AFTER_STATISTICS):
            raise ValueError(
                f"This scorer is fitted, so {min(outdating)} cannot change. Fit a new one."
            )
        return changed
