"""How well scores agree with labels. Higher scores mean more similar throughout."""

import numpy as np
from scipy import stats

from ..inputs.validation import is_binary
from .significance import Estimate, bootstrap


def measure_name(labels: np.ndarray) -> str:
    return "roc_auc" if is_binary(labels) else "spearman"


def ranking_quality(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return ROC AUC for binary labels, else Spearman's correlation, along the last axis."""
    ranks = stats.rankdata(scores, axis=-1)
    with np.errstate(invalid="ignore", divide="ignore"):
        if is_binary(labels):
            positives = labels.sum(axis=-1)
            wins = (ranks * labels).sum(axis=-1) - positives * (positives + 1) / 2
            return wins / (positives * (labels.shape[-1] - positives))
        middle = (labels.shape[-1] + 1) / 2
        ours, theirs = ranks - middle, stats.rankdata(labels, axis=-1) - middle
        spread = np.sqrt((ours**2).sum(axis=-1) * (theirs**2).sum(axis=-1))
        return (ours * theirs).sum(axis=-1) / spread


def estimate_quality(
    scores: np.ndarray, labels: np.ndarray, *, resamples: int = 1000, seed: int = 0
) -> Estimate:
    """Return `ranking_quality`, with an interval from resampling the pairs."""
    return bootstrap(ranking_quality, scores, labels, resamples=resamples, seed=seed)


def agreement(similarities: np.ndarray, labels: np.ndarray) -> dict[str, float]:
    from sklearn.metrics import average_precision_score, roc_auc_score

    if is_binary(labels):
        return {
            "roc_auc": float(roc_auc_score(labels, similarities)),
            "average_precision": float(average_precision_score(labels, similarities)),
        }
    return all_correlations(similarities, labels)


def all_correlations(similarities: np.ndarray, labels: np.ndarray) -> dict[str, float]:
    kendall = float(stats.kendalltau(labels, similarities).statistic)
    return correlations(similarities, labels) | {"kendall": kendall}


def correlations(similarities: np.ndarray, labels: np.ndarray) -> dict[str, float]:
    return {
        "spearman": float(stats.spearmanr(labels, similarities).statistic),
        "pearson": float(stats.pearsonr(labels, similarities).statistic),
    }
