"""`WSMD`, the scorer: it checks what callers pass in, and hands it to the engine."""

import dataclasses
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from . import inputs
from .encoded import EncodedCorpus, EncodedText
from .explanation import Explanation, explain_pair
from .notices import progress_bar, warn
from .scoring.calibration import Calibration
from .scoring.engine import Engine, Scores
from .scoring.pairs import HeadScores
from .scoring.recipe import Recipe
from .scoring.search import nearest
from .scoring.variability import attention_variability
from .settings import Head, ModelShape, Settings, require_signature
from .storage.corpus_file import read_corpus
from .storage.scorer_folder import read_scorer, recipe_for, write_scorer

Texts = Iterable[str]
Comparable = Texts | Iterable[EncodedText]


class Hit(NamedTuple):
    row: int
    distance: float
    similarity: float


class WSMD:
    """Word and sentence Structure Mover's Distance.

    `preset` is a name in `PRESETS` or a saved scorer's folder. `options` are the fields of
    `Settings`; `model` may also be a loaded model, given with its `tokenizer`, and `parses` may
    map each text to its words' dependency heads.
    """

    def __init__(self, preset: str | Path = "default", **options: Any) -> None:
        self._engine = Engine(recipe_for(preset, options))

    @classmethod
    def _from_recipe(cls, recipe: Recipe) -> "WSMD":
        scorer = cls.__new__(cls)
        scorer._engine = Engine(recipe)
        return scorer

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets the recipe, and loads the model itself."""
        return self._from_recipe, (self._current().recipe,)

    def __repr__(self) -> str:
        return f"WSMD({self._engine.signature()!r})"

    @property
    def settings(self) -> Settings:
        return self._engine.settings

    @property
    def heads(self) -> tuple[Head, ...]:
        """The (layer, head) pairs in use."""
        return self._engine.reader.heads

    @property
    def model_shape(self) -> ModelShape:
        return self._engine.encoder.shape

    @property
    def max_tokens(self) -> int:
        return self._engine.reader.max_tokens

    @property
    def needs_fit(self) -> bool:
        """Whether a score still depends on the other texts of the same call."""
        return self._engine.needs_fit

    @property
    def threshold(self) -> float | None:
        """The probability from which a calibrated scorer calls a pair a match."""
        calibration = self._engine.recipe.calibration
        return calibration.threshold if calibration else None

    @property
    def signature(self) -> str:
        """Names all that can change a score. Equal signatures mean comparable scores."""
        return self._current().signature()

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

        With `quiet`, empty and truncated rows show in the result's `troubles` without a warning.
        """
        texts, choices = inputs.as_rows(predictions, references)
        rows = [[text, *others] for text, others in zip(texts, choices, strict=True)]
        return self._current().score(rows, quiet)

    def head_scores(self, first: Texts, second: Texts) -> HeadScores:
        """Each pair's distance, word term and structure term at each head, from one pass."""
        return self._current().head_scores(list(zip(*inputs.as_pairs(first, second), strict=True)))

    def attention_variability(self, corpus: Texts) -> np.ndarray:
        """For each of `heads`, how far its attention differs from text to text, from 0 to 1."""
        return attention_variability(self._current().reader, inputs.as_texts(corpus, "corpus"))

    def explain(self, first: str, second: str) -> Explanation:
        """Which words and which relations make up the distance."""
        texts = inputs.as_text(first, "first"), inputs.as_text(second, "second")
        engine = self._current()
        sentences, signature = engine.read([texts])
        return explain_pair(engine.solver, texts, sentences[first], sentences[second], signature)

    def encode(self, texts: Texts, *, prompt: str | None = None) -> EncodedCorpus:
        """Encode texts once, for `search`, `similarity_matrix` and `paired_similarities`."""
        if self.needs_fit:
            raise ValueError("These settings use corpus statistics: call fit before encode.")
        return self._encoded(prompt, texts=texts)[0]

    def load_corpus(self, path: str | Path) -> EncodedCorpus:
        """Read what `EncodedCorpus.save` wrote, if its signature is this scorer's."""
        signature = self.signature
        stored = read_corpus(Path(path), signature)
        return EncodedCorpus((EncodedText(text, signature, one) for text, one in stored), signature)

    def similarity_matrix(self, queries: Comparable, corpus: Comparable) -> np.ndarray:
        """Every query against every text of the corpus, of shape (queries, corpus)."""
        asked, searched = self._encoded(None, queries=queries, corpus=corpus)
        matrix = np.empty((len(asked), len(searched)))
        with progress_bar(len(asked), "Comparing", " queries", self.settings.progress) as bar:
            for row, query in enumerate(asked.sentences):
                matrix[row] = self._engine.compare([(query, one) for one in searched.sentences])
                bar.update()
        return matrix

    def paired_similarities(self, first: Comparable, second: Comparable) -> np.ndarray:
        """Row by row, like `similarities`, for texts that are encoded already."""
        left, right = self._encoded(None, first=first, second=second)
        inputs.require_same_length(first=left, second=right)
        return self._engine.compare(list(zip(left.sentences, right.sentences, strict=True)))

    def search(
        self, queries: Comparable, corpus: Comparable, *, top_k: int = 10
    ) -> list[list[Hit]]:
        """For each query, exactly the `top_k` closest texts of the corpus, closest first."""
        top_k = inputs.as_count(top_k, "top_k")
        asked, searched = self._encoded(None, queries=queries, corpus=corpus)
        results = []
        for query in asked.sentences:
            found = nearest(self._engine.solver, query, searched.search_index, top_k)
            pairs = [(query, searched.sentences[row]) for row, _ in found]
            similarities = self._engine.similarity_of(pairs, np.array([d for _, d in found]))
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
        engine = self._current(keep_fitted=False)
        statistics = engine.fit(texts)
        if statistics is None:
            raise ValueError("corpus has no words to fit on.")
        self._engine = Engine(_bound_to_model(engine, statistics=statistics))
        return self

    def replace(self, **options: Any) -> "WSMD":
        """A scorer with some options changed. The model is not loaded again."""
        return self._from_recipe(self._current().recipe.with_options(options))

    def with_calibration(self, calibration: Calibration | None) -> "WSMD":
        """A copy with another calibration, or none. `wsmd_metric.calibrate` fits one."""
        return self._from_recipe(_bound_to_model(self._current(), calibration=calibration))

    def save(self, folder: str | Path, *, holds_model: bool = False) -> None:
        """Write JSON and safetensors files that `load`, `evaluate.load` and `--preset` take.

        A loaded model is saved with them, unless the folder `holds_model` already.
        """
        write_scorer(Path(folder), self._current(), holds_model)

    @classmethod
    def load(cls, folder: str | Path, **options: Any) -> "WSMD":
        """Open a saved scorer. A `model` among the options must have the saved one's weights."""
        return cls._from_recipe(read_scorer(Path(folder)).with_options(options))

    def _current(self, keep_fitted: bool = True) -> Engine:
        """The engine, renewed if a lent model was trained since the last call."""
        recipe = self._engine.recipe
        if recipe.loaded_model is None or not self._engine.encoder.is_stale():
            return self._engine
        if not (keep_fitted and (recipe.statistics or recipe.calibration)):
            recipe = dataclasses.replace(
                recipe, statistics=None, fingerprint=None, model_label=None
            )
        self._engine = Engine(recipe)
        return self._engine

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
            sentences, signature = self._current().read(rows, prompt)
            for name, texts in plain.items():
                groups[name] = [EncodedText(text, signature, sentences[text]) for text in texts]
        else:
            signature = self._engine.signature()
        corpora = [
            group if isinstance(group, EncodedCorpus) else EncodedCorpus(group, signature)
            for group in groups.values()
        ]
        for corpus in corpora:
            require_signature(corpus.signature, signature)
        return corpora


def _bound_to_model(engine: Engine, **fitted: Any) -> Recipe:
    return dataclasses.replace(
        engine.recipe,
        fingerprint=engine.encoder.fingerprint,
        model_label=engine.model_label,
        **fitted,
    )
