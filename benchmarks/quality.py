"""Agreement with people on every set, beside BERTScore, cosine and chrF, and each one's speed.

python -m benchmarks.quality [main] [example] [strict] [contradictions] [recall] [segments] [speed]
"""

import random
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from statistics import median
from typing import Any

import numpy as np
from scipy.special import softmax

from wsmd_metric import WSMD, WSMDWarning
from wsmd_metric.claims.verdicts import LIKELY
from wsmd_metric.scorer import engine_of
from wsmd_metric.text.document import sentences_of

from . import data, peers, suite
from .measuring import Table, alternate, print_tables, ratio, remembered
from .model_cache import cached_models
from .suite import Task

# BERTScore and the classifiers score only the first rows of these sets.
_SAMPLES = {"paws": 1000, "paws-x-de": 500, "paws-x-zh": 500}
_OURS: dict[str, tuple[str, dict[str, Any]]] = {
    "`default`": ("default", {}),
    "`default`, no structure": ("default", {"structure_weight": 0}),
    "`strict`": ("strict", {}),
    "`strict`, no structure": ("strict", {"structure_weight": 0}),
}
_NLI, _THEIRS, _SAME_MODEL = "Entailment alone", "BERTScore", "BERTScore, our model"
_COLUMNS = {
    "main": ["`default`", "`strict`", _THEIRS, _SAME_MODEL, "Cosine", "chrF"],
    "strict": ["`strict`", "`strict`, no structure", _NLI, "`default`", "`default`, no structure"],
}


@cache
def scorers(lang: str) -> dict[str, WSMD]:
    return {name: WSMD(preset, lang=lang, **more) for name, (preset, more) in _OURS.items()}


def measures(scorer: WSMD, task: Task) -> np.ndarray:
    """Similarity, then precision and recall if the preset has them."""

    def compute() -> np.ndarray:
        scores = scorer.score(task.predictions, task.references, quiet=True)
        found = scores.similarities, scores.precisions, scores.recalls
        return np.array([one for one in found if one is not None])

    return remembered((scorer.signature, task.predictions, task.references), compute)


def entailment_alone(scorer: WSMD, task: Task) -> np.ndarray:
    """Entailment less contradiction, between the whole texts, averaged over both directions."""
    classifier = engine_of(scorer).method.classifier
    assert classifier

    def compute() -> np.ndarray:
        rows = zip(task.predictions, task.references, strict=True)
        pairs = [(text, other) for text, others in rows for other in others]
        both = softmax(classifier.logits(pairs + [pair[::-1] for pair in pairs]), axis=1)
        margins = (both[:, 0] - both[:, 1]).reshape(2, -1).mean(axis=0)
        return np.maximum.reduceat(margins, np.cumsum([0, *map(len, task.references[:-1])]))

    return remembered((classifier.label, task.predictions, task.references), compute)


def is_left_out(column: str, task: Task) -> bool:
    is_slow = column in (_THEIRS, _SAME_MODEL, _NLI) or "strict" in column
    return is_slow and len(task.labels) > _SAMPLES.get(task.name, np.inf)


@cache
def our_scores(name: str, rows: int) -> dict[str, np.ndarray]:
    task = suite.load(name).take(slice(rows))
    of_lang = {k: one for k, one in scorers(task.lang).items() if not is_left_out(k, task)}
    with cached_models():
        found = {column: measures(scorer, task) for column, scorer in of_lang.items()}
        if "`strict`" in of_lang:
            found[_NLI] = entailment_alone(of_lang["`strict`"], task)[None]
    return found


def scores(column: str, task: Task) -> np.ndarray | None:
    """Rows as `measures` has them. A sample's are cut from its whole set's, where those exist."""
    rows, whole = len(task.labels), suite.load(task.name)
    model = str(scorers(task.lang)["`default`"].settings.model)
    if is_left_out(column, task):
        return None
    task = task if is_left_out(column, whole) else whole
    if column in (_THEIRS, _SAME_MODEL):
        model = peers.bertscore_model(task.lang) if column == _THEIRS else model
        found = peers.kept(peers.bertscore, task, model)[[2, 0, 1]]
    elif column == "Cosine":
        found = peers.kept(peers.cosine, task, model)[None]
    elif column == "chrF":
        found = peers.kept(peers.chrf, task)[None]
    else:
        found = our_scores(task.name, len(task.labels))[column]
    return found[:, :rows]


def cell(task: Task, found: np.ndarray | None, measure: int = 0) -> str:
    return "" if found is None else f"{task.estimate(found[measure]).percent():.1f}"


def rows_of(columns: Sequence[str]) -> Iterator[list[str]]:
    for name in suite.NAMES:
        task = suite.load(name)
        yield [name, *(cell(task, scores(column, task)) for column in columns)]
        if any(is_left_out(column, task) for column in columns):
            task = task.take(slice(_SAMPLES[name]))
            cells = (cell(task, scores(column, task)) for column in columns)
            yield [f"{name}, first {_SAMPLES[name]:,}", *cells]
        if name == suite.GENERATED[-1]:
            yield ["Mean of the five above", *map(mean_of_generated, columns)]


def mean_of_generated(column: str) -> str:
    tasks = [suite.load(name) for name in suite.GENERATED]
    found = [(task, scores(column, task)) for task in tasks]
    return f"{100 * np.mean([task.quality(one[0]) for task, one in found if one is not None]):.1f}"


def recall_rows() -> Iterator[list[str]]:
    for task in map(suite.load, ("realsumm", "nq301")):
        yield [
            task.name,
            *(cell(task, scores(one, task), 2) for one in ("`default`", "`strict`", _THEIRS)),
        ]


def segment_rows() -> Iterator[list[str]]:
    for task in map(suite.load, (*suite.GENERATED, "wmt21-en-de")):
        found = (scores(column, task) for column in _COLUMNS["main"])
        yield [
            task.name,
            *(f"{task.within_segments(one[0]).percent():.1f}" for one in found if one is not None),
        ]


def contradiction_rows() -> Iterator[list[str]]:
    """Different sentences of one article hardly ever contradict each other."""
    rows = data.json_lines(data.FOLDER / "grounding" / "qags-cnndm.report.jsonl")
    articles = (list(dict.fromkeys(sentences_of(row["sentence2"], "en"))) for row in rows)
    draw = random.Random(0)
    first, second = zip(*(draw.sample(sentences, 2) for sentences in articles), strict=True)
    contradictions = np.asarray(WSMD("strict").score(first, second, quiet=True).contradictions)
    yield [str(len(first)), f"{np.mean(contradictions > LIKELY):.1%}"]


def speed_rows() -> Iterator[list[str]]:
    """On rows spread over a set of translations, so that few references repeat."""
    task, ours = suite.load("wmt21-zh-en").take(slice(None, None, 13)), scorers("en")
    model = str(ours["`default`"].settings.model)
    rows = task.predictions, task.references
    work: dict[str, Callable[[], object]] = {
        name: partial(ours[name].score, *rows) for name in ("`default`", "`strict`")
    }
    work[_THEIRS] = partial(peers.bert_scorer(peers.bertscore_model("en")).score, *rows)
    work[_SAME_MODEL] = partial(peers.bert_scorer(model).score, *rows)
    work |= {"Cosine": partial(peers.cosine, task, model), "chrF": partial(peers.chrf, task)}
    for name in work.keys() - {_THEIRS}:  # one round of that is long enough to warm itself
        work[name]()
    seconds = alternate(work, 3)
    for name, times in seconds.items():
        yield [name, f"{len(rows[0]) / median(times):,.1f}", ratio(seconds[_THEIRS], times)]


def example_rows() -> Iterator[list[str]]:
    """The two sentences of the README."""
    texts = ["The postman was chased by the dog.", "The postman chased the dog."]
    references = ["The dog chased the postman."] * 2
    theirs = peers.bert_scorer(peers.bertscore_model("en")).score(texts, references)[2].tolist()
    for text, *scores in zip(texts, theirs, WSMD().similarities(texts, references), strict=True):
        yield [text, *(f"{score:.2f}" for score in scores)]


_TABLES: dict[str, Table] = {
    **{
        name: (["× 100", *columns], partial(rows_of, columns)) for name, columns in _COLUMNS.items()
    },
    "example": (["Text", "BERTScore", "`default`"], example_rows),
    "contradictions": (["Pairs", "`strict`"], contradiction_rows),
    "recall": (["Recall, × 100", "`default`", "`strict`", _THEIRS], recall_rows),
    "segments": (["Kendall within segments, × 100", *_COLUMNS["main"]], segment_rows),
    "speed": (["Metric", "Pairs a second", "Against BERTScore"], speed_rows),
}

if __name__ == "__main__":
    warnings.simplefilter("ignore", WSMDWarning)
    print_tables(_TABLES)
