"""`WSMD`, the scorer: it checks what callers pass in, and hands it on."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from . import inputs
from .encoded import EncodedCorpus, EncodedText
from .explanation import Explanation, explain_pair
from .methods import Method, Record
from .methods.paper.variability import attention_variability
from .notices import progress_bar, warn
from .scoring.batching import read_all, score_pairs
from .scoring.calibration import Calibration, require_calibratable
from .scoring.fitting import fit_statistics
from .scoring.recipe import Recipe
from .scoring.results import OPTIONAL_MEASURES, HeadScores, Hit, Scores
from .scoring.rows import score_rows, similarities_of, split_rows, unpadded
from .scoring.search import nearest
from .settings import Head, ModelShape, Settings, require_signature, short_signature
from .storage.corpus_file import read_corpus
from .storage.scorer_folder import read_scorer, recipe_for, write_scorer
from .storage.upgrading import prompt_of_released_corpus, recipe_of_pickle

Texts = Iterable[str]
Comparable = Texts | Iterable[EncodedText]


class WSMD:
    """Word and sentence Structure Mover's Distance.

    `preset` is a name in `PRESETS` or a saved scorer's folder. `options` are the fields of
    `Settings`; `model` may also be a loaded model, given with its `tokenizer`, and `parses` may
    map each text to its words' dependency heads.
    """

    _recipe: Recipe
    _method: Method
    _model_prompts: Mapping[str, str] = {}  # of a sentence-transformers model that wraps this

    def __init__(self, preset: str | Path = "default", **options: Any) -> None:
        self._open(recipe_for(preset, options))

    @classmethod
    def _from_recipe(cls, recipe: Recipe, signature: str = "") -> "WSMD":
        """Open a pickle. Those of every release name this method; the first had no signature."""
        return cls._of(recipe_of_pickle(recipe, signature))

    @classmethod
    def _of(cls, recipe: Recipe) -> "WSMD":
        scorer = cls.__new__(cls)
        scorer._open(recipe)
        return scorer

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets the recipe, and loads the model itself.

        The signature goes along for caches that are keyed on a pickle, as that of `datasets` is.
        """
        signature = self.signature
        return self._from_recipe, (self._recipe, signature)

    def __repr__(self) -> str:
        return f"WSMD({self._recipe.signature(self._method)!r})"

    @property
    def settings(self) -> Settings:
        return self._recipe.settings

    @property
    def heads(self) -> tuple[Head, ...]:
        """The (layer, head) pairs in use."""
        return self._method.heads

    @property
    def model_shape(self) -> ModelShape:
        return self._method.encoder.shape

    @property
    def max_tokens(self) -> int:
        return self._method.split.max_tokens

    @property
    def needs_fit(self) -> bool:
        """Whether a score still depends on the other texts of the same call."""
        return self.settings.needs_corpus and self._recipe.statistics is None

    @property
    def threshold(self) -> float | None:
        """The probability from which a calibrated scorer calls a pair a match."""
        calibration = self._recipe.calibration
        return calibration.threshold if calibration else None

    @property
    def signature(self) -> str:
        """Names all that can change a score. Equal signatures mean comparable scores."""
        method = self._current()
        return self._recipe.signature(method)

    @property
    def short_signature(self) -> str:
        """Fits a footnote, and changes whenever `signature` does."""
        return short_signature(self.signature)

    @property
    def measures(self) -> tuple[str, ...]:
        """What each row gets beside its distance, such as `similarity` and `recall`."""
        optional = (name for name in OPTIONAL_MEASURES if name in self._method.term_names)
        return ("similarity", *("probability",) * (self.threshold is not None), *optional)

    def distances(self, first: Texts, second: Texts) -> np.ndarray:
        """Row by row; lower is closer."""
        return self.score(*inputs.as_pairs(first, second)).distances

    def similarities(self, first: Texts, second: Texts) -> np.ndarray:
        """Row by row, in [0, 1]; 1 for equal texts."""
        return self.score(*inputs.as_pairs(first, second)).similarities

    def probabilities(self, first: Texts, second: Texts) -> np.ndarray:
        """Row by row, the calibrated probability of label 1."""
        if self.threshold is None:
            raise ValueError("This scorer is not calibrated: see wsmd_metric.calibrate.")
        return np.asarray(self.score(*inputs.as_pairs(first, second)).probabilities)

    def score(
        self, predictions: Texts, references: Iterable[str | Texts], *, quiet: bool = False
    ) -> Scores:
        """Each prediction against its reference, or the closest of its references.

        With `quiet`, rows that need a look show in the result's `troubles` without a warning.
        """
        texts, choices = inputs.as_rows(predictions, references)
        method, counted = self._current(), [unpadded(others) for others in choices]
        rows = [
            [text, *(others[at] for at in places)]
            for text, others, places in zip(texts, choices, counted, strict=True)
        ]
        split = split_rows(method, self._recipe.statistics, rows, quiet=quiet)
        fields = score_rows(method, self._recipe.calibration, rows, split)
        closest = [places[at] for places, at in zip(counted, fields.pop("closest"), strict=True)]
        signature = self._recipe.signature(method, split.statistics)
        return Scores(**fields, signature=signature, closest=np.array(closest, int))

    def head_scores(self, first: Texts, second: Texts) -> HeadScores:
        """Each pair's distance, word term and structure term at each head, from one pass."""
        method, rows = self._current(), list(zip(*inputs.as_pairs(first, second), strict=True))
        splits, statistics, _ = split_rows(method, self._recipe.statistics, rows)
        pairs = [(splits[one], splits[other]) for one, other in rows]
        return HeadScores.of(method.heads, score_pairs(method, pairs, method.heads, statistics))

    def attention_variability(self, corpus: Texts) -> np.ndarray:
        """For each of `heads`, how far its attention differs from text to text, from 0 to 1."""
        return attention_variability(self._current(), inputs.as_texts(corpus, "corpus"))

    def explain(self, first: str, second: str) -> Explanation:
        """Which words and which relations make up the distance."""
        texts = inputs.as_text(first, "first"), inputs.as_text(second, "second")
        records, signature = self._read([texts])
        return explain_pair(self._method, texts, records[first], records[second], signature)

    def encode(self, texts: Texts, *, prompt: str | None = None) -> EncodedCorpus:
        """Encode texts once, for `search`, `similarity_matrix` and `paired_similarities`."""
        if self.needs_fit:
            raise ValueError("These settings use corpus statistics: call fit before encode.")
        return self._encoded(prompt, texts=texts)[0]

    def load_corpus(self, path: str | Path) -> EncodedCorpus:
        """Read what `EncodedCorpus.save` wrote, if its signature is this scorer's.

        A corpus that these options encoded under an earlier release is encoded again.
        """
        signature, (found, stored) = self.signature, read_corpus(Path(path))
        if found != signature:
            for earlier in self._method.encoder.earlier_fingerprints:
                found = found.replace(f"@{earlier}|", f"@{self._method.encoder.fingerprint}|")
        if found != signature:
            entries = [entry for entry, _ in stored]
            prompts = self._model_prompts.values()
            prompt = prompt_of_released_corpus(self._recipe, signature, found, entries, prompts)
            return self.encode([entry["text"] for entry in entries], prompt=prompt)
        items = (
            EncodedText(one[0]["text"], signature, self._method.restore(one)) for one in stored
        )
        return EncodedCorpus(items, signature)

    def similarity_matrix(self, queries: Comparable, corpus: Comparable) -> np.ndarray:
        """Every query against every text of the corpus, of shape (queries, corpus)."""
        asked, searched = self._encoded(None, queries=queries, corpus=corpus)
        matrix = np.empty((len(asked), len(searched)))
        with progress_bar(len(asked), "Comparing", " queries", self.settings.progress) as bar:
            for row, query in enumerate(asked.sentences):
                pairs = [(query, one) for one in searched.sentences]
                matrix[row] = similarities_of(self._method, pairs)
                bar.update()
        return matrix

    def paired_similarities(self, first: Comparable, second: Comparable) -> np.ndarray:
        """Row by row, like `similarities`, for texts that are encoded already."""
        left, right = self._encoded(None, first=first, second=second)
        inputs.require_same_length(first=left, second=right)
        return similarities_of(
            self._method, list(zip(left.sentences, right.sentences, strict=True))
        )

    def search(
        self, queries: Comparable, corpus: Comparable, *, top_k: int = 10
    ) -> list[list[Hit]]:
        """For each query, exactly the `top_k` closest texts of the corpus, closest first."""
        top_k = inputs.as_count(top_k, "top_k")
        asked, searched = self._encoded(None, queries=queries, corpus=corpus)
        results = []
        for query in asked.sentences:
            found = nearest(self._method, query, searched._index_for(self._method), top_k)
            pairs = [(query, searched.sentences[row]) for row, _ in found]
            similarities = similarities_of(self._method, pairs, np.array([d for _, d in found]))
            results.append(
                [Hit(*hit, s) for hit, s in zip(found, similarities.tolist(), strict=True)]
            )
        return results

    def fit(self, corpus: Texts) -> "WSMD":
        """Fix idf, word flow and whitening on a corpus; a score then depends on its pair alone."""
        texts = inputs.iter_texts(corpus, "corpus")
        if not self.settings.needs_corpus:
            warn("fit has no effect: these settings use no corpus statistics.")
            return self
        if self.threshold is not None:
            raise ValueError("This scorer is calibrated on its present statistics; fit a new one.")
        method = self._current(keep_fitted=False)
        statistics = fit_statistics(method, texts, method.split)
        if statistics is None:
            raise ValueError("corpus has no words to fit on.")
        self._recipe = self._recipe.bound_to(method, statistics=statistics)
        return self

    def replace(self, **options: Any) -> "WSMD":
        """A scorer with some options changed. The model is not loaded again."""
        self._current()
        return self._of(self._recipe.with_options(options))

    def with_calibration(self, calibration: Calibration | None) -> "WSMD":
        """A copy with another calibration, or none. `wsmd_metric.calibrate` fits one."""
        if calibration:
            require_calibratable(self.measures)
        method = self._current()
        return self._of(self._recipe.bound_to(method, calibration=calibration))

    def save(self, folder: str | Path, *, holds_model: bool = False) -> None:
        """Write JSON and safetensors files that `load`, `evaluate.load` and `--preset` take.

        A loaded model is saved with them, unless the folder `holds_model` already.
        """
        method = self._current()
        write_scorer(Path(folder), self._recipe, method, holds_model)

    @classmethod
    def load(cls, folder: str | Path, **options: Any) -> "WSMD":
        """Open a saved scorer. A `model` among the options must have the saved one's weights."""
        return cls._of(read_scorer(Path(folder)).with_options(options))

    def _open(self, recipe: Recipe) -> None:
        self._method = recipe.open()
        self._recipe = dataclasses.replace(recipe, probed_heads=self._method.probed_heads)

    def _current(self, keep_fitted: bool = True) -> Method:
        """The method, renewed if a lent model was trained since the last call."""
        recipe = self._recipe
        if recipe.loaded_model is not None and self._method.encoder.is_stale():
            if not (keep_fitted and (recipe.statistics or recipe.calibration)):
                recipe = dataclasses.replace(
                    recipe, statistics=None, fingerprint=None, model_label=None
                )
            self._open(recipe)
        return self._method

    def _earlier_signatures(self) -> list[str]:
        """This signature, as the first release may have written it."""
        signature, encoder = self.signature, self._method.encoder
        return [signature.replace(encoder.fingerprint, one) for one in encoder.earlier_fingerprints]

    def _read(
        self, rows: Sequence[Sequence[str]], prompt: str | None = None
    ) -> tuple[dict[str, Record], str]:
        """The record of each text in the rows, and their signature."""
        method = self._current()
        splits, statistics, _ = split_rows(method, self._recipe.statistics, rows, prompt)
        records = read_all(method, list(splits.values()), statistics)
        return dict(zip(splits, records, strict=True)), self._recipe.signature(method, statistics)

    def _encoded(self, prompt: str | None, **groups: Any) -> list[EncodedCorpus]:
        """Each group as an encoded corpus. Those given as texts are encoded together."""
        plain = {}
        for name, group in groups.items():
            if not isinstance(group, EncodedCorpus):
                groups[name] = items = inputs.as_list(group, name)
                if not all(isinstance(item, EncodedText) for item in items):
                    plain[name] = inputs.as_texts(items, name)
        if plain:
            longest = max(map(len, plain.values()))
            rows = [[g[row] for g in plain.values() if row < len(g)] for row in range(longest)]
            sentences, signature = self._read(rows, prompt)
            for name, texts in plain.items():
                groups[name] = [EncodedText(text, signature, sentences[text]) for text in texts]
        else:
            signature = self._recipe.signature(self._method)
        corpora = [
            group if isinstance(group, EncodedCorpus) else EncodedCorpus(group, signature)
            for group in groups.values()
        ]
        for corpus in corpora:
            require_signature(corpus.signature, signature)
        return corpora
