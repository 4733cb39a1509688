"""All that defines a scorer, without the loaded model."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

from ..sentence.parsers import GivenParses
from ..sentence.statistics import Statistics
from ..settings import Settings, choose_settings, merge_options
from .calibration import Calibration

# Options that enter after the corpus statistics, which therefore survive a change to them.
_AFTER_STATISTICS = {
    "structure_weight",
    "layers",
    "heads",
    "attention",
    "sentence_weight",
    "cost",
    "whitening_offset",
}


@dataclass(frozen=True)
class Recipe:
    preset: str
    options: Mapping[str, Any]  # as given, with any loaded model, tokenizer and parses
    statistics: Statistics | None = None
    calibration: Calibration | None = None
    fingerprint: str | None = None  # of the model that it was saved or fitted with
    model_label: str | None = None  # that model in the signature, wherever it is kept now

    @property
    def loaded_model(self) -> Any:
        model = self.options.get("model")
        return None if isinstance(model, str | os.PathLike) else model

    @cached_property
    def settings(self) -> Settings:
        plain = {k: v for k, v in self.options.items() if k not in ("tokenizer", "parses")}
        if self.loaded_model is not None:
            plain["model"] = str(getattr(self.loaded_model, "name_or_path", ""))
        return choose_settings(self.preset, plain)

    @cached_property
    def parses(self) -> GivenParses | None:
        given = self.options.get("parses")
        return None if given is None else GivenParses(given)

    def with_options(self, options: Mapping[str, Any]) -> "Recipe":
        """The same recipe under more options. What was fitted is kept, or the change is refused."""
        changed = replace(self, options=merge_options(self.options, options))
        differing = {
            option.name
            for option in fields(Settings)
            if option.metadata["signed"]
            and getattr(self.settings, option.name) != getattr(changed.settings, option.name)
        } - {"model", "dtype"}  # the model is checked by its fingerprint
        if differing == {"structure_weight"} and not changed.settings.structure_weight:
            return replace(changed, calibration=None)  # the baseline, which has no classifier
        if self.calibration and differing:
            raise ValueError(f"This scorer is calibrated, so {min(differing)} cannot change.")
        if self.statistics and (outdating := differing - _AFTER_STATISTICS):
            raise ValueError(
                f"This scorer is fitted, so {min(outdating)} cannot change. Fit a new one."
            )
        return changed
