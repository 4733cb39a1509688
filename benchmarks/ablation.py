"""What each rule earns: the tune files, scored with one rule at a time switched off.

python -m benchmarks.ablation [baselines] [reading] [strict] [grounding]

Set `WSMD_BENCHMARK_CACHE`, since nearly all of the models' output is needed again and again.
"""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from typing import Any, NamedTuple
from unittest import mock

import numpy as np
from scipy.special import softmax

from wsmd_metric import WSMD, WSMDWarning
from wsmd_metric.encoding.reader import Reader
from wsmd_metric.encoding.splitting import Splitter
from wsmd_metric.plumbing.grouping import in_groups
from wsmd_metric.scorer import engine_of
from wsmd_metric.text.document import read_document
from wsmd_metric.text.quantities import quantities_in

from . import grounding, rules, suite
from .measuring import Table, print_tables
from .model_cache import cached_models
from .quality import entailment_alone
from .rules import Rule
from .suite import Task

# The first rows of each tune file. A summary has many sentences to check.
_ROWS = {"paws": 200, "stsb": 300, "sts3k": 300, "wmt21-zh-en": 300, "webnlg": 300}
_ROWS |= {"realsumm": 150, "summeval": 150, "nq301": 700, "menli": 500, "sugarcrepe": 200}
_RESAMPLES = 200
_WORDS_OF_A_WINDOW = 200
_BASELINE_STEP = 3  # the classifier takes long to read whole sources, so it gets every third row

Scored = dict[str, np.ndarray]  # by the name of the set


@cache
def scorer_of(preset: str) -> WSMD:
    """`grounding`'s larger classifier is twice as fast in bfloat16, and ranks the same."""
    return WSMD(preset, lang="en", dtype="bfloat16" if preset == "grounding" else "float32")


@cache
def tasks_of(preset: str) -> list[Task]:
    if preset == "grounding":
        return [grounding.task_of(name, "tune") for name in grounding.WITH_TUNE_FILES]
    return [suite.load(name, "tune").take(slice(rows)) for name, rows in _ROWS.items()]


def scores_of(preset: str, task: Task) -> np.ndarray:
    texts = task.predictions, task.references
    return scorer_of(preset).score(*texts, questions=task.questions).similarities


@cache
def with_all_rules(preset: str) -> Scored:
    return {one.name: scores_of(preset, one) for one in tasks_of(preset)}


@contextmanager
def switched_off(rule: Rule) -> Iterator[None]:
    with ExitStack() as stack:
        for target, replacement in rule.without.items():
            stack.enter_context(mock.patch(f"wsmd_metric.{target}", replacement))
        stack.callback(quantities_in.cache_clear)
        quantities_in.cache_clear()
        yield


def _reading_of(text: str) -> int:
    sentences = [(one.text.text, one.place) for one in read_document(text, "en")]
    return hash(repr([sentences, [quantities_in(text, "en", ".") for text, _ in sentences]]))


_usual_reading = cache(_reading_of)


def without_reading_rule(rule: Rule, preset: str = "strict") -> Scored:
    """Only the rows that are read otherwise are scored again."""
    scored = {name: scores.copy() for name, scores in with_all_rules(preset).items()}
    for task in tasks_of(preset):
        rows = [[one, *more] for one, more in zip(task.predictions, task.references, strict=True)]
        usual = {text: _usual_reading(text) for row in rows for text in row}
        with switched_off(rule):
            changed = {text for text, reading in usual.items() if _reading_of(text) != reading}
            touched = [at for at, row in enumerate(rows) if changed.intersection(row)]
            scored[task.name][touched] = scores_of(preset, task.take(touched))
    return scored


@contextmanager
def texts_read_once() -> Iterator[None]:
    """A rule of the check leaves each text's sentences and vectors as they are."""
    split, read = Splitter.__call__, Reader.read
    splits: dict[str, Any] = {}
    records: dict[str, Any] = {}

    def split_once(splitter: Splitter, given: Iterable[str], *_: Any) -> dict[str, Any]:
        texts = list(given)
        splits.update(split(splitter, [text for text in texts if text not in splits]))
        return {text: splits[text] for text in texts}

    def read_once(reader: Reader, texts: Sequence[Any], *more: Any) -> list[Any]:
        new = [one for one in texts if one.text not in records]
        made = read(reader, new, *more)
        records.update((one.text, record.apart()) for one, record in zip(new, made, strict=True))
        return [records[one.text] for one in texts]

    with mock.patch.object(Splitter, "__call__", split_once):  # noqa: SIM117
        with mock.patch.object(Reader, "read", read_once):
            yield


class Gain(NamedTuple):
    """What a rule adds to a preset's mean over its sets, × 100."""

    rows: int  # whose score it changes
    mean: float
    noise: float  # half of the 95% interval

    def __str__(self) -> str:
        return f"{self.mean:+.2f} ± {self.noise:.2f} ({self.rows:,})" if self.rows else "none"


def gain_over(other: Scored, preset: str) -> Gain:
    """Both sides are measured on the same resamples."""
    ours, random = with_all_rules(preset), np.random.default_rng(0)
    gains, changed = np.zeros(1 + _RESAMPLES), 0
    for task in tasks_of(preset):
        first, second = ours[task.name].round(4), other[task.name].round(4)
        if differing := int(np.sum(abs(ours[task.name] - other[task.name]) > 1e-4)):
            groups = task.groups()
            draws = random.integers(len(groups), size=(_RESAMPLES, len(groups)))
            samples = [slice(None), *(np.concatenate([groups[at] for at in one]) for one in draws)]
            gains += [task.quality(first, rows) - task.quality(second, rows) for rows in samples]
            changed += differing
    gains *= 100 / len(ours)
    return Gain(changed, gains[0], 1.96 * float(np.nanstd(gains[1:])))


def example_of(rule: Rule) -> list[str]:
    """Return the ordinary input that needs a rule, and its value with the rule and without."""
    if rule.example is None:
        return ["", ""]
    prediction, other, question, preset, measure, lang = rule.example
    scorer = WSMD(preset, lang=lang)

    def value() -> str:
        found: Any = scorer.score([prediction], [other], questions=[question]).measure(measure)
        return f"{found[0]:.2f}"

    with switched_off(rule):
        without = value()
    texts = filter(None, (question, prediction, other))
    shown = " / ".join(text.replace("\n", "⏎").replace("|", "¦") for text in texts)
    return [f"`{shown}`", f"{measure} {value()}; {without}"]


def reading_rows() -> Iterator[list[object]]:
    for rule in rules.READING:
        yield [rule.name, gain_over(without_reading_rule(rule), "strict"), *example_of(rule)]


def checking_rows(preset: str, listed: Sequence[Rule]) -> Iterator[list[object]]:
    examples = list(map(example_of, listed))
    with texts_read_once():
        with_all_rules(preset)
        for rule, example in zip(listed, examples, strict=True):
            with switched_off(rule):
                scored = with_all_rules.__wrapped__(preset)
            yield [rule.name, gain_over(scored, preset), *example]


def classifier_alone(task: Task) -> np.ndarray:
    """Return the whole answer's highest probability of entailment by a window of its source."""
    classifier: Any = engine_of(scorer_of("grounding")).method.classifier
    best = []
    for answer, passages in zip(task.predictions, task.references, strict=True):
        windows = in_groups(" ".join(passages).split(), lambda _: 1, _WORDS_OF_A_WINDOW)
        pairs = [(" ".join(window), answer) for window in windows]
        best.append(softmax(classifier.logits(pairs), axis=1)[:, 0].max() if pairs else 0)
    return np.array(best)


def baseline_rows() -> Iterator[list[str]]:
    alone: dict[str, Callable[[Task], np.ndarray]] = {
        "strict": partial(entailment_alone, scorer_of("strict")),
        "grounding": classifier_alone,
    }
    for preset, classifier in alone.items():
        figures = []
        rows = slice(None, None, _BASELINE_STEP if preset == "grounding" else 1)
        # Too few of data2txt's rows would be left.
        for task in (one.take(rows) for one in tasks_of(preset) if "data2txt" not in one.name):
            ours = scores_of(preset, task)
            columns = ours, classifier(task), grounding.word_overlap(task)
            figures.append([100 * task.quality(scores) for scores in columns])
            yield [task.name, *(f"{figure:.1f}" for figure in figures[-1])]
        yield [f"Mean, `{preset}`", *(f"{figure:.1f}" for figure in np.mean(figures, axis=0))]


_EXAMPLE = ["An input that needs it", "With; without"]
_TABLES: dict[str, Table] = {
    "baselines": (["× 100", "The preset", "Its classifier alone", "Word overlap"], baseline_rows),
    "reading": (["Rule", "Gain of `strict`", *_EXAMPLE], reading_rows),
    "strict": (["Rule", "Gain", *_EXAMPLE], partial(checking_rows, "strict", rules.STRICT)),
    "grounding": (
        ["Rule", "Gain", *_EXAMPLE],
        partial(checking_rows, "grounding", rules.GROUNDING),
    ),
}

if __name__ == "__main__":
    warnings.simplefilter("ignore", WSMDWarning)
    with cached_models():
        print_tables(_TABLES)
