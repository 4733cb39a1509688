"""Opens what earlier releases stored, where its own format does not say enough."""

import sys
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ..encoder import Encoder
from ..notices import warn
from ..reading import statistics, whitening
from ..scoring.recipe import Recipe
from ..settings import require_signature
from ..settings.releases import as_released, flags_for_release, version_in
from ..text import corpus_masses, parsers

# A pickle names the modules that its classes were in. It names the scorer's first, which imports
# this one, so the earlier names are known in time.
_MOVED_MODULES = {
    "sentence.statistics": statistics,
    "sentence.whitening": whitening,
    "sentence.corpus_masses": corpus_masses,
    "sentence.parsers": parsers,
    "methods.statistics": statistics,
    "methods.whitening": whitening,
}
sys.modules.update({f"wsmd_metric.{name}": module for name, module in _MOVED_MODULES.items()})
_TEXTS_TRIED = 100


def recipe_of_pickle(recipe: Recipe, signature: str) -> Recipe:
    """Tie a pickled recipe to its own version of the method, which its preset does not name."""
    if signature:
        return replace(recipe, options={**recipe.options, "method_version": version_in(signature)})
    recipe = replace(recipe, is_first_release=True)
    released = as_released(recipe.preset, recipe.settings, 1)
    return replace(recipe, options={**released, **recipe.options})


def earlier_signatures(signature: str, encoder: Encoder) -> list[str]:
    """Return a signature as the first release, with its other fingerprints, may have written it."""
    return [
        signature.replace(encoder.fingerprint, fingerprint)
        for fingerprint in encoder.earlier_fingerprints
    ]


def with_present_fingerprint(signature: str, encoder: Encoder) -> str:
    """Do the reverse, for a stored signature."""
    for earlier in encoder.earlier_fingerprints:
        signature = signature.replace(f"@{earlier}|", f"@{encoder.fingerprint}|")
    return signature


def prompt_of_released_corpus(
    recipe: Recipe, present: str, found: str, entries: list[dict[str, Any]], prompts: Iterable[str]
) -> str | None:
    """Return the prompt to encode an earlier version's corpus again with. Any other is refused.

    Args:
        recipe: That of the scorer that opens it.
        present: That scorer's signature.
        found: The corpus's signature.
        entries: Its stored texts.
        prompts: Those that the scorer's model may have used.
    """
    flags = flags_for_release(found, present)
    if flags is None:
        require_signature(found, present)
    released = as_released(recipe.preset, recipe.settings, version_in(found))
    options = {**recipe.options, **released, "region": None, "keep_reasoning": None}
    then = Recipe(recipe.preset, options, model_label=recipe.model_label)
    method = then.open()
    if _unfitted(then.signature(method)) != _unfitted(found):
        require_signature(found, present)
    # The file does not name its prompt, but each sentence's key depends on it.
    keys = {entry["text"]: _keys_of(entry) for entry in entries[:_TEXTS_TRIED]}
    for prompt in (None, *prompts):
        splits = method.reader.split(keys, prompt)
        if all([part.key for part in splits[text].sentences] == keys[text] for text in keys):
            warn(
                "This corpus has an earlier version's numbers, so its texts are encoded again. "
                f"Save it to keep the result. For its old scores, use {flags}."
            )
            return prompt
    raise ValueError(
        "This corpus has an earlier version's numbers, and a prompt that it does not name. Open "
        f"it with {flags}, or encode its texts again."
    )


def _keys_of(entry: dict[str, Any]) -> list[str]:
    if "sentences" in entry:
        return [key for key, _, _ in entry["sentences"]]
    return [entry["key"]] if entry["key"] else []


def _unfitted(signature: str) -> list[str]:
    fitted = ("statistics:", "calibration:")
    return [part for part in signature.split("|") if not part.startswith(fitted)]
