"""Lays a caller's options over a preset, and fills in what follows from the language."""

import difflib
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from ..grounding.options import GroundingOptions
from ..inputs.rows import Against
from ..language.locales import number_marks
from ..options.values import region_in
from ..paper.options import PaperOptions
from ..similarity.options import SimilarityOptions
from .presets import (
    ENGLISH_MODEL,
    MULTILINGUAL_CLASSIFIER,
    MULTILINGUAL_MODEL,
    PRESET_TABLE,
    PRESETS,
    options_from,
)
from .settings import OPTIONS_BY_FUSION, ProductOptions, Settings

_OF_BERTSCORE = {
    "model_type": "use model",
    "num_layers": "use embedding_layer",
    "idf": 'rare words weigh more here already, and weights="idf" counts them in your texts',
    "rescale_with_baseline": "leave it out, since these similarities use all of 0 to 1 already",
    "baseline_path": "leave it out, since these similarities need no rescaling",
    "nthreads": "use threads",
    "verbose": "use progress",
}


def choose_options(preset: str, options: Mapping[str, Any]) -> ProductOptions:
    """Return the options of the preset's product. One that would have no effect is refused."""
    if preset not in PRESET_TABLE:
        raise ValueError(
            f"{preset!r} is neither a preset ({', '.join(PRESETS)}) nor a saved scorer's folder."
        )
    _refuse_unknown(options)
    given = {name: value for name, value in options.items() if value is not None}
    _refuse_another_product(preset, replace(PRESETS[preset], **given))
    chosen = options_from(PRESET_TABLE[preset], given)
    _refuse_unused(chosen, given, PRESETS[preset])
    chosen.refuse_mismatches()
    return _for_the_language(chosen, given)


def against_of(preset: str | Path) -> Against:
    """Tell, before any model loads, what a preset or a saved scorer holds a prediction against."""
    return OPTIONS_BY_FUSION[_fusion_of(preset)].against


def takes_questions(preset: str | Path, options: Mapping[str, Any]) -> bool:
    """Tell likewise whether it reads a question, which the paper's method does not."""
    return OPTIONS_BY_FUSION.get(options.get("fusion") or _fusion_of(preset)) is not PaperOptions


def _fusion_of(preset: str | Path) -> str:
    if str(preset) in PRESETS:
        return PRESETS[str(preset)].fusion
    with suppress(OSError, ValueError, KeyError, TypeError):  # opening it names the fault
        saved = json.loads(Path(preset, "wsmd.json").read_bytes())["settings"]["fusion"]
        return saved if saved in OPTIONS_BY_FUSION else SimilarityOptions.fusion
    return SimilarityOptions.fusion


def merge_options(earlier: Mapping[str, Any], later: Mapping[str, Any]) -> dict[str, Any]:
    """Lay options over others; one that is replaced takes its dependants with it."""
    later = {name: value for name, value in later.items() if value is not None}
    outdated = set()
    if later.keys() & {"layers", "heads"}:
        outdated |= {"layers", "heads"}
    if "lang" in later:
        outdated |= {"region"}
    if "entailment_model" in later:
        outdated |= {"entailment_revision"}
    if "model" in later:
        outdated |= {"revision", "subfolder", "tokenizer"}
    return {**{name: value for name, value in earlier.items() if name not in outdated}, **later}


def _refuse_unknown(options: Mapping[str, Any]) -> None:
    known = [option.name for option in fields(Settings)]
    if theirs := [name for name in options if name in _OF_BERTSCORE]:
        told = (f"{name} is BERTScore's option: {_OF_BERTSCORE[name]}." for name in theirs)
        raise ValueError(" ".join(told))
    for name in options:
        if name not in known:
            near = difflib.get_close_matches(name, known, n=1)
            hint = f" Did you mean {near[0]!r}?" if near else ""
            raise ValueError(f"Unknown option {name!r}.{hint} The options are: {', '.join(known)}.")


def _refuse_another_product(preset: str, asked: Settings) -> None:
    """`fusion` may switch between the paper's method and the default's, and no further."""
    base = PRESETS[preset]
    if asked.fusion == "grounding" != preset:
        raise ValueError('fusion="grounding" goes with the preset "grounding".')
    if base.entailment_model and asked.fusion != base.fusion:
        raise ValueError(f"The {preset} preset takes no other fusion.")
    if (asked.entailment_model or asked.entailment_revision) and not base.entailment_model:
        raise ValueError('entailment_model goes with the preset "strict" or "grounding".')


def _refuse_unused(chosen: ProductOptions, given: Mapping[str, Any], base: Settings) -> None:
    """An option of another product must change no score, be off, or be as the preset has it."""
    foreign = Settings().signed().keys() - vars(chosen).keys() - {"fusion"}
    unused = {name for name in foreign if given.get(name) and given[name] != getattr(base, name)}
    if isinstance(chosen, PaperOptions):
        unused |= chosen.unused_word_options() & given.keys()
    if unused and isinstance(chosen, GroundingOptions):
        raise ValueError(f"{min(unused)} has no meaning under the grounding preset.")
    if unused:
        raise ValueError(f'{min(unused)} has no effect with fusion="{chosen.fusion}".')


def _for_the_language(chosen: ProductOptions, given: Mapping[str, Any]) -> ProductOptions:
    """Pick the models and the region that go with `lang`."""
    lang = chosen.lang
    if isinstance(chosen, PaperOptions):
        _refuse_unused_language(chosen)
    else:
        chosen = replace(chosen, region=_region(chosen, given.get("lang")))
        if chosen.entailment_model and lang != "en" and "entailment_model" not in given:
            chosen = replace(chosen, entailment_model=MULTILINGUAL_CLASSIFIER)
    if chosen.model is None:
        return replace(chosen, model=ENGLISH_MODEL if lang == "en" else MULTILINGUAL_MODEL)
    return chosen


def _refuse_unused_language(chosen: PaperOptions) -> None:
    picks_something = chosen.model is None or (chosen.needs_syntax and not chosen.parser)
    if chosen.lang != "en" and not (chosen.needs_language or picks_something):
        raise ValueError(
            f"lang={chosen.lang!r} has no effect with model={chosen.model!r} and "
            f'weights={chosen.weights!r}. Leave it out, or use weights="frequency".'
        )


def _region(chosen: SimilarityOptions | GroundingOptions, lang_as_given: Any) -> str | None:
    """Keep a region only where it writes numbers its own way, and so can change a score."""
    if isinstance(chosen, SimilarityOptions) and chosen.needs_syntax:
        return None
    region = chosen.region or region_in(lang_as_given)
    is_distinct = region and number_marks(chosen.lang, region) != number_marks(chosen.lang)
    return region if is_distinct else None
