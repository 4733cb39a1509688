"""WSMD twins of the stock evaluators that hard-code their similarity functions.

Each takes the stock one's arguments, followed by any options of `WSMD`, and is called with a plain
`SentenceTransformer` or a `WSMDModel`. `similarity_fn_names=["wsmd", "cosine"]` reports both.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.metrics import average_precision_score, matthews_corrcoef

from ..analysis.agreement import correlations
from ..inputs import validation
from .model import WSMDModel
from .pair_evaluator import PairEvaluator, stock


class WSMDBinaryClassificationEvaluator(PairEvaluator):
    """Gives accuracy, F1 and average precision, as `BinaryClassificationEvaluator` does.

    Args:
        sentences1: The first texts.
        sentences2: One for each of them.
        labels: 1 for a similar pair, and else 0.
        name: Leads the names of the figures and of the CSV file.
        batch_size: For cosine and its kin; WSMD batches by tokens.
        show_progress_bar: Whether to show one.
        write_csv: Whether to log the figures in the folder that a call gives.
        truncate_dim: Must be `None`.
        similarity_fn_names: `wsmd`, and any stock ones to report beside it.
        **options: `preset`, and any that `WSMD` takes.

    Raises:
        ValueError: The columns differ in length, or an argument has no meaning for WSMD.
    """

    measures = (
        "accuracy", "accuracy_threshold", "f1", "precision", "recall", "f1_threshold", "ap", "mcc",
    )  # fmt: skip
    main_measure = "ap"
    file_stem = "binary_classification_evaluation"

    def __init__(
        self,
        sentences1: Sequence[str],
        sentences2: Sequence[str],
        labels: Sequence[int],
        name: str = "",
        batch_size: int = 32,
        show_progress_bar: bool = False,
        write_csv: bool = True,
        truncate_dim: int | None = None,
        similarity_fn_names: Sequence[str] | None = None,
        **options: Any,
    ) -> None:
        super().__init__(
            name, batch_size, show_progress_bar, write_csv, truncate_dim, similarity_fn_names, None,
            options,
        )  # fmt: skip
        self.sentences1, self.sentences2, self.labels = _labelled(sentences1, sentences2, labels)
        if not validation.is_binary(self.labels):
            raise ValueError("labels must be 0 or 1.")

    def measure(self, model: WSMDModel, function: str) -> dict[str, float]:
        """Return the figures for a `model` under one similarity `function`."""
        scores = self.pair_scores(model, function, self.sentences1, self.sentences2)
        search = stock.BinaryClassificationEvaluator
        accuracy = search.find_best_acc_and_threshold(scores, self.labels, True)
        f1 = search.find_best_f1_and_threshold(scores, self.labels, True)
        ap = average_precision_score(self.labels, scores)
        mcc = matthews_corrcoef(self.labels, scores >= f1[-1])
        return dict(zip(self.measures, map(float, (*accuracy, *f1, ap, mcc)), strict=True))


class WSMDEmbeddingSimilarityEvaluator(PairEvaluator):
    """Gives Pearson and Spearman, as `EmbeddingSimilarityEvaluator` does.

    Args:
        sentences1: The first texts.
        sentences2: One for each of them.
        scores: Each pair's rating.
        main_similarity: The function whose figure is the primary one.
        precision: Must be `None` or `float32`.
        name: Leads the names of the figures and of the CSV file.
        batch_size: For cosine and its kin; WSMD batches by tokens.
        show_progress_bar: Whether to show one.
        write_csv: Whether to log the figures in the folder that a call gives.
        truncate_dim: Must be `None`.
        similarity_fn_names: `wsmd`, and any stock ones to report beside it.
        **options: `preset`, and any that `WSMD` takes.

    Raises:
        ValueError: The columns differ in length, or an argument has no meaning for WSMD.
    """

    measures = ("pearson", "spearman")
    main_measure = "spearman"
    file_stem = "similarity_evaluation"
    metric_pattern = "{measure}_{function}"

    def __init__(
        self,
        sentences1: Sequence[str],
        sentences2: Sequence[str],
        scores: Sequence[float],
        batch_size: int = 16,
        main_similarity: Any = None,
        similarity_fn_names: Sequence[str] | None = None,
        name: str = "",
        show_progress_bar: bool = False,
        write_csv: bool = True,
        precision: str | None = None,
        truncate_dim: int | None = None,
        **options: Any,
    ) -> None:
        super().__init__(
            name, batch_size, show_progress_bar, write_csv, truncate_dim, similarity_fn_names,
            main_similarity, options,
        )  # fmt: skip
        if precision not in (None, "float32"):
            raise ValueError("precision quantises sentence vectors, which WSMD does not use.")
        self.sentences1, self.sentences2, self.scores = _labelled(sentences1, sentences2, scores)

    def measure(self, model: WSMDModel, function: str) -> dict[str, float]:
        """Return the figures for a `model` under one similarity `function`."""
        found = self.pair_scores(model, function, self.sentences1, self.sentences2)
        return correlations(found, self.scores)


class WSMDTripletEvaluator(PairEvaluator):
    """Gives the share of anchors that are closer to their positives, as `TripletEvaluator` does.

    Args:
        anchors: The queries.
        positives: For each, a text that should be close.
        negatives: For each, a text that should be further.
        main_similarity_function: The function whose figure is the primary one.
        main_distance_function: Its earlier name.
        margin: By how much the positive must win: one number, or one for each function.
        name: Leads the names of the figures and of the CSV file.
        batch_size: For cosine and its kin; WSMD batches by tokens.
        show_progress_bar: Whether to show one.
        write_csv: Whether to log the figures in the folder that a call gives.
        truncate_dim: Must be `None`.
        similarity_fn_names: `wsmd`, and any stock ones to report beside it.
        **options: `preset`, and any that `WSMD` takes.

    Raises:
        ValueError: The columns differ in length, or an argument has no meaning for WSMD.
    """

    measures = ("accuracy",)
    main_measure = "accuracy"
    file_stem = "triplet_evaluation"
    column_pattern = "{measure}_{function}"

    def __init__(
        self,
        anchors: Sequence[str],
        positives: Sequence[str],
        negatives: Sequence[str],
        main_similarity_function: Any = None,
        margin: float | dict[str, float] | None = None,
        name: str = "",
        batch_size: int = 16,
        show_progress_bar: bool = False,
        write_csv: bool = True,
        truncate_dim: int | None = None,
        similarity_fn_names: Sequence[str] | None = None,
        main_distance_function: Any = "deprecated",
        **options: Any,
    ) -> None:
        if main_distance_function != "deprecated":
            main_similarity_function = main_similarity_function or main_distance_function
        super().__init__(
            name, batch_size, show_progress_bar, write_csv, truncate_dim, similarity_fn_names,
            main_similarity_function, options,
        )  # fmt: skip
        self.anchors = validation.as_texts(anchors, "anchors")
        self.positives = validation.as_texts(positives, "positives")
        self.negatives = validation.as_texts(negatives, "negatives")
        validation.require_same_length(
            anchors=self.anchors, positives=self.positives, negatives=self.negatives
        )
        functions = self.similarity_fn_names
        self.margin = (
            margin if isinstance(margin, dict) else dict.fromkeys(functions, margin or 0.0)
        )
        if unused := self.margin.keys() - set(functions):
            raise ValueError(f"margin names {min(unused)!r}, which is not in similarity_fn_names.")

    def measure(self, model: WSMDModel, function: str) -> dict[str, float]:
        """Return the figures for a `model` under one similarity `function`."""
        others = self.positives + self.negatives
        scores = self.pair_scores(model, function, self.anchors * 2, others, roles=True)
        positive, negative = np.split(scores, 2)
        return {"accuracy": float(np.mean(positive > negative + self.margin.get(function, 0.0)))}


def _labelled(first: Any, second: Any, labels: Any) -> tuple[list[str], list[str], np.ndarray]:
    first, second = (
        validation.as_texts(first, "sentences1"),
        validation.as_texts(second, "sentences2"),
    )
    labels = validation.as_labels(labels)
    validation.require_same_length(sentences1=first, sentences2=second, labels=labels)
    return first, second, labels
