"""All that defines a scorer, without the loaded model."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

from ..encoder import open_classifier, open_encoder
from ..methods import Method, make_method
from ..reading import Statistics
from ..settings import Head, Settings, choose_settings, merge_options, sign
from ..text.parsers import GivenParses
from .calibration import Calibration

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


@dataclass(frozen=True)
class Recipe:
    preset: str
    options: Mapping[str, Any]  # as given, with any loaded model, tokenizer and parses
    statistics: Statistics | None = None
    calibration: Calibration | None = None
    fingerprint: str | None = None  # of the model that it was saved or fitted with
    model_label: str | None = None  # that model in the signature, wherever it is kept now
    probed_heads: tuple[Head, ...] | None = None  # kept, also while the model trains
    entailment: Mapping[str, Any] | None = None  # the saved classifier's fingerprint and commit
    is_first_release: bool = False  # whose fingerprints were made another way

    @property
    def loaded_model(self) -> Any:
        model = self.options.get("model")
        return None if isinstance(model, str | os.PathLike) else model

    @cached_property
    def settings(self) -> Settings:
        plain = {name: self.options[name] for name in self.options if name not in _OBJECTS}
        if self.loaded_model is not None:
            plain["model"] = str(getattr(self.loaded_model, "name_or_path", ""))
        return choose_settings(self.preset, plain)

    @cached_property
    def parses(self) -> GivenParses | None:
        given = self.options.get("parses")
        return None if given is None else GivenParses(given)

    def open(self) -> Method:
        """Load the model, if no other scorer has."""
        encoder = open_encoder(self.settings, self.loaded_model, self.options.get("tokenizer"))
        known = self.fingerprint in (None, encoder.fingerprint)
        if not (
            known or (self.is_first_release and self.fingerprint in encoder.earlier_fingerprints)
        ):
            raise ValueError(
                f"This scorer was tuned, fitted or saved with the model {self.model_label}, and "
                f"{encoder.label} has other weights. Use that model, or make the scorer anew."
            )
        classifier = None
        if self.settings.entailment_model:
            saved = self.entailment or {}
            classifier = open_classifier(self.settings, encoder.device, saved.get("commit"))
            if saved.get("fingerprint") not in (None, classifier.fingerprint):
                raise ValueError(
                    f"This scorer was saved with another entailment model than {classifier.label}."
                )
        return make_method(self.settings, encoder, self.parses, self.probed_heads, classifier)

    def bound_to(self, method: Method, **fitted: Any) -> "Recipe":
        """Add what was fitted, which holds for this method's weights alone."""
        label = self.model_label or method.encoder.label
        fingerprint = method.encoder.fingerprint
        return replace(
            self, fingerprint=fingerprint, model_label=label, is_first_release=False, **fitted
        )

    def signature(self, method: Method, statistics: Statistics | None = None) -> str:
        statistics = statistics or self.statistics or Statistics()
        resolved = {
            "model": self.model_label or method.encoder.label,
            **method.reader.resolved_options(),
            "entailment_model": method.classifier.label if method.classifier else None,
            "statistics": (statistics.digest or "per-call") if self.settings.needs_corpus else None,
            "calibration": self.calibration.digest if self.calibration else None,
        }
        return sign(self.settings, method.scoring_heads, method.encoder.shape.heads, resolved)

    def with_options(self, options: Mapping[str, Any]) -> "Recipe":
        """Lay more options over these. What was fitted is kept, or the change is refused."""
        changed = replace(self, options=merge_options(self.options, options))
        if options.get("model") is not None or changed.settings.model != self.settings.model:
            changed = replace(changed, probed_heads=None)
        if changed.settings.entailment_model != self.settings.entailment_model:
            changed = replace(changed, entailment=None)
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
