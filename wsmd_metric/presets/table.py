"""The presets, and the models that they use."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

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

# What each preset sets. Its other options are as its product declares them.
PRESET_VALUES: Mapping[str, Mapping[str, Any]] = {
    "default": {"fusion": "matched"},
    "strict": {"fusion": "matched", "entailment_model": ENGLISH_CLASSIFIER},
    "grounding": {"fusion": "grounding", "entailment_model": GROUNDING_CLASSIFIER},
    "paper-wmd": _PAPER | {"cost": "euclidean"},
    "paper-wrd": _PAPER | {"cost": "cosine"},
    "paper-synwmd": _PAPER | {"weights": "swf", "cost": "cosine", "drop_stop_words": False},
    "paper-smd": _PAPER | {"fusion": "structure-only", "weights": "uniform", "whitening": "none"},
}


def options_from(values: Mapping[str, Any]) -> ProductOptions:
    """Return the options of the product that `fusion` names. Values that it lacks are left out."""
    product = OPTIONS_BY_FUSION[values["fusion"]]
    implied: dict[str, Any] = (
        {"structure_weight": 1} if values["fusion"] == "structure-only" else {}
    )
    own = {declared.name for declared in fields(product)}
    return product(**implied | {name: values[name] for name in values if name in own})


PRESETS: Mapping[str, Settings] = {
    name: as_settings(options_from(values)) for name, values in PRESET_VALUES.items()
}

GATE_PRESET = "strict"  # of a gate that names none
# From these on, an assertion passes. `docs/scores.md` has their error rates.
LEAST_STRICT_SCORE, LEAST_UNCHECKED_SCORE = 0.4, 0.8
