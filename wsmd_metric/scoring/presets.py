"""The presets, and the models that they use."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any, NamedTuple

from ..grounding.options import GroundingOptions
from ..paper.options import PaperOptions
from ..similarity.options import SimilarityOptions
from .settings import OPTIONS_BY_FUSION, ProductOptions, Settings, as_settings

ENGLISH_MODEL = "sentence-transformers/all-MiniLM-L12-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH_CLASSIFIER = "cross-encoder/nli-deberta-v3-xsmall"
GROUNDING_CLASSIFIER = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
MULTILINGUAL_CLASSIFIER = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"


_PAPER = {
    "model": "google-bert/bert-base-uncased",
    "embedding_layer": 0,
    "weights": "idf",
    "whitening": "corpus",
    "words": "first-token",
    "attention": "raw",
    "fusion": "sum",
    "drop_stop_words": True,
}


class Preset(NamedTuple):
    """A method, by the class of its options, and those that the preset sets."""

    options: type[ProductOptions]
    values: Mapping[str, Any]


PRESET_TABLE: Mapping[str, Preset] = {
    "default": Preset(SimilarityOptions, {}),
    "strict": Preset(SimilarityOptions, {"entailment_model": ENGLISH_CLASSIFIER}),
    "grounding": Preset(GroundingOptions, {"entailment_model": GROUNDING_CLASSIFIER}),
    "paper-wmd": Preset(PaperOptions, _PAPER | {"cost": "euclidean"}),
    "paper-wrd": Preset(PaperOptions, _PAPER | {"cost": "cosine"}),
    "paper-synwmd": Preset(
        PaperOptions, _PAPER | {"weights": "swf", "cost": "cosine", "drop_stop_words": False}
    ),
    "paper-smd": Preset(
        PaperOptions,
        _PAPER | {"fusion": "structure-only", "weights": "uniform", "whitening": "none"},
    ),
}


def options_from(preset: Preset, given: Mapping[str, Any]) -> ProductOptions:
    """Lay values over a preset's. Those that its method lacks are left out.

    A given `fusion` switches between the paper's method and the default's.
    """
    values = {**preset.values, **given}
    method = OPTIONS_BY_FUSION[given["fusion"]] if "fusion" in given else preset.options
    if values.get("fusion") == "structure-only":
        values.setdefault("structure_weight", 1)
    own = {declared.name for declared in fields(method)}
    return method(**{name: values[name] for name in values if name in own})


PRESETS: Mapping[str, Settings] = {
    name: as_settings(options_from(preset, {})) for name, preset in PRESET_TABLE.items()
}

GATE_PRESET = "strict"  # of a gate that names none
# From these on, an assertion passes. `docs/benchmarks.md` has their error rates.
LEAST_STRICT_SCORE, LEAST_UNCHECKED_SCORE = 0.4, 0.8
