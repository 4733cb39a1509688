"""`wsmd download`."""

from typing import Annotated, Any

import typer

from ..scoring.presets import GATE_PRESET
from ..scoring.settings import Settings
from .flags import EVERY_PRODUCT, PRESET_HELP, with_flags
from .messages import say

_OF_A_JUDGE = ["strict", "grounding"]
_PICK_MODELS = {
    "lang", "model", "entailment_model", "revision", "entailment_revision", "subfolder", "token",
    "cache_dir", "trust_remote_code",
}  # fmt: skip


@with_flags(*EVERY_PRODUCT, without=Settings.__dataclass_fields__.keys() - _PICK_MODELS)
def download(
    presets: Annotated[
        list[str] | None, typer.Argument(help=f"judge, {PRESET_HELP} Else default and strict.")
    ] = None,
    *,
    options: dict[str, Any],
) -> None:
    """Fetch the models that some presets need, so that they then work without a network."""
    from ..scorer import WSMD
    from ..storage.scorer_folder import recipe_for

    named = (
        _OF_A_JUDGE if name == "judge" else [name] for name in presets or ["default", GATE_PRESET]
    )
    presets = list(dict.fromkeys(preset for some in named for preset in some))
    for preset in presets:  # a wrong name should not wait for the others' models
        recipe_for(preset, options)
    for preset in presets:
        settings = WSMD(preset, **options).settings
        models = filter(None, (settings.model, settings.entailment_model))
        say(f"{preset} is ready, with {' and '.join(models)}.")
