"""The options that say which models to load, and where to run them."""

from dataclasses import dataclass
from typing import ClassVar

from ..options import values
from ..options.declaring import Options, choice, option


@dataclass(frozen=True, kw_only=True)
class ModelOptions(Options):
    # A folder's `do_lower_case` always counts. This says whether a Hub model's does too.
    follows_hub_lower_casing: ClassVar[bool] = True

    model: str | None = option(None, values.text, "Hub name or folder of the encoder.")
    revision: str | None = option(
        None, values.text, "Branch, tag or commit of a Hub model.", signed=False
    )
    subfolder: str | None = option(
        None, values.text, "Where in its repository the model lies.", signed=False
    )
    token: str | bool | None = option(
        None, values.token, "Hub access token; it is never saved.", signed=False, secret=True
    )
    cache_dir: str | None = option(None, values.text, "Folder for downloads.", signed=False)
    local_files_only: bool = option(
        False, values.flag, "Download nothing.", typed_as=bool, signed=False
    )
    trust_remote_code: bool = option(
        False, values.flag, "Run the code in a model's repository.", typed_as=bool, signed=False
    )
    dtype: str = choice("Precision of the encoder", "float32", "bfloat16", "float16")
    device: str | None = option(
        None, values.device, "Where the encoder runs; CUDA if present.", signed=False
    )
    batch_size: int | None = option(
        None, values.count, "Texts per encoder batch; else by tokens.", typed_as=int, signed=False
    )


@dataclass(frozen=True, kw_only=True)
class ClassifierOptions(ModelOptions):
    """For a method that also asks an entailment classifier."""

    entailment_model: str | None = option(
        None, values.text, "Hub name or folder of the entailment classifier."
    )
    entailment_revision: str | None = option(
        None, values.text, "Branch, tag or commit of that classifier.", signed=False
    )
