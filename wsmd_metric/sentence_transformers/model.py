"""`WSMDModel`: a sentence-transformers model whose similarity is WSMD."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sentence_transformers import SentenceTransformer

from ..inputs import validation
from ..models.tokens import lower_casing
from ..options.signatures import digest
from ..scorer import WSMD
from ..storage.encoded import EncodedText
from ..storage.scorer_folder import INDEX
from .guards import guarded, refuse_vectors
from .loading import folder_within, load_model

_PAIRS_AT_ONCE = 1024
_PROMPT_NAMES = {"query": ["query"], "document": ["document", "passage", "corpus"]}
# These shape vectors or progress bars. Evaluators pass them, and they cannot change a score.
_HARMLESS = {"batch_size", "show_progress_bar", "convert_to_tensor", "normalize_embeddings"}


class _NoModelCard:
    """Evaluators report here, so that WSMD's figures stay out of the wrapped model's card."""

    def set_evaluation_metrics(self, *_: Any, **__: Any) -> None:
        return None


class WSMDModel:
    """Shares the weights, device and prompts of a `SentenceTransformer`, and never changes it.

    Args:
        model: A name, a folder or a live model.
        **options: `preset`, and any that `WSMD` takes.

    Attributes:
        scorer: The `WSMD` behind it.

    Raises:
        ValueError: The model has a `Router`.
    """

    similarity_fn_name = "wsmd"
    num_labels = 1  # for the cross-encoder evaluators

    def __init__(self, model: str | Path | SentenceTransformer, **options: Any) -> None:
        preset = options.pop("preset", None)
        if isinstance(model, str | Path):
            if subfolder := options.pop("subfolder", None):
                model = folder_within(model, subfolder, options)
            if preset is None and (Path(model) / INDEX).is_file():
                preset = Path(model)
            model = load_model(str(model), options)
        if getattr(model, "transformers_model", None) is None:
            raise TypeError(
                "model must be a name, a folder or a SentenceTransformer built on a transformers "
                f"model, not {type(model).__name__}."
            )
        self.model: Any = model
        if any(type(module).__name__ in ("Router", "Asym") for module in self.model.modules()):
            raise ValueError(
                "This model has a Router, which sends queries and documents different ways, and "
                "WSMD compares within one encoder. Wrap a model with one route."
            )
        tokenizer = self.model.tokenizer
        if getattr(self.model[0], "do_lower_case", False):
            tokenizer = lower_casing(tokenizer)
        self.model_card_data = _NoModelCard()
        self.scorer = WSMD(
            preset or "default",
            model=self.model.transformers_model,
            tokenizer=tokenizer,
            **options,
        )
        self.scorer._model_prompts = self.model.prompts

    @property
    def device(self) -> torch.device:
        """The wrapped model's device."""
        return self.model.device

    @property
    def prompts(self) -> dict[str, str]:
        """The wrapped model's prompts, by name."""
        return self.model.prompts

    @property
    def signature(self) -> str:
        """The scorer's, and the prompts that the model applies unasked."""
        prompts = [prompt or "" for prompt in (self._prompt(None, None), *self.role_prompts())]
        return self.scorer.signature + (f"|prompts:{digest(*prompts)}" if any(prompts) else "")

    def fit(self, corpus: Any) -> "WSMDModel":
        """Fix corpus statistics on the texts of `corpus`, as `WSMD.fit` does, and return self."""
        self.scorer.fit(corpus)
        return self

    def encode(
        self,
        sentences: Any = None,
        prompt_name: str | None = None,
        prompt: str | None = None,
        **arguments: Any,
    ) -> Any:
        """Encode texts for `similarity` and `rank`.

        Args:
            sentences: A text, or a list of texts.
            prompt_name: One of the model's prompts.
            prompt: A prompt of your own.
            **arguments: Stock ones. Those that would change vectors are refused.

        Returns:
            An `EncodedCorpus`, or one item of it for one text. These are no vectors.
        """
        sentences = arguments.pop("inputs", sentences)  # the newer stock name
        if arguments.pop("convert_to_numpy", False):
            refuse_vectors()
        _refuse_unused(arguments)
        is_single = isinstance(sentences, str)
        texts = [sentences] if is_single else sentences
        corpus = guarded(self.scorer.encode(texts, prompt=self._prompt(prompt_name, prompt)))
        return corpus[0] if is_single else corpus

    def encode_query(
        self, sentences: Any = None, prompt_name: str | None = None, **arguments: Any
    ) -> Any:
        """Do as `encode` on `sentences` and `arguments`; `prompt_name` defaults to the query's."""
        return self.encode(sentences, prompt_name or self._role_prompt("query"), **arguments)

    def encode_document(
        self, sentences: Any = None, prompt_name: str | None = None, **arguments: Any
    ) -> Any:
        """Do as `encode` on `sentences` and `arguments`; `prompt_name` defaults to a document's."""
        return self.encode(sentences, prompt_name or self._role_prompt("document"), **arguments)

    def similarity(self, first: Any, second: Any) -> torch.Tensor:
        """Compare all of one side with all of the other.

        Args:
            first: Texts or encoded texts, one or many.
            second: Likewise.

        Returns:
            Similarities, of shape (first, second).
        """
        matrix = self.scorer.similarity_matrix(self._encoded(first), self._encoded(second))
        return torch.from_numpy(matrix)

    def similarity_pairwise(self, first: Any, second: Any) -> torch.Tensor:
        """Compare two sides row by row.

        Args:
            first: Texts or encoded texts.
            second: One for each of them.

        Returns:
            Each row's similarity.
        """
        paired = self.scorer.paired_similarities(self._encoded(first), self._encoded(second))
        return torch.from_numpy(paired)

    def predict(
        self,
        pairs: Any,
        prompt_name: str | None = None,
        prompt: str | None = None,
        **arguments: Any,
    ) -> Any:
        """Score pairs, as `CrossEncoder.predict` does.

        Args:
            pairs: Two texts, or a list of such pairs.
            prompt_name: One of the model's prompts, for both sides.
            prompt: A prompt of your own.
            **arguments: Stock ones. Those that would change vectors are refused.

        Returns:
            Each pair's similarity.
        """
        as_tensor = arguments.get("convert_to_tensor", False)
        arguments.pop("convert_to_numpy", None)
        _refuse_unused(arguments)
        pairs = validation.as_list(pairs, "pairs")
        is_single = bool(pairs) and isinstance(pairs[0], str)
        pairs = [pairs] if is_single else pairs
        for row, pair in enumerate(pairs):
            if isinstance(pair, str) or not hasattr(pair, "__len__") or len(pair) != 2:
                raise ValueError(f"pairs, row {row}, is not a pair of two texts.")
        first, second = validation.as_pairs(
            [pair[0] for pair in pairs], [pair[1] for pair in pairs]
        )
        prompt = self._prompt(prompt_name, prompt)
        scores = self.prompted_similarities(first, second, prompt, prompt)
        result = torch.from_numpy(scores) if as_tensor else scores
        return result[0] if is_single else result

    def prompted_similarities(
        self,
        first: list[str],
        second: list[str],
        first_prompt: str | None,
        second_prompt: str | None,
    ) -> np.ndarray:
        """Compare two lists of texts row by row, with a prompt for each side.

        Args:
            first: The predictions.
            second: One reference for each.
            first_prompt: What the encoder reads before a prediction, if anything.
            second_prompt: Likewise for a reference.

        Returns:
            Each row's similarity.
        """
        if not (first_prompt or second_prompt):
            return self.scorer.similarities(first, second)
        parts = [
            self.scorer.paired_similarities(
                self.scorer.encode(first[start : start + _PAIRS_AT_ONCE], prompt=first_prompt),
                self.scorer.encode(second[start : start + _PAIRS_AT_ONCE], prompt=second_prompt),
            )
            for start in range(0, len(first), _PAIRS_AT_ONCE)
        ]
        return np.concatenate([np.empty(0), *parts])

    def rank(
        self,
        query: str,
        documents: Any,
        top_k: int | None = None,
        return_documents: bool = False,
        **arguments: Any,
    ) -> list[dict[str, Any]]:
        """Order documents by their similarity to a query, as `CrossEncoder.rank` does.

        Args:
            query: A text.
            documents: Texts, or encoded texts.
            top_k: How many to return; else all. With it, most documents are never solved.
            return_documents: Whether each result has its `text`.
            **arguments: Stock ones. A `prompt` or `prompt_name` is for the query.

        Returns:
            The `corpus_id` and `score` of each, closest first.
        """
        prompts = {name: arguments.pop(name, None) for name in ("prompt", "prompt_name")}
        _refuse_unused(arguments)
        documents = self._encoded(documents, self.encode_document)
        queries = self._encoded(query, partial(self.encode_query, **prompts))
        count = max(len(documents), 1) if top_k is None else top_k
        [hits] = self.scorer.search(queries, documents, top_k=count)
        ranked: list[dict[str, Any]] = [
            {"corpus_id": hit.row, "score": hit.similarity} for hit in hits
        ]
        for entry in ranked if return_documents else ():
            document = documents[entry["corpus_id"]]
            entry["text"] = getattr(document, "text", document)
        return ranked

    def save(self, path: str | Path) -> None:
        """Write one folder at `path` that `WSMDModel`, `WSMD.load` and the stock class all open."""
        self.model.save(str(path))
        self.scorer.save(path, holds_model=(Path(path) / "config.json").is_file())

    save_pretrained = save

    @classmethod
    def load(cls, path: str | Path, **options: Any) -> "WSMDModel":
        """Open what `save` wrote.

        Args:
            path: The folder.
            **options: Any that `WSMD` takes.

        Raises:
            FileNotFoundError: It holds no saved `WSMDModel`.
        """
        if not (Path(path) / INDEX).is_file():
            raise FileNotFoundError(f"{path} holds no saved WSMDModel: there is no {INDEX} in it.")
        return cls(path, **options)

    def role_prompts(self) -> tuple[str | None, str | None]:
        """Return the prompts of `encode_query` and `encode_document`."""
        query, document = (self._prompt(self._role_prompt(role), None) for role in _PROMPT_NAMES)
        return query, document

    def _role_prompt(self, role: str) -> str | None:
        """Return the name of the model's prompt for a role."""
        return next((name for name in _PROMPT_NAMES[role] if name in self.prompts), None)

    def _prompt(self, name: str | None, prompt: str | None) -> str | None:
        name = name or self.model.default_prompt_name
        if prompt is not None or name is None:
            return prompt
        if name not in self.prompts:
            raise ValueError(f"The model has no prompt {name!r}; it has {sorted(self.prompts)}.")
        return self.prompts[name]

    def _encoded(self, items: Any, encode: Any = None) -> Any:
        """Return a sequence for the scorer. Texts stay texts if statistics need them together."""
        if isinstance(items, str | EncodedText):
            items = [items]
        elif not hasattr(items, "signature"):
            items = validation.as_list(items, "texts")
        if self.scorer.needs_fit or not len(items) or isinstance(items[0], EncodedText):
            return items
        return (encode or self.encode)(items)


def _refuse_unused(arguments: dict[str, Any]) -> None:
    for name, value in arguments.items():
        if name not in _HARMLESS and value is not None:
            raise ValueError(
                f"{name} has no meaning for WSMD, which compares words, not one vector."
            )
