"""Whether a source supports a text: the `grounding` preset, its simpler rivals, and its costs.

python -m benchmarks.grounding [main] [sentences] [thresholds] [rivals] [speed] [length]
"""

import warnings
from collections.abc import Callable, Iterator
from functools import cache, partial
from statistics import median
from typing import Any

import numpy as np
from scipy.special import softmax

from wsmd_metric import WSMD, WSMDWarning
from wsmd_metric.common.grouping import in_groups
from wsmd_metric.common.rows import as_rows
from wsmd_metric.grounding.claims import LEAST_SUPPORT
from wsmd_metric.grounding.evidence import Source
from wsmd_metric.presets.table import ENGLISH_CLASSIFIER
from wsmd_metric.scorer import engine_of
from wsmd_metric.scoring.cache import encode_all
from wsmd_metric.scoring.entailment import ENTAILMENT, TEMPERATURE
from wsmd_metric.text.document import sentences_of

from . import data
from .measuring import Table, alternate, in_new_process, print_tables, ratio, remembered
from .suite import Task
from .thresholds import error_rates

NAMES = ("qags-cnndm", "qags-xsum", "ragtruth-summary", "ragtruth-qa", "summedits")
_WITH_SPANS = ("ragtruth-summary", "ragtruth-qa")
_THRESHOLDS = (0.1, 0.2, LEAST_SUPPORT, 0.5)
_QAGS, _RIVALS_STEP = NAMES[:2], 4  # the rivals are slow, and score every fourth row of these
_CHUNK_WORDS = 250
_ROW, _START, _END, _SUPPORT = range(4)  # columns of `claims_of`


@cache
def rows_of(name: str, use: str = "report") -> list[dict[str, Any]]:
    return data.json_lines(data.FOLDER / "grounding" / f"{name}.{use}.jsonl")


def as_task(name: str, rows: list[dict[str, Any]]) -> Task:
    segments = [str(row.get("segment", index)) for index, row in enumerate(rows)]
    return Task(
        name,
        [row["sentence1"] for row in rows],
        [[row["sentence2"]] for row in rows],
        np.array([row["label"] for row in rows], float),
        np.unique(segments, return_inverse=True)[1],
    )


@cache
def checker(is_small: bool = False) -> WSMD:
    return WSMD("grounding", entailment_model=ENGLISH_CLASSIFIER if is_small else None)


def claims_of(task: Task, scorer: WSMD) -> np.ndarray:
    """Return a row for each claim: its answer's row, the two ends of its span, and its support."""

    def compute() -> np.ndarray:
        results = enumerate(scorer.ground(task.predictions, task.references, quiet=True))
        return np.array(
            [[row, *claim.span, claim.support] for row, found in results for claim in found.claims]
        )

    return remembered(("claims", scorer.signature, task.predictions, task.references), compute)


def weakest(task: Task, scorer: WSMD) -> np.ndarray:
    claims, supports = claims_of(task, scorer), np.ones(len(task.labels))
    np.minimum.at(supports, claims[:, _ROW].astype(int), claims[:, _SUPPORT])
    return supports


def _auc(task: Task, scores: np.ndarray) -> str:
    return f"{task.estimate(scores).percent():.1f}"


def main_rows() -> Iterator[list[str]]:
    aucs = []
    for name in NAMES:
        task = as_task(name, rows_of(name))
        supports = weakest(task, checker())
        aucs.append(task.quality(supports))
        yield [name, _auc(task, supports)]
    yield ["Mean", f"{100 * np.mean(aucs):.1f}"]


def sentence_task(name: str, use: str = "report") -> tuple[Task, np.ndarray]:
    """Return every sentence with its support. One that is no claim counts as supported.

    Its label is 0 if it overlaps a part that people marked.
    """
    rows = rows_of(name, use)
    task = as_task(name, rows)
    support_at = {tuple(claim[:2]): claim[_SUPPORT] for claim in claims_of(task, checker())}
    labels, supports, segments = [], [], []
    for index, row in enumerate(rows):
        answer = row["sentence1"]
        marked = [(answer.find(part), answer.find(part) + len(part)) for part in row["unsupported"]]
        for start, end in (
            engine_of(checker()).method.reader.split([answer])[answer].sentence_spans()
        ):
            labels.append(not any(0 <= first < end and start < last for first, last in marked))
            supports.append(support_at.get((index, start), 1.0))
            segments.append(task.segments[index])
    return Task(name, [], [], np.array(labels, float), np.array(segments)), np.array(supports)


def sentence_rows() -> Iterator[list[str]]:
    aucs = []
    for task, supports in map(sentence_task, _WITH_SPANS):
        aucs.append(task.quality(supports))
        yield [task.name, f"{len(supports):,}", _auc(task, supports)]
    yield ["Mean", "", f"{100 * np.mean(aucs):.1f}"]


def threshold_rows() -> Iterator[list[str]]:
    """Give the good rows that fail and the bad ones that pass, for answers and for sentences."""
    tasks = [as_task(name, rows_of(name)) for name in NAMES]
    scored = {task.name: [(task, weakest(task, checker()))] for task in tasks}
    scored["Single sentences"] = list(map(sentence_task, _WITH_SPANS))
    for title, parts in scored.items():
        labels = np.concatenate([task.labels for task, _ in parts])
        supports = np.concatenate([found for _, found in parts])
        rates = (error_rates(supports, labels, threshold) for threshold in _THRESHOLDS)
        yield [title, *(f"{failing:.0%}; {passing:.0%}" for failing, passing in rates)]


def on_fixed_chunks(task: Task, scorer: WSMD) -> np.ndarray:
    """Give each sentence the entailment of its best chunk, and each row its weakest sentence's."""
    classifier, scores = engine_of(scorer).method.classifier, []
    assert classifier
    for answer, [source] in zip(task.predictions, task.references, strict=True):
        sentences = sentences_of(source, "en")
        chunks = list(in_groups(sentences, lambda sentence: len(sentence.split()), _CHUNK_WORDS))
        pairs = [
            (" ".join(chunk), claim) for claim in sentences_of(answer, "en") for chunk in chunks
        ]
        entailed = softmax(classifier.logits(pairs) / TEMPERATURE, axis=1)[:, ENTAILMENT]
        scores.append(entailed.reshape(-1, len(chunks)).max(axis=1).min())
    return np.array(scores)


def coverage_alone(task: Task) -> np.ndarray:
    """Give each row the lowest share of a sentence's words that its evidence has."""
    engine = engine_of(checker())
    split = engine.split(as_rows(task.predictions, task.references, engine.against))
    records = encode_all(engine.method.reader, list(split.splits.values()), (), split.statistics)
    record_of: dict[str, Any] = dict(zip(split.splits, records, strict=True))
    scores = []
    for answer, passage in (row.texts for row in split.rows):
        source = Source(record_of[passage].sentences)
        scores.append(min(source.choose(claim).coverage for claim in record_of[answer].sentences))
    return np.array(scores)


def strict_precisions(task: Task) -> Any:
    return _strict().score(task.predictions, task.references, quiet=True).precisions


@cache
def _strict() -> WSMD:
    return WSMD("strict")


def _supports(is_small: bool, task: Task) -> np.ndarray:
    return checker(is_small).score(task.predictions, task.references, quiet=True).similarities


_RIVALS: dict[str, Callable[[Task], np.ndarray]] = {
    "`grounding`": partial(_supports, False),
    "`grounding`, small classifier": partial(_supports, True),
    "Its classifier on fixed chunks": lambda task: on_fixed_chunks(task, checker()),
    "Coverage alone": coverage_alone,
    "`strict`'s precision": strict_precisions,
}


def rival_rows() -> Iterator[list[str]]:
    tasks = [as_task(name, rows_of(name)[::_RIVALS_STEP]) for name in _QAGS]
    yield ["Rows", *(str(len(task.labels)) for task in tasks), ""]
    for name, score in _RIVALS.items():
        keys = [(name, checker().signature, task.predictions, task.references) for task in tasks]
        found = [
            remembered(key, partial(score, task)) for key, task in zip(keys, tasks, strict=True)
        ]
        mean = np.mean([task.quality(scores) for task, scores in zip(tasks, found, strict=True)])
        yield [name, *map(_auc, tasks, found), f"{100 * mean:.1f}"]


def speed_rows() -> Iterator[list[str]]:
    task = as_task("qags", rows_of("qags-cnndm")[::40] + rows_of("qags-xsum")[::40])
    for score in _RIVALS.values():
        score(task.take(slice(1)))
    seconds = alternate({name: partial(score, task) for name, score in _RIVALS.items()}, 2)
    for name, times in seconds.items():
        each = f"{median(times) / len(task.labels):.2f}"
        yield [name, each, ratio(seconds["`strict`'s precision"], times)]


def time_long_source(words: int) -> None:
    """Print the seconds for one answer against that many words of articles."""
    rows = [row for name in _QAGS for row in rows_of(name)]
    articles = dict.fromkeys(row["sentence2"] for row in rows)
    passages = next(in_groups(articles, lambda article: len(article.split()), words))
    checker().score(["A dog ran home."], ["A dog ran."])
    work = partial(checker().score, [rows[0]["sentence1"]], [passages], quiet=True)
    print(alternate({"": work}, 1)[""][0])


def length_rows() -> Iterator[list[str]]:
    first = None
    for words in (5000, 50_000):
        program = f"from benchmarks import grounding; grounding.time_long_source({words})"
        _, peak, printed = in_new_process(["-c", program])
        first = first or float(printed)
        yield [
            f"{words:,}",
            f"{float(printed):.1f}",
            f"{float(printed) / first:.1f}×",
            f"{peak:.2f} GB",
        ]


_TABLES: dict[str, Table] = {
    "main": (["Set", "ROC AUC"], main_rows),
    "sentences": (["Set", "Sentences", "ROC AUC"], sentence_rows),
    "thresholds": (["Good that fail; bad that pass", *map(str, _THRESHOLDS)], threshold_rows),
    "rivals": (["ROC AUC", *_QAGS, "Mean"], rival_rows),
    "speed": (["Check", "Seconds a row", "Speed against `strict`"], speed_rows),
    "length": (["Words of the source", "Seconds", "Against 5,000", "Peak memory"], length_rows),
}

if __name__ == "__main__":
    warnings.simplefilter("ignore", WSMDWarning)
    print_tables(_TABLES)
