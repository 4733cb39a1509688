"""`tune` and `calibrate`."""

from collections.abc import Iterable

import numpy as np

from ..analysis.agreement import estimate_quality, measure_name, ranking_quality
from ..inputs import validation
from ..options.declaring import Head
from ..scorer import WSMD, engine_of
from ..scoring.gate import require_calibratable
from . import selection
from .logistic import fit_calibration
from .result import Tuning

MIN_PAIRS = 30
_MIN_PER_CLASS = 6
_HEADS = 8
SELECTIONS = ("heads", "layer", "range", "keep")


def tune(
    first: Iterable[str],
    second: Iterable[str],
    labels: Iterable[float] | None = None,
    *,
    scorer: WSMD | None = None,
    select: str | None = None,
    top: int | None = None,
    calibrate: bool = False,
    seed: int = 0,
) -> Tuning:
    """Rank a model's layers and heads on pairs, and choose among them.

    Args:
        first: The predictions, at least 30.
        second: One reference for each.
        labels: 0 or 1, or graded. A third of the pairs is held out to report on. Without labels,
            attention variability does the ranking.
        scorer: The default unless given. If it names `layers` or `heads`, only those compete.
        select: `heads`, `layer`, `range`, or `keep` for the scorer's own. It defaults to `heads`,
            to `keep` with `calibrate`, and to `range` without labels.
        top: How many single heads to choose; 8 unless given.
        calibrate: Whether to fit probabilities and a threshold too.
        seed: Decides which pairs are held out.

    Returns:
        The tuned scorer, with the figures behind the choice.

    Raises:
        ValueError: There are too few pairs, or the scorer has no structure to tune.
    """
    first, second = validation.as_pairs(first, second)
    checked = None if labels is None else validation.as_labels(labels)
    select = select or ("range" if checked is None else "keep" if calibrate else "heads")
    _check_request(len(first), checked, select, top, calibrate)
    scorer = (scorer or WSMD()).with_calibration(None)
    if calibrate:
        require_calibratable(scorer.measures)
    engine_of(scorer).comparer("tune")
    if scorer.settings.structure_weight == 0:
        raise ValueError("With structure_weight=0 no head affects the distance: nothing to tune.")
    candidates = _candidates(scorer, select)
    if top and top > len(candidates):
        raise ValueError(
            f"top is {top}, but there are only {len(candidates)} heads to choose from."
        )
    top = top or min(_HEADS, len(candidates))
    if checked is None:
        return _tune_without_labels(scorer, first + second, candidates, select, top)
    if calibrate and scorer.needs_fit:
        scorer.fit(first + second)  # a calibration holds for one set of statistics

    scores = scorer.replace(heads=candidates).head_scores(first, second)
    choosing, held_out = _split(checked, seed)
    seen, known = scores.take(choosing), checked[choosing]
    by_head = _as_grid(scorer, candidates, ranking_quality(-seen.distances.T, known))
    layers = sorted({layer for layer, _ in candidates})
    layer_distances = np.array(
        [seen.select([h for h in candidates if h[0] == at]).mean_distances for at in layers]
    )
    by_layer = np.full(len(by_head), np.nan)
    by_layer[layers] = np.nan_to_num(ranking_quality(-layer_distances, known))
    if select == "range":
        run = selection.best_range(layer_distances, known)
        heads = [head for head in candidates if layers[run[0]] <= head[0] <= layers[run[-1]]]
    elif select == "keep":
        heads = list(scorer.heads)
    else:
        heads = selection.best(select, candidates, by_head, by_layer, top)

    unseen, truth = scores.take(held_out), checked[held_out]
    contenders = {
        "before": -unseen.select(scorer.heads).mean_distances,
        "chosen": -unseen.select(heads).mean_distances,
    }
    tuned = scorer.replace(heads=heads)
    if calibrate:
        trial = fit_calibration(seen.select(heads), known)
        contenders["calibrated"] = trial.probabilities(unseen.select(heads))
        tuned = tuned.with_calibration(fit_calibration(scores.select(heads), checked))
    figures = {
        name: estimate_quality(ranked, truth, seed=seed) for name, ranked in contenders.items()
    }
    return Tuning(
        tuned, measure_name(checked), by_head, by_layer, figures, len(choosing), len(held_out)
    )


def calibrate(
    first: Iterable[str],
    second: Iterable[str],
    labels: Iterable[float],
    *,
    scorer: WSMD | None = None,
) -> WSMD:
    """Fit probabilities and a threshold for one task.

    Args:
        first: The predictions, at least 30.
        second: One reference for each.
        labels: 0 or 1 for each pair.
        scorer: The default unless given.

    Returns:
        A copy of the scorer that also has `probabilities` and a `threshold`.

    Raises:
        ValueError: The labels are graded, or the preset has an entailment check.
    """
    return tune(first, second, labels, scorer=scorer, calibrate=True).scorer


def _check_request(
    pairs: int, labels: np.ndarray | None, select: str, top: int | None, calibrate: bool
) -> None:
    if select not in SELECTIONS:
        raise ValueError(f"select must be one of {', '.join(SELECTIONS)}, not {select!r}.")
    if top is not None and validation.as_count(top, "top") and select != "heads":
        raise ValueError('top has no effect unless select is "heads".')
    if pairs < MIN_PAIRS:
        raise ValueError(
            f"Too few pairs: tuning needs at least {MIN_PAIRS}, and there are {pairs}."
        )
    if calibrate and (labels is None or not validation.is_binary(labels)):
        raise ValueError("Calibration needs labels of 0 and 1.")
    if labels is not None:
        validation.require_same_length(first=range(pairs), labels=labels)
        outside_commonest = pairs - np.unique(labels, return_counts=True)[1].max()
        if outside_commonest < _MIN_PER_CLASS:
            raise ValueError(
                f"Too few pairs of the rarer class: tuning needs at least {_MIN_PER_CLASS}, "
                f"and there are {outside_commonest}."
            )


def _candidates(scorer: WSMD, select: str) -> list[Head]:
    if select == "keep" or scorer.settings.layers or scorer.settings.heads:
        return list(scorer.heads)
    shape = scorer.model_shape
    return [(layer, head) for layer in range(shape.layers) for head in range(shape.heads)]


def _tune_without_labels(
    scorer: WSMD, texts: list[str], candidates: list[Head], select: str, top: int
) -> Tuning:
    variability = scorer.replace(heads=candidates).attention_variability(texts)
    by_head = _as_grid(scorer, candidates, variability)
    by_layer = np.ma.masked_invalid(by_head).mean(axis=1).filled(np.nan)
    if select == "range":
        run = selection.variable_range(by_layer)
        heads = [head for head in candidates if head[0] in run]
    elif select == "keep":
        heads = candidates
    else:
        heads = selection.best(select, candidates, by_head, by_layer, top)
    tuned = scorer.replace(heads=heads)
    return Tuning(tuned, "attention_variability", by_head, by_layer, {}, len(texts) // 2, 0)


def _as_grid(scorer: WSMD, heads: list[Head], figures: np.ndarray) -> np.ndarray:
    grid = np.full((scorer.model_shape.layers, scorer.model_shape.heads), np.nan)
    grid[tuple(np.transpose(heads))] = np.nan_to_num(figures)
    return grid


def _split(labels: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Hold out every third pair by the labels' order, so that both parts have the same mix."""
    order = np.lexsort((np.random.default_rng(seed).random(len(labels)), labels))
    return np.delete(order, slice(1, None, 3)), order[1::3]
