"""Every option, declared once. Python, `evaluate`, the CLI and the signature read it here."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any

from . import values
from .versions import STEPS, Steps

Head = tuple[int, int]


def _option(
    default: Any,
    read: Callable[[Any], Any],
    help: str,
    *,
    typed_as: type = str,
    signed: bool = True,
    secret: bool = False,
) -> Any:
    """`typed_as` is the type on a command line. `signed` options can change a score."""
    metadata = {"read": read, "help": help, "typed_as": typed_as, "signed": signed}
    return field(default=default, metadata=metadata, repr=not secret)


def _choice(help: str, *choices: str, signed: bool = True) -> Any:
    """The first choice is the default."""
    listed = ", ".join(choices)
    return _option(choices[0], values.one_of(*choices), f"{help}: {listed}.", signed=signed)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A scorer's options, as `WSMD.settings` holds them once they are checked.

    The values here are the `default` preset's, and `None` follows the model. `help(WSMD)`
    describes each.

    Raises:
        ValueError: A value is out of range, or two options do not go together.
    """

    model: str | None = _option(None, values.text, "Hub name or folder of the encoder.")
    revision: str | None = _option(
        None, values.text, "Branch, tag or commit of a Hub model.", signed=False
    )
    subfolder: str | None = _option(
        None, values.text, "Where in its repository the model lies.", signed=False
    )
    token: str | bool | None = _option(
        None, values.token, "Hub access token; it is never saved.", signed=False, secret=True
    )
    cache_dir: str | None = _option(None, values.text, "Folder for downloads.", signed=False)
    local_files_only: bool = _option(
        False, values.flag, "Download nothing.", typed_as=bool, signed=False
    )
    lang: str = _option(
        "en", values.language, "Language code. Picks the model, word splitting and word masses."
    )
    region: str | None = _option(
        None, values.region, "Country whose marks in numbers are read; else that in lang."
    )
    keep_reasoning: bool = _option(
        False, values.flag, "Also score a <think> block before the answer.", typed_as=bool
    )
    structure_weight: float = _option(
        0.5, values.fraction, "λ, from 0 (words alone) to 1.", typed_as=float
    )
    embedding_layer: int | None = _option(
        None, values.index, "Layer of the word vectors; 0 is the encoder's input.", typed_as=int
    )
    layers: tuple[int, ...] | None = _option(
        None, values.layer_list, "Attention layers whose heads are all used, such as 4-7 or 3,5."
    )
    heads: tuple[Head, ...] | None = _option(
        None, values.head_list, "Single heads as layer.head, such as 7.0,8.3."
    )
    weights: str = _choice("Word masses", "frequency", "uniform", "idf", "norm", "swf")
    cost: str = _choice("Cost between two words", "cosine", "euclidean", "swd")
    whitening: str = _choice("What vectors are standardised on", "model", "corpus", "none")
    whitening_offset: float = _option(
        0.0,
        values.number_up_to(10),
        "Shift of all corpus-whitened vectors.",
        typed_as=float,
    )
    words: str = _choice("What stands for a word", "whole", "first-token")
    attention: str = _choice("Form of the attention matrices", "root", "raw")
    fusion: str = _choice(
        "How words and structure combine", "matched", "sum", "structure-only", "grounding"
    )
    method_version: int = _option(
        3, values.count, "Version of the method; else its newest.", typed_as=int
    )
    sentence_weight: float = _option(
        0.3, values.fraction, "Share of the word term that compares mean vectors.", typed_as=float
    )
    entailment_model: str | None = _option(
        None, values.text, "Hub name or folder of the NLI classifier of strict or grounding."
    )
    drop_stop_words: bool = _option(
        False, values.flag, "Drop English stop words and punctuation.", typed_as=bool
    )
    parser: str | None = _option(None, values.text, "spaCy pipeline for swf and swd.")
    prompt: str = _option("", values.text, "Text that the encoder reads before each input.")
    max_tokens: int | None = _option(
        None, values.count, "Tokens of a text that are read; else all.", typed_as=int
    )
    dtype: str = _choice("Precision of the encoder", "float32", "bfloat16", "float16")
    long_texts: str = _choice("What a text over max_tokens gets", "truncate", "error", signed=False)
    device: str | None = _option(
        None, values.device, "Where the encoder runs; CUDA if present.", signed=False
    )
    batch_size: int | None = _option(
        None, values.count, "Texts per encoder batch; else by tokens.", typed_as=int, signed=False
    )
    solver: str = _choice("Transport solver", "auto", "numba", "pot", signed=False)
    threads: int | None = _option(
        None, values.count, "Solver threads; else as many as torch.", typed_as=int, signed=False
    )
    progress: bool = _option(
        True, values.flag, "Show a progress bar on a terminal.", typed_as=bool, signed=False
    )
    trust_remote_code: bool = _option(
        False, values.flag, "Run the code in a model's repository.", typed_as=bool, signed=False
    )

    def __post_init__(self) -> None:
        for option in fields(self):
            value = getattr(self, option.name)
            if value is not None or option.default is not None:
                value = values.checked(option.name, value, option.metadata["read"])
                object.__setattr__(self, option.name, value)
        self._refuse_mismatches()

    def _refuse_mismatches(self) -> None:
        if self.layers and self.heads:
            raise ValueError("Give layers or heads, not both.")
        if self.parser and not self.needs_syntax:
            raise ValueError('parser has no effect unless weights="swf" or cost="swd".')
        if self.drop_stop_words and self.lang != "en":
            raise ValueError(
                f"The stop words are English; pass drop_stop_words=False with lang={self.lang!r}."
            )
        if self.whitening_offset and (self.whitening, self.fusion) != ("corpus", "sum"):
            raise ValueError('whitening_offset needs whitening="corpus" and fusion="sum".')
        if (self.region or self.keep_reasoning) and self.method_version < 3:
            raise ValueError("region and keep_reasoning have no effect before method_version=3.")
        if self.entailment_model and self.method_version < 2:
            raise ValueError(
                "The strict preset checks sentence by sentence, so it takes no other fusion, no "
                'method_version=1, no weights="swf" and no cost="swd".'
            )
        if self.sentence_weight and self.fusion != "matched":
            raise ValueError('sentence_weight has no effect unless fusion="matched".')

    @property
    def steps(self) -> Steps:
        """What this version of the method does."""
        return STEPS[self.method_version]

    @property
    def checks_sources(self) -> bool:
        """Whether the second texts are sources that should support the first."""
        return self.fusion == "grounding"

    @property
    def needs_syntax(self) -> bool:
        """Whether texts have to be parsed."""
        return self.weights == "swf" or self.cost == "swd"

    @property
    def needs_corpus(self) -> bool:
        """Whether scores depend on a corpus's statistics."""
        return self.weights in ("idf", "swf") or self.whitening == "corpus"

    @property
    def follows_hub_lower_casing(self) -> bool:
        """Whether a Hub model's `do_lower_case` counts. Up to version 2, only a folder's does."""
        return self.method_version > 2

    @property
    def needs_language(self) -> bool:
        """Whether `lang` matters beyond the choice of a model and a parser."""
        return self.weights == "frequency" or self.lang in ("zh", "ja") or self.method_version > 1
