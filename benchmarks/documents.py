"""The text layer on real and on long texts: spans, explanations, and how the time grows.

python -m benchmarks.documents [spans] [reports] [growth]
"""

import json
import unicodedata
import warnings
from collections.abc import Callable, Iterator
from functools import partial, reduce
from typing import Any, cast

from wsmd_metric import WSMD, WSMDWarning, report
from wsmd_metric.encoding.splitting import SplitText
from wsmd_metric.scorer import engine_of
from wsmd_metric.text.numbers import ENGLISH_SCALES

from . import data, suite
from .measuring import Table, alternate, print_tables


def faulty_spans(split: SplitText) -> list[str]:
    """Return the words and sentences whose spans do not hold them.

    A number or a date may be spelled in any way, as "two million" and "2023-07-05" are.
    """
    text, spans, faulty = split.given, iter(split.word_spans()), []
    for sentence, located in zip(split.sentences, split.located, strict=True):
        own = [next(spans) for _ in sentence.kept]
        for word, (start, end) in zip(sentence.kept_words, own, strict=True):
            is_respelled = word in ENGLISH_SCALES or any(map(str.isdigit, text[start:end]))
            is_plain = word.isalpha() and not is_respelled
            is_elsewhere = is_plain and _letters(word) not in _letters(text[start:end])
            if not 0 <= start <= end <= len(text) or is_elsewhere:
                faulty.append(word)
        low, high = located.span
        if not any(low <= start and end <= high for start, end in own):
            faulty.append(sentence.text)
    return faulty


def _letters(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return "".join(filter(str.isalpha, decomposed.casefold()))


def texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    for inner in (
        value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    ):
        yield from texts_in(inner)


def span_rows() -> Iterator[list[str]]:
    texts: dict[str, set[str]] = {"en": set(), "de": set(), "zh": set()}
    for path in data.FOLDER.glob("*/*.jsonl"):
        texts["de" if "en-de" in path.name else "en"].update(texts_in(data.json_lines(path)))
    for task in (suite.load(name, use) for name in suite.NAMES for use in ("tune", "report")):
        texts[task.lang].update(task.predictions, *task.references)
    for lang, of_lang in texts.items():
        splits = engine_of(WSMD(lang=lang)).method.reader.split(of_lang).values()
        words, faulty = (
            sum(split.word_count for split in splits),
            sum(map(faulty_spans, splits), []),
        )
        yield [lang, f"{len(splits):,}", f"{words:,}", f"{len(faulty)} {faulty[:20]}"]


def report_rows() -> Iterator[list[str]]:
    """A report explains every row."""
    for path in sorted(data.FOLDER.glob("suite/*.report.jsonl")):
        task = suite.load(name := path.name.removesuffix(".report.jsonl"))
        page = report(task.predictions, task.references, scorer=WSMD(lang=task.lang)).to_html()
        yield [name, f"{len(task.predictions):,}", f"{len(page) / 1e6:.2f}"]


def growth_rows() -> Iterator[list[str]]:
    """Each text is scored against one sentence."""
    sentences = list(dict.fromkeys(data.read(data.PAWS_DEV).first))
    forms: dict[str, Callable[[list[str]], str]] = {
        "Prose": " ".join,
        "Without punctuation": lambda part: " ".join(filter(str.isalpha, " ".join(part).split())),
        "One list": lambda part: "\n".join(f"- {sentence}" for sentence in part),
        "Nested JSON": lambda part: json.dumps(
            reduce(
                lambda inner, at: {f"a long key of level {at}": inner},
                range(40),
                cast(Any, {f"k{at}": [at, {"a": at}] for at in range(4 * len(part))}),
            )
        ),
        "A list of numbers": lambda part: ",".join(str(at * 7919) for at in range(8 * len(part))),
        "Chinese without stops": lambda part: "".join(
            filter(str.isalpha, "".join(chinese[: len(part)]))
        ),
        "One JSON object": lambda part: json.dumps(
            {f"key {at}": one for at, one in enumerate(part)}
        ),
    }
    chinese = list(dict.fromkeys(suite.load("paws-x-zh").predictions))
    for name, form in forms.items():
        scorer = WSMD(solver="numba", lang="zh" if "Chinese" in name else "en")
        scorer.score(sentences[-8:], sentences[-9:-1])
        texts = {"short": form(sentences[:70]), "long": form(sentences[70:770])}
        work = {size: partial(scorer.score, [text], sentences[:1]) for size, text in texts.items()}
        seconds = alternate(work, 1)
        sizes = len(texts["long"]) / len(texts["short"])
        yield [name, f"{sizes:.1f}×", f"{seconds['long'][0] / seconds['short'][0]:.1f}×"]


_TABLES: dict[str, Table] = {
    "spans": (["Language", "Texts", "Words", "Faulty spans"], span_rows),
    "reports": (["Set", "Rows explained", "MB"], report_rows),
    "growth": (["Text", "Characters", "Time"], growth_rows),
}

if __name__ == "__main__":
    warnings.simplefilter("ignore", WSMDWarning)
    print_tables(_TABLES)
