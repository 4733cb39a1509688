"""Opens what earlier releases stored, where its own format does not say enough."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ..notices import warn
from ..scoring.recipe import Recipe
from ..settings import require_signature
from ..settings.presets import as_first_released
from ..settings.signature import flags_for_release, parts_of


def recipe_of_pickle(recipe: Recipe, signature: str) -> Recipe:
    """Tie a pickled recipe to its own version of the method, which its preset does not name."""
    if signature:
        version = int(parts_of(signature)["wsmd"])
        return replace(recipe, options={**recipe.options, "method_version": version})
    recipe = replace(recipe, is_first_release=True)
    return replace(
        recipe, options={**as_first_released(recipe.preset, recipe.settings), **recipe.options}
    )


def prompt_of_released_corpus(
    recipe: Recipe, present: str, found: str, entries: list[dict[str, Any]], prompts: Iterable[str]
) -> str | None:
    """The prompt to encode its texts again with. Any other corpus is refused."""
    flags = flags_for_release(found, present)
    if flags is None:
        require_signature(found, present)
    options = {**recipe.options, **as_first_released(recipe.preset, recipe.settings)}
    then = Recipe(recipe.preset, options, model_label=recipe.model_label)
    method = then.open()
    if _unfitted(then.signature(method)) != _unfitted(found):
        require_signature(found, present)
    # The file does not name its prompt, but each text's key depends on it.
    keys = {
        entry["text"]: entry["sentences"][0][0] if entry.get("sentences") else entry.get("key")
        for entry in entries[:100]
    }
    for prompt in (None, *prompts):
        splits = method.split(keys, prompt)
        if all(one.key == keys[text] for text in keys for one in splits[text].sentences):
            warn(
                "This corpus has an earlier version's numbers, so its texts are encoded again. "
                f"Save it to keep the result. For its old scores, use {flags}."
            )
            return prompt
    raise ValueError(
        "This corpus has an earlier version's numbers, and a prompt that it does not name. Open "
        f"it with {flags}, or encode its texts again."
    )


def _unfitted(signature: str) -> list[str]:
    return [
        one for one in signature.split("|") if not one.startswith(("statistics:", "calibration:"))
    ]
