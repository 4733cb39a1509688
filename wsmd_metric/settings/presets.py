"""Presets, and the defaults that follow from the language and the model."""

import difflib
import json
from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, NamedTuple

from .locales import number_marks
from .options import Head, Settings
from .values import checked, count, region_in
from .versions import METHODS

ENGLISH_MODEL = "sentence-transformers/all-MiniLM-L12-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH_CLASSIFIER = "cross-encoder/nli-deberta-v3-xsmall"
GROUNDING_CLASSIFIER = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
MULTILINGUAL_CLASSIFIER = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"

_PAPER = Settings(
    model="google-bert/bert-base-uncased",
    embedding_layer=0,
    weights="idf",
    whitening="corpus",
    words="first-token",
    attention="raw",
    fusion="sum",
    method_version=1,
    sentence_weight=0,
    drop_stop_words=True,
)
PRESETS: Mapping[str, Settings] = {
    "default": Settings(),
    "strict": Settings(entailment_model=ENGLISH_CLASSIFIER),
    "grounding": Settings(
        fusion="grounding",
        entailment_model=GROUNDING_CLASSIFIER,
        structure_weight=0,
        sentence_weight=0,
    ),
    "default-2": Settings(method_version=2),
    "strict-2": Settings(method_version=2, entailment_model=ENGLISH_CLASSIFIER),
    "default-1": Settings(method_version=1, **METHODS["matched"].defaults[1]),
    "paper-wmd": replace(_PAPER, cost="euclidean"),
    "paper-wrd": replace(_PAPER, cost="cosine"),
    "paper-synwmd": replace(_PAPER, weights="swf", cost="cosine", drop_stop_words=False),
    "paper-smd": replace(
        _PAPER,
        fusion="structure-only",
        structure_weight=1,
        weights="uniform",
        whitening="none",
    ),
}
UNUSED_BY_GROUNDING = (
    "structure_weight", "layers", "heads", "attention", "sentence_weight", "cost", "fusion",
)  # fmt: skip


class ModelShape(NamedTuple):
    """An encoder's sizes.

    Attributes:
        family: The `model_type` in its config, such as `bert`.
        layers: The number of attention layers.
        heads: The number of heads in each.
        width: The length of its vectors.
        vocabulary: The number of its tokens.
    """

    family: str
    layers: int
    heads: int
    width: int
    vocabulary: int


# By shape rather than name, so that a copy or a fine-tuned checkpoint keeps its model's heads.
_CHOSEN_HEADS: Mapping[ModelShape, tuple[Head, ...]] = {
    ModelShape("bert", 12, 12, 384, 30522): (
        (3, 6), (4, 0), (4, 8), (5, 0), (5, 4), (5, 5), (6, 2), (6, 8),
    ),
    ModelShape("bert", 12, 12, 384, 250037): (
        (2, 4), (4, 9), (4, 10), (5, 1), (6, 0), (6, 2), (7, 4), (8, 4),
    ),
}  # fmt: skip


def checks_sources(preset: str | Path) -> bool:
    """Tell, before any model loads, whether a preset or a saved scorer is `grounding`."""
    if str(preset) in PRESETS:
        return PRESETS[str(preset)].checks_sources
    try:
        return json.loads(Path(preset, "wsmd.json").read_bytes())["preset"] == "grounding"
    except (OSError, ValueError, KeyError, TypeError):  # opening the scorer names the fault
        return False


def choose_settings(preset: str, options: Mapping[str, Any]) -> Settings:
    """Lay `options` over a preset. An option that would have no effect is refused."""
    if preset not in PRESETS:
        raise ValueError(
            f"{preset!r} is neither a preset ({', '.join(PRESETS)}) nor a saved scorer's folder."
        )
    _refuse_unknown(options)
    given = {name: value for name, value in options.items() if value is not None}
    _refuse_under_grounding(PRESETS[preset], given)
    implied = _implied_by_method(preset, given)
    if given.get("fusion") == "structure-only":
        implied["structure_weight"] = 1
    settings = replace(PRESETS[preset], **{**implied, **given})
    if settings.fusion == "structure-only":
        _refuse_word_options(settings, given)
    if bool(settings.entailment_model) != bool(PRESETS[preset].entailment_model):
        raise ValueError('entailment_model goes with the preset "strict" or "grounding".')
    settings = _with_region(settings, given.get("lang"))
    if settings.entailment_model and settings.lang != "en" and "entailment_model" not in given:
        settings = replace(settings, entailment_model=MULTILINGUAL_CLASSIFIER)
    if settings.model is None:
        model = ENGLISH_MODEL if settings.lang == "en" else MULTILINGUAL_MODEL
        return replace(settings, model=model)
    picks_parser = settings.needs_syntax and not settings.parser
    if settings.lang != "en" and not (settings.needs_language or picks_parser):
        raise ValueError(
            f"lang={settings.lang!r} has no effect with model={settings.model!r} and "
            f'weights={settings.weights!r}. Leave it out, or use weights="frequency".'
        )
    return settings


def _implied_by_method(preset: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """Return the method's version, and the options that are its own."""
    base = PRESETS[preset]
    method = METHODS.get(given.get("fusion", base.fusion), METHODS[base.fusion])
    # A parse is of a whole text, which only version 1 reads in one piece.
    with_syntax = given.get("weights", base.weights) == "swf" or given.get("cost") == "swd"
    version = 1 if with_syntax else min(base.method_version, method.newest)
    version = checked("method_version", given.get("method_version", version), count)
    method.require(version)
    if version > 1 and with_syntax:
        raise ValueError('weights="swf" and cost="swd" need method_version=1.')
    implied = {"method_version": version}
    # A paper preset with the default's fusion has always kept its own sentence weight.
    return implied | dict(method.defaults[version]) if base.sentence_weight else implied


def _with_region(settings: Settings, lang_as_given: Any) -> Settings:
    """Keep a region only where it writes numbers its own way, and so can change a score."""
    region = settings.region
    if region is None and settings.steps.reads_as_written:
        region = region_in(lang_as_given)
    if region and number_marks(settings.lang, region) == number_marks(settings.lang):
        region = None
    return replace(settings, region=region)


def merge_options(earlier: Mapping[str, Any], later: Mapping[str, Any]) -> dict[str, Any]:
    """Lay options over others; one that is replaced takes its dependants with it."""
    later = {name: value for name, value in later.items() if value is not None}
    outdated = set()
    if later.keys() & {"layers", "heads"}:
        outdated |= {"layers", "heads"}
    if later.get("fusion", earlier.get("fusion")) != earlier.get("fusion"):
        outdated |= {"method_version"}
    if "lang" in later:
        outdated |= {"region"}
    if "model" in later:
        outdated |= {"revision", "subfolder", "tokenizer"}
    return {**{name: value for name, value in earlier.items() if name not in outdated}, **later}


def _refuse_unknown(options: Mapping[str, Any]) -> None:
    known = [option.name for option in fields(Settings)]
    for name in options:
        if name not in known:
            near = difflib.get_close_matches(name, known, n=1)
            hint = f" Did you mean {near[0]!r}?" if near else ""
            raise ValueError(f"Unknown option {name!r}.{hint} The options are: {', '.join(known)}.")


def _refuse_under_grounding(base: Settings, given: Mapping[str, Any]) -> None:
    if not base.checks_sources:
        if given.get("fusion") == "grounding":
            raise ValueError('fusion="grounding" goes with the preset "grounding".')
        return
    for name in UNUSED_BY_GROUNDING:
        if name in given and given[name] != getattr(base, name):
            raise ValueError(f"{name} has no meaning under the grounding preset.")
    if given.get("weights") == "swf":
        raise ValueError('weights="swf" has no meaning under the grounding preset.')


def _refuse_word_options(settings: Settings, given: Mapping[str, Any]) -> None:
    unused = {"cost"} if settings.weights == "norm" else {"cost", "embedding_layer", "whitening"}
    refused = sorted(unused & given.keys())
    if settings.structure_weight != 1:
        refused.append("structure_weight")
    if refused:
        raise ValueError(f'{refused[0]} has no effect with fusion="structure-only".')


def choose_heads(
    settings: Settings, shape: ModelShape, trained: tuple[Head, ...] | None = None
) -> tuple[Head, ...] | None:
    """Return the heads, checked against the model, or `None` if a probe has to choose them."""
    if (settings.embedding_layer or 0) > shape.layers:
        raise ValueError(
            f"embedding_layer {settings.embedding_layer} is out of range: "
            f"this model has embedding layers 0 to {shape.layers}."
        )
    if settings.checks_sources:
        return ()
    if given := settings.heads or trained:
        heads = given
    elif not settings.layers and settings.fusion == "matched" and shape in _CHOSEN_HEADS:
        heads = _CHOSEN_HEADS[shape]
    elif not settings.layers and settings.method_version > 1:
        return None
    else:
        layers = settings.layers or _layers_by_depth(settings, shape.layers)
        heads = tuple((layer, head) for layer in layers for head in range(shape.heads))
    for layer, head in heads:
        if layer >= shape.layers or head >= shape.heads:
            missing = f"layer {layer}" if layer >= shape.layers else f"head {head} of layer {layer}"
            raise ValueError(
                f"Attention {missing} is out of range: this model has layers 0 to "
                f"{shape.layers - 1}, each with heads 0 to {shape.heads - 1}."
            )
    return heads


def _layers_by_depth(settings: Settings, depth: int) -> tuple[int, ...]:
    if settings.fusion == "matched":
        return tuple(range(depth // 3, max(depth // 3 + 1, 2 * depth // 3)))
    return (7 * depth // 12,)  # the paper's layer 7 of 12
