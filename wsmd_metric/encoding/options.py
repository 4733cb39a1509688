"""The options that say how a text becomes words with vectors and masses."""

from dataclasses import dataclass
from typing import ClassVar

from ..inputs.rows import Against
from ..language.locales import number_marks
from ..models.options import ModelOptions
from ..options import values
from ..options.declaring import choice, option


@dataclass(frozen=True, kw_only=True)
class EncodingOptions(ModelOptions):
    """What every method takes. A product's options extend these, and set the class variables."""

    version: ClassVar[int]  # of the method; a change to its numbers raises it
    against: ClassVar[Against] = Against.REFERENCES

    lang: str = option(
        "en", values.language, "Language code. Picks the model, word splitting and word masses."
    )
    embedding_layer: int | None = option(
        None, values.index, "Layer of the word vectors; 0 is the encoder's input.", typed_as=int
    )
    weights: str = choice("Word masses", "frequency", "uniform", "idf", "norm", "swf")
    whitening: str = choice("What vectors are standardised on", "model", "corpus", "none")
    words: str = choice("What stands for a word", "whole", "first-token")
    drop_stop_words: bool = option(
        False, values.flag, "Drop English stop words and punctuation.", typed_as=bool
    )
    prompt: str = option("", values.text, "Text that the encoder reads before each input.")
    max_tokens: int | None = option(
        None, values.count, "Tokens of a text that are read; else all.", typed_as=int
    )
    long_texts: str = choice("What a text over max_tokens gets", "truncate", "error", signed=False)
    progress: bool = option(
        True, values.flag, "Show a progress bar on a terminal.", typed_as=bool, signed=False
    )

    @property
    def needs_corpus(self) -> bool:
        """Whether scores depend on a corpus's statistics."""
        return self.weights in ("idf", "swf") or self.whitening == "corpus"

    @property
    def needs_language(self) -> bool:
        """Whether `lang` matters beyond the choice of a model and a parser."""
        return self.weights == "frequency" or self.lang in ("zh", "ja")

    def refuse_mismatches(self) -> None:
        """Raise `ValueError` if two options do not go together."""
        if self.drop_stop_words and self.lang != "en":
            raise ValueError(
                f"The stop words are English; pass drop_stop_words=False with lang={self.lang!r}."
            )

    def without_effect(self) -> set[str]:
        """Return the options that these values leave unused, and so out of the signature."""
        return set() if self.needs_language else {"lang"}


@dataclass(frozen=True, kw_only=True)
class DocumentOptions(EncodingOptions):
    """For a method that reads a text as a document, a sentence at a time."""

    region: str | None = option(
        None, values.region, "Country whose marks in numbers are read; else that in lang."
    )
    keep_reasoning: bool = option(
        False, values.flag, "Also score a model's reasoning.", typed_as=bool
    )

    @property
    def decimal_mark(self) -> str:
        return number_marks(self.lang, self.region).decimal

    @property
    def needs_language(self) -> bool:
        return True

    def without_effect(self) -> set[str]:
        return super().without_effect() | (set() if self.keep_reasoning else {"keep_reasoning"})
