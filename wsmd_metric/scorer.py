"""`WSMD`, the scorer."""

import dataclasses
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import inputs
from .encoder import open_encoder
from .notices import progress_bar, warn
from .scoring.batching import read_all, score_pairs
from .scoring.calibration import Calibration
from .scoring.encoded import EncodedCorpus, EncodedText, require_signature
from .scoring.fitting import fit_statistics
from .scoring.fusion import make_fusion
from .scoring.pairs import HeadScores, PairSolver
from .scoring.reader import Reader
from .scoring.recipe import Recipe
from .scoring.review import review_rows
from .scoring.search import nearest
from .sentence.sentence import SplitText
from .sentence.statistics import Statistics
from .settings import PRESETS, Head, ModelShape, Settings, sign, values
from .storage.corpus_file import read_corpus
from .storage.scorer_folder import read_scorer, write_scorer

if TYPE_CHECKING:
    from .explanation import Explanation

Texts = Iterable[str]
Comparable = Texts | Iterable[EncodedText]

_SMALL_CORPUS = 100


class Scores(NamedTuple):
    """One value per row, each against the row's closest reference."""

    distances: np.ndarray
    similarities: np.ndarray
    probabilities: np.ndarray | None  # if the scorer is calibrated
    signature: str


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
        self._open(recipe_for(preset, options))

    def _open(self, recipe: Recipe) -> None:
        settings = recipe.settings
        encoder = open_encoder(settings, recipe.loaded_model, recipe.options.get("tokenizer"))
        if recipe.fingerprint not in (None, encoder.fingerprint):
            raise ValueError(
                f"This scorer was tuned, fitted or saved with another model (fingerprint "
                f"{recipe.fingerprint}) than {encoder.label}. Use that model, or make it anew."
            )
        self._reader, self._recipe = Reader(settings, encoder, recipe.parses), recipe
        self._fusion = make_fusion(settings, encoder.shape.width)

    @classmethod
    def _from_recipe(cls, recipe: Recipe) -> "WSMD":
        scorer = cls.__new__(cls)
        scorer._open(recipe)
        return scorer

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets the recipe, and loads the model itself."""
        return self._from_recipe, (self._recipe,)

    def __repr__(self) -> str:
        return f"WSMD({self.signature!r})"

    @property
    def settings(self) -> Settings:
        return self._recipe.settings

    @property
    def heads(self) -> tuple[Head, ...]:
        """The (layer, head) pairs in use."""
        return self._reader.heads

    @property
    def model_shape(self) -> ModelShape:
        return self._reader.encoder.shape

    @property
    def needs_fit(self) -> bool:
        """Whether scores still depend on the other texts of the same call."""
        return self.settings.needs_corpus and self._recipe.statistics is None

    @property
    def threshold(self) -> float | None:
        """The probability from which a calibrated scorer calls a pair a match."""
        return self._recipe.calibration.threshold if self._recipe.calibration else None

    @property
    def signature(self) -> str:
        """Scores are comparable exactly when their signatures are equal."""
        self._follow_model()
        return self._sign(self._recipe.statistics)

    def distances(self, first: Texts, second: Texts) -> np.ndarray:
        """Row by row; lower is closer."""
        return self.score(*inputs.as_pairs(first, second)).distances

    def similarities(self, first: Texts, second: Texts) -> np.ndarray:
        """Row by row, in [0, 1]; 1 for equal texts."""
        return self.score(*inputs.as_pairs(first, second)).similarities

    def probabilities(self, first: Texts, second: Texts) -> np.ndarray:
        """Row by row, the calibrated probability of label 1."""
        if not self._recipe.calibration:
            raise ValueError("This scorer is not calibrated: see wsmd_metric.calibrate.")
        return np.asarray(self.score(*inputs.as_pairs(first, second)).probabilities)

    def score(self, predictions: Texts, references: Iterable[str | Texts]) -> Scores:
        """Each prediction against its reference, or the closest of its references."""
        predictions = inputs.as_texts(predictions, "predictions")
        choices = inputs.as_references(references)
        inputs.require_same_length(predictions=predictions, references=choices)
        rows = [[text, *others] for text, others in zip(predictions, choices, strict=True)]
        scores, empty, statistics = self._score_rows(rows, self._scoring_heads)
        distances = scores.mean_distances
        similarities = self._similarity(distances, empty)
        ends = np.cumsum([len(others) for others in choices], dtype=int)
        closest = [
            end - len(others) + similarities[end - len(others) : end].argmax()
            for end, others in zip(ends, choices, strict=True)
        ]
        probabilities = None
        if calibration := self._recipe.calibration:
            probabilities = np.where(empty, 0.0, calibration.probabilities(scores))[closest]
        return Scores(
            distances[closest], similarities[closest], probabilities, self._sign(statistics)
        )

    def head_scores(self, first: Texts, second: Texts) -> HeadScores:
        """Each pair's distance, word term and structure term at each head, from one pass."""
        rows = list(zip(*inputs.as_pairs(first, second), strict=True))
        return self._score_rows(rows, self.heads)[0]

    def explain(self, first: str, second: str) -> "Explanation":
        """Which words and which relations make up the distance."""
        from .explanation import explain_pair

        texts = inputs.as_text(first, "first"), inputs.as_text(second, "second")
        splits, statistics = self._prepare([texts])
        pair = read_all(self._reader, [splits[t] for t in texts], self._scoring_heads, statistics)
        return explain_pair(self._solver, texts, pair[0], pair[1], self._sign(statistics))

    def encode(self, texts: Texts, *, prompt: str | None = None) -> EncodedCorpus:
        """Encode texts once, for `search`, `similarity_matrix` and `paired_similarities`."""
        if self.needs_fit:
            raise ValueError("These settings use corpus statistics: call fit before encode.")
        return self._encode(prompt, texts=texts)[0]

    def load_corpus(self, path: str | Path) -> EncodedCorpus:
        """Read what `EncodedCorpus.save` wrote, if its signature is this scorer's."""
        return read_corpus(Path(path), self.signature)

    def similarity_matrix(self, queries: Comparable, corpus: Comparable) -> np.ndarray:
        """Every query against every text of the corpus, of shape (queries, corpus)."""
        asked, searched = self._encode(None, queries=queries, corpus=corpus)
        matrix = np.empty((len(asked), len(searched)))
        with progress_bar(len(asked), "Comparing", " queries", self.settings.progress) as bar:
            for row, query in enumerate(asked.sentences):
                matrix[row] = self._compare([query] * len(searched), searched.sentences)
                bar.update()
        return matrix

    def paired_similarities(self, first: Comparable, second: Comparable) -> np.ndarray:
        """Row by row, like `similarities`, for texts that are encoded already."""
        left, right = self._encode(None, first=first, second=second)
        inputs.require_same_length(first=left, second=right)
        return self._compare(left.sentences, right.sentences)

    def search(
        self, queries: Comparable, corpus: Comparable, *, top_k: int = 10
    ) -> list[list[Hit]]:
        """For each query, exactly the `top_k` closest texts of the corpus, closest first."""
        try:
            top_k = values.count(top_k)
        except ValueError as expected:
            raise ValueError(f"top_k must be {expected}, not {top_k!r}.") from None
        asked, searched = self._encode(None, queries=queries, corpus=corpus)
        results = []
        for query in asked.sentences:
            found = nearest(self._solver, query, searched, top_k) if len(searched) else []
            distances = np.array([distance for _, distance in found])
            empty = [_one_is_empty(query, searched.sentences[row]) for row, _ in found]
            similarities = self._similarity(distances, np.array(empty, bool)).tolist()
            results.append([Hit(*hit, s) for hit, s in zip(found, similarities, strict=True)])
        return results

    def fit(self, corpus: Texts) -> "WSMD":
        """Fix idf, word flow and whitening on a corpus, so that a score depends on its pair alone."""
        texts = inputs.iter_texts(corpus, "corpus")
        if not self.settings.needs_corpus:
            list(texts)
            warn("fit has no effect: these settings use no corpus statistics.")
            return self
        if self._recipe.calibration:
            raise ValueError("This scorer is calibrated on its present statistics; fit a new one.")
        self._recipe = dataclasses.replace(self._recipe, fingerprint=None, model_label=None)
        self._follow_model()
        statistics = fit_statistics(self._reader, texts, self._reader.split)
        if statistics is None:
            raise ValueError("corpus has no words to fit on.")
        self._recipe = self._bound_to_model(statistics=statistics)
        return self

    def replace(self, **options: Any) -> "WSMD":
        """A scorer with some options changed, on the same loaded model where that stays."""
        return self._from_recipe(self._recipe.with_options(options))

    def with_calibration(self, calibration: Calibration) -> "WSMD":
        """A copy that gives probabilities. `wsmd_metric.calibrate` fits the calibration."""
        return self._from_recipe(self._bound_to_model(calibration=calibration))

    def save(self, folder: str | Path) -> None:
        """Write JSON and safetensors files that `load`, `evaluate.load` and `--preset` take."""
        signature = self.signature
        write_scorer(Path(folder), self._recipe, self._reader.encoder, self.heads, signature)

    @classmethod
    def load(cls, folder: str | Path, **options: Any) -> "WSMD":
        """Open a saved scorer. A `model` among the options must have the saved one's weights."""
        return cls._from_recipe(read_scorer(Path(folder)).with_options(options))

    @property
    def _scoring_heads(self) -> tuple[Head, ...]:
        return self.heads if self.settings.structure_weight or self._recipe.calibration else ()

    @property
    def _solver(self) -> PairSolver:
        threads = self.settings.threads or self._reader.encoder.threads
        return PairSolver(self._fusion, self.settings.solver, threads)

    def _bound_to_model(self, **fitted: Any) -> Recipe:
        fingerprint = self._reader.encoder.fingerprint
        return dataclasses.replace(self._recipe, fingerprint=fingerprint, **fitted)

    def _follow_model(self) -> None:
        """A lent model may be trained between two calls."""
        if self._recipe.loaded_model is not None and self._reader.encoder.is_stale():
            self._open(self._recipe)

    def _sign(self, statistics: Statistics | None) -> str:
        reader, calibration = self._reader, self._recipe.calibration
        fitted = statistics.digest if statistics and statistics.digest else "per-call"
        resolved = {
            "model": self._recipe.model_label or reader.encoder.label,
            "embedding_layer": reader.embedding_layer,
            "max_tokens": reader.max_tokens,
            "parser": reader.parser.label if reader.parser else None,
            "statistics": fitted if self.settings.needs_corpus else None,
            "calibration": calibration.digest if calibration else None,
        }
        return sign(self.settings, self._scoring_heads, self.model_shape.heads, resolved)

    def _prepare(
        self, rows: Sequence[Sequence[str]], prompt: str | None = None
    ) -> tuple[dict[str, SplitText], Statistics]:
        """Split the rows' texts, and find the statistics to read them with."""
        self._follow_model()
        texts = [text for row in rows for text in row]
        splits = self._reader.split(texts, prompt)
        review_rows(self._reader, rows, splits)
        if not self.needs_fit:
            return splits, self._recipe.statistics or Statistics()
        if 0 < len(splits) < _SMALL_CORPUS:
            warn(
                f"Corpus statistics come from only {len(splits)} distinct texts, and change with "
                "them. For steady scores, call fit on a larger corpus first."
            )
        return splits, fit_statistics(self._reader, texts, lambda _: splits) or Statistics()

    def _score_rows(
        self, rows: Sequence[Sequence[str]], heads: tuple[Head, ...]
    ) -> tuple[HeadScores, np.ndarray, Statistics]:
        """Each row's first text against each of its others, and which pairs have one empty text."""
        splits, statistics = self._prepare(rows)
        pairs = [(splits[row[0]], splits[other]) for row in rows for other in row[1:]]
        terms = score_pairs(self._reader, self._solver, pairs, heads, statistics)
        empty = [bool(first.words.texts) != bool(second.words.texts) for first, second in pairs]
        return HeadScores(heads, *terms), np.array(empty, bool), statistics

    def _encode(self, prompt: str | None, **groups: Any) -> list[EncodedCorpus]:
        """Each group as an encoded corpus. Those given as texts are encoded together."""
        listed = {
            name: group if isinstance(group, EncodedCorpus) else inputs.as_list(group, name)
            for name, group in groups.items()
        }
        plain = {
            name: inputs.as_texts(group, name)
            for name, group in listed.items()
            if not isinstance(group, EncodedCorpus)
            and not (group and all(isinstance(item, EncodedText) for item in group))
        }
        signature = self._sign(self._recipe.statistics)
        if plain:
            longest = max(map(len, plain.values()))
            rows = [[g[row] for g in plain.values() if row < len(g)] for row in range(longest)]
            splits, statistics = self._prepare(rows, prompt)
            read = read_all(self._reader, list(splits.values()), self._scoring_heads, statistics)
            sentences, signature = dict(zip(splits, read, strict=True)), self._sign(statistics)
            for name, texts in plain.items():
                listed[name] = [EncodedText(text, signature, sentences[text]) for text in texts]
        corpora = [
            group if isinstance(group, EncodedCorpus) else EncodedCorpus(group, signature)
            for group in listed.values()
        ]
        for corpus in corpora:
            require_signature(corpus.signature, signature)
        return corpora

    def _compare(self, first: Sequence[Any], second: Sequence[Any]) -> np.ndarray:
        pairs = list(zip(first, second, strict=True))
        empty = np.array([_one_is_empty(*pair) for pair in pairs], bool)
        return self._similarity(self._solver.distances(pairs), empty)

    def _similarity(self, distances: np.ndarray, one_is_empty: np.ndarray) -> np.ndarray:
        return np.where(one_is_empty, 0.0, self._fusion.similarity(distances))


def _one_is_empty(first: Any, second: Any) -> bool:
    return bool(first.words) != bool(second.words)


def recipe_for(preset: str | Path, options: dict[str, Any]) -> Recipe:
    """Check a preset or saved folder and its options, without loading a model."""
    is_folder = str(preset) not in PRESETS and Path(preset).is_dir()
    return (read_scorer(Path(preset)) if is_folder else Recipe(str(preset), {})).with_options(
        options
    )
