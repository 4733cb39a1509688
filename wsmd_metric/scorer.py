"""`WSMD`, the scorer: it checks what callers pass in, and hands it on."""

import dataclasses
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from . import inputs
from .encoded import EncodedCorpus, EncodedText, as_corpora, open_corpus
from .explanation import Explanation, Grounding, explain_pair, groundings_of
from .methods import Method
from .methods.grounding.method import refusal
from .methods.paper.variability import attention_variability
from .notices import progress_bar, warn
from .scoring.calibration import Calibration, require_calibratable
from .scoring.fitting import fit_statistics
from .scoring.pairs import score_pairs, similarities_of
from .scoring.recipe import Recipe
from .scoring.results import OPTIONAL_MEASURES, HeadScores, Hit, Scores
from .scoring.rows import Rows, SplitRows, score_rows, split_rows
from .scoring.search import nearest
from .scoring.sources import ground_rows, score_claims
from .settings import Head, ModelShape, Settings, short_signature
from .settings.arguments import Arguments, takes_the_arguments_of
from .storage.scorer_folder import read_scorer, recipe_for, write_scorer
from .storage.upgrading import recipe_of_pickle

Texts = Iterable[str]
Comparable = Texts | Iterable[EncodedText]


class WSMD:
    """Word and sentence Structure Mover's Distance.

    Texts may come as lists, tuples, arrays, pandas Series or `datasets` columns. A method that
    takes them raises `TypeError` for what is no text, and `ValueError` for a text of over 100,000
    characters or for lists of different lengths.

    Example:
        >>> scorer = WSMD()
        >>> others = ["The postman was chased by the dog.", "The postman chased the dog."]
        >>> passive, swapped = scorer.similarities(["The dog chased the postman."] * 2, others)
        >>> bool(passive > swapped)
        True
    """

    _recipe: Recipe
    _method: Method
    _model_prompts: Mapping[str, str] = {}  # of a sentence-transformers model that wraps this

    @takes_the_arguments_of(Arguments)
    def __init__(self, preset: str | Path = "default", **options: Any) -> None:
        """Load the models, unless another scorer has them already.

        Args:
            preset: A name in `PRESETS`, or a saved scorer's folder.
            tokenizer: That of `model`, if `model` is a loaded transformers model.
            parses: In place of a parser, each text's dependency heads.

        Raises:
            ValueError: An option is unknown, out of range, or without effect beside the others.
            OSError: A model cannot be loaded.
        """
        self._open(recipe_for(preset, options))

    def __repr__(self) -> str:
        return f"WSMD({self._recipe.signature(self._method)!r})"

    @property
    def settings(self) -> Settings:
        """The options in force: the preset's, with the caller's laid over them."""
        return self._recipe.settings

    @property
    def heads(self) -> tuple[Head, ...]:
        """The (layer, head) pairs in use."""
        return self._method.heads

    @property
    def model_shape(self) -> ModelShape:
        """The encoder's sizes."""
        return self._method.encoder.shape

    @property
    def max_tokens(self) -> int:
        """The `max_tokens` option, or else the most tokens that the encoder reads at once."""
        return self._method.reader.split.max_tokens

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
        calibrated = [] if self.threshold is None else ["probability"]
        optional = [name for name in OPTIONAL_MEASURES if name in self._method.term_names]
        return ("similarity", *calibrated, *optional)

    def score(
        self, predictions: Texts, references: Iterable[str | Texts], *, quiet: bool = False
    ) -> Scores:
        """Score each prediction against its reference.

        Args:
            predictions: The texts to judge.
            references: For each, a text or a list of texts. Of a list, each measure takes its best
                reference; under `grounding`, they are passages that count together.
            quiet: Give no warning for rows that need a look. They still show in `troubles`.

        Returns:
            Each row's similarity, precision, recall and more, with the signature.

        Raises:
            LongTextError: A text would be truncated, and `long_texts` is "error".

        Example:
            >>> reference = "The bridge closed on Monday. Drivers must use the tunnel."
            >>> scores = WSMD().score(["The bridge closed on Monday."], [reference])
            >>> bool(scores.precisions[0] > 0.95 > 0.7 > scores.recalls[0])
            True
        """
        rows, split = self._split(predictions, references, quiet)
        method, calibration = self._method, self._recipe.calibration
        if self.settings.checks_sources:
            fields = score_claims(ground_rows(method, split), split.troubles)
        else:
            fields = score_rows(method, calibration, split)
            fields["closest"] = rows.as_given(fields["closest"])
        return Scores(**fields, signature=self._recipe.signature(method, split.statistics))

    def similarities(self, first: Texts, second: Texts) -> np.ndarray:
        """Compare two lists of texts, row by row.

        Args:
            first: The predictions.
            second: One reference for each.

        Returns:
            An array with values from 0 to 1, which equal texts get.
        """
        return self.score(*inputs.as_pairs(first, second)).similarities

    def distances(self, first: Texts, second: Texts) -> np.ndarray:
        """Compare two lists of texts, row by row.

        Args:
            first: The predictions.
            second: One reference for each.

        Returns:
            An array in which lower is closer, and equal texts have 0.
        """
        return self.score(*inputs.as_pairs(first, second)).distances

    def probabilities(self, first: Texts, second: Texts) -> np.ndarray:
        """Classify pairs with a calibrated scorer.

        Args:
            first: The predictions.
            second: One reference for each.

        Returns:
            Each row's probability of label 1.

        Raises:
            ValueError: The scorer is not calibrated.
        """
        if self.threshold is None:
            raise ValueError("This scorer is not calibrated: see wsmd_metric.calibrate.")
        return np.asarray(self.score(*inputs.as_pairs(first, second)).probabilities)

    def ground(
        self, answers: Texts, sources: Iterable[str | Texts], *, quiet: bool = False
    ) -> list[Grounding]:
        """Check each answer against its source, claim by claim.

        Args:
            answers: The generated texts.
            sources: For each, a text or a list of passages that count together.
            quiet: Give no warning for rows that need a look.

        Returns:
            For each answer, its claims with their support, verdicts and evidence.

        Raises:
            ValueError: The preset is not `grounding`.

        Example:
            >>> checker = WSMD("grounding")
            >>> answer = "The shop opens at nine. Parking is free all day."
            >>> [result] = checker.ground([answer], ["Our shop is open from nine to six."])
            >>> [claim.verdict for claim in result.claims]
            ['supported', 'unsupported']
        """
        if not self.settings.checks_sources:
            raise ValueError('ground needs the preset "grounding": use WSMD("grounding").')
        answers, passages = inputs.as_rows(answers, sources, are_sources=True)
        rows, split = self._split(answers, passages, quiet)
        claims = ground_rows(self._method, split)
        signature = self._recipe.signature(self._method, split.statistics)
        return groundings_of(rows, passages, claims, split.troubles, signature)

    def explain(self, first: str, second: str | Texts) -> "Explanation | Any":
        """Show what makes two texts differ.

        Args:
            first: The prediction.
            second: Its reference; under `grounding`, its source.

        Returns:
            An `Explanation`; under `grounding`, a `Grounding`. Either prints as text, renders in a
            notebook, and has `save`.

        Raises:
            ValueError: A text has over 5,000 words. `grounding` has no such limit.

        Example:
            >>> why = WSMD().explain("Flights from Oslo to Lima", "Flights from Lima to Oslo")
            >>> print(why.findings[0])
            roles changed: "Oslo" and "Lima" have traded places
        """
        prediction = inputs.as_text(first, "first")
        if self.settings.checks_sources:
            return self.ground([prediction], [second])[0]
        _, split = self._split([prediction], [inputs.as_text(second, "second")], quiet=False)
        signature = self._recipe.signature(self._method, split.statistics)
        return explain_pair(self._method, split, signature)

    def head_scores(self, first: Texts, second: Texts) -> HeadScores:
        """Give each pair's terms at each head, from one pass.

        Args:
            first: The predictions.
            second: One reference for each.

        Returns:
            The distance, the word term and the structure term, each of shape (pairs, heads).
        """
        method = self._comparing("head_scores")
        rows = list(zip(*inputs.as_pairs(first, second), strict=True))
        split = split_rows(method, self._recipe.statistics, rows)
        pairs = [(split.splits[ours], split.splits[theirs]) for ours, theirs in rows]
        terms = score_pairs(method, pairs, method.heads, split.statistics)
        return HeadScores.of(method.heads, terms)

    def attention_variability(self, corpus: Texts) -> np.ndarray:
        """Measure how far each head's attention differs from text to text.

        Args:
            corpus: At least two different texts.

        Returns:
            For each of `heads`, a value from 0 to 1.
        """
        method = self._comparing("attention_variability")
        return attention_variability(method, inputs.as_texts(corpus, "corpus"))

    def encode(self, texts: Texts, *, prompt: str | None = None) -> EncodedCorpus:
        """Encode texts once, for `search`, `similarity_matrix` and `paired_similarities`.

        Args:
            texts: The texts.
            prompt: What the encoder reads before each, in place of the `prompt` option.

        Returns:
            A sequence of encoded texts, which can be saved.

        Raises:
            ValueError: The settings use corpus statistics, and `fit` has not fixed them.
        """
        method = self._comparing("encode")
        if self.needs_fit:
            raise ValueError("These settings use corpus statistics: call fit before encode.")
        return as_corpora(method, self._recipe, {"texts": texts}, prompt)[0]

    def load_corpus(self, path: str | Path) -> EncodedCorpus:
        """Read what `EncodedCorpus.save` wrote.

        Args:
            path: The file.

        Returns:
            The corpus. One that these options encoded under an earlier release is encoded again.

        Raises:
            ValueError: The file is damaged, or has another signature.
        """
        method = self._comparing("load_corpus")
        return open_corpus(Path(path), method, self._recipe, self._model_prompts.values())

    def similarity_matrix(self, queries: Comparable, corpus: Comparable) -> np.ndarray:
        """Compare every query with every text of a corpus.

        Args:
            queries: Texts, or encoded texts.
            corpus: Likewise.

        Returns:
            Similarities, of shape (queries, corpus).

        Raises:
            ValueError: Texts were encoded under another signature.
        """
        method = self._comparing("similarity_matrix")
        asked, searched = as_corpora(method, self._recipe, {"queries": queries, "corpus": corpus})
        matrix = np.empty((len(asked), len(searched)))
        with progress_bar(len(asked), "Comparing", " queries", self.settings.progress) as bar:
            for row, query in enumerate(asked.sentences):
                pairs = [(query, other) for other in searched.sentences]
                matrix[row] = similarities_of(method, pairs)
                bar.update()
        return matrix

    def paired_similarities(self, first: Comparable, second: Comparable) -> np.ndarray:
        """Do as `similarities`, for texts that may be encoded already.

        Args:
            first: Texts, or encoded texts.
            second: One for each of them.

        Returns:
            Each row's similarity.

        Raises:
            ValueError: Texts were encoded under another signature.
        """
        method = self._comparing("paired_similarities")
        ours, theirs = as_corpora(method, self._recipe, {"first": first, "second": second})
        inputs.require_same_length(first=ours, second=theirs)
        return similarities_of(method, list(zip(ours.sentences, theirs.sentences, strict=True)))

    def search(
        self, queries: Comparable, corpus: Comparable, *, top_k: int = 10
    ) -> list[list[Hit]]:
        """Find exactly the closest texts of a corpus, without solving most of them.

        Args:
            queries: Texts, or encoded texts.
            corpus: Likewise. Encode it once if you search it again.
            top_k: How many to find for each query.

        Returns:
            Each query's hits, closest first.

        Raises:
            ValueError: Texts were encoded under another signature.

        Example:
            >>> corpus = ["Trains from Lima to Oslo", "Cheap trains from Oslo to Lima"]
            >>> [[hit]] = WSMD().search(["Trains from Oslo to Lima"], corpus, top_k=1)
            >>> hit.row
            1
        """
        method, top_k = self._comparing("search"), inputs.as_count(top_k, "top_k")
        asked, searched = as_corpora(method, self._recipe, {"queries": queries, "corpus": corpus})
        index = searched._index_for(method)
        return [nearest(method, query, index, top_k) for query in asked.sentences]

    def fit(self, corpus: Texts) -> "WSMD":
        """Fix idf, word flow and whitening on a corpus; a score then depends on its pair alone.

        Args:
            corpus: The texts, which are read once.

        Returns:
            This scorer.

        Raises:
            ValueError: The corpus has no words, or the scorer is calibrated.
        """
        texts = inputs.iter_texts(corpus, "corpus")
        if not self.settings.needs_corpus:
            warn("fit has no effect: these settings use no corpus statistics.")
            return self
        if self.threshold is not None:
            raise ValueError("This scorer is calibrated on its present statistics; fit a new one.")
        method = self._current(keep_fitted=False)
        statistics = fit_statistics(method.reader, texts, method.reader.split)
        if statistics is None:
            raise ValueError("corpus has no words to fit on.")
        self._recipe = self._recipe.bound_to(method, statistics=statistics)
        return self

    def replace(self, **options: Any) -> "WSMD":
        """Change some options, without loading the model again.

        Args:
            **options: Any that `WSMD` takes.

        Returns:
            A new scorer.

        Raises:
            ValueError: The change would outdate what was fitted or calibrated.
        """
        self._current()
        return self._of(self._recipe.with_options(options))

    def with_calibration(self, calibration: Calibration | None) -> "WSMD":
        """Set or remove a calibration. `wsmd_metric.calibrate` fits one.

        Args:
            calibration: The new one, or `None`.

        Returns:
            A new scorer.

        Raises:
            ValueError: The preset has an entailment check.
        """
        if calibration:
            require_calibratable(self.measures)
        method = self._current()
        return self._of(self._recipe.bound_to(method, calibration=calibration))

    def save(self, folder: str | Path, *, holds_model: bool = False) -> None:
        """Write JSON and safetensors files that `load`, `evaluate.load` and `--preset` take.

        Args:
            folder: Where to write. A loaded model is saved there too.
            holds_model: Whether the folder has the model's files already.

        Raises:
            OSError: The folder cannot be written. What it held stays whole.
        """
        method = self._current()
        write_scorer(Path(folder), self._recipe, method, holds_model)

    @classmethod
    def load(cls, folder: str | Path, **options: Any) -> "WSMD":
        """Open a saved scorer, with the numbers that it had.

        Args:
            folder: What `save` wrote.
            **options: Any that `WSMD` takes. A `model` must have the saved one's weights.

        Returns:
            The scorer.

        Raises:
            FileNotFoundError: The folder holds none.
            ValueError: It is damaged, or from a later release.
        """
        return cls._of(read_scorer(Path(folder)).with_options(options))

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets the recipe, and loads the model itself.

        The signature goes along for caches that are keyed on a pickle, as that of `datasets` is.
        """
        signature = self.signature
        return self._from_recipe, (self._recipe, signature)

    @classmethod
    def _from_recipe(cls, recipe: Recipe, signature: str = "") -> "WSMD":
        """Open a pickle. Those of every release name this method; the first had no signature."""
        return cls._of(recipe_of_pickle(recipe, signature))

    @classmethod
    def _of(cls, recipe: Recipe) -> "WSMD":
        scorer = cls.__new__(cls)
        scorer._open(recipe)
        return scorer

    def _open(self, recipe: Recipe) -> None:
        self._method = recipe.open()
        self._recipe = dataclasses.replace(recipe, probed_heads=self._method.probed_heads)

    def _current(self, keep_fitted: bool = True) -> Method:
        """Return the method, renewed if a lent model was trained since the last call."""
        recipe = self._recipe
        if recipe.loaded_model is not None and self._method.encoder.is_stale():
            if not (keep_fitted and (recipe.statistics or recipe.calibration)):
                recipe = dataclasses.replace(
                    recipe, statistics=None, fingerprint=None, model_label=None
                )
            self._open(recipe)
        return self._method

    def _comparing(self, work: str) -> Method:
        """Return the method for work that needs a likeness of two texts."""
        if self.settings.checks_sources:
            raise refusal(work)
        return self._current()

    def _split(self, predictions: Any, references: Any, quiet: bool) -> tuple[Rows, SplitRows]:
        rows = Rows.of(*inputs.as_rows(predictions, references, self.settings.checks_sources))
        method = self._current()
        return rows, split_rows(method, self._recipe.statistics, rows.texts, quiet=quiet)
