"""`grounding` on answers as assistants write them: roles, chatty answers and citations.

python -m benchmarks.assistants [roles] [ordinary] [chatty] [citations] [citations-tune]
"""

import random
import re
import warnings
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from wsmd_metric import WSMD, WSMDWarning
from wsmd_metric.claims.roles import Divided, Sentence, divide
from wsmd_metric.language.tables import ENGLISH
from wsmd_metric.scorer import engine_of
from wsmd_metric.text.document import read_document

from . import data, grounding, suite
from .measuring import Table, print_tables
from .model_cache import cached_models
from .written_roles import written_roles

_CITED_ANSWERS = 60


def divided(texts: list[str], lang: str) -> list[list[tuple[str, Divided]]]:
    """Return each text's sentences with their parts."""
    roles: Any = engine_of(WSMD("strict", lang=lang)).method
    documents = [
        [Sentence(one.text.text, one.place) for one in read_document(text, lang)] for text in texts
    ]
    found = iter(divide([one for document in documents for one in document], roles.roles))
    return [[(one.text, next(found)) for one in document] for document in documents]


def role_rows() -> Iterator[list[str]]:
    for lang in ("en", "de", "es", "zh"):
        written = [one for one in written_roles("test") if one.lang == lang]
        right: dict[str, list[bool]] = {"courtesy": [], "refusal": [], "frame": [], "claim": []}
        wrong = []
        for one, sentences in zip(
            written, divided([one.text for one in written], lang), strict=True
        ):
            has_claim = any(parts.claim for _, parts in sentences)
            declines = any(parts.declines for _, parts in sentences)
            is_right = {"claim": has_claim, "refusal": declines and not has_claim}
            right[one.role].append(is_right.get(one.role, not has_claim))
            wrong += [one.text] * (not right[one.role][-1])
        cells = (f"{sum(found)} of {len(found)}" if found else "" for found in right.values())
        yield [lang, *cells, " / ".join(wrong)]


def ordinary_rows() -> Iterator[list[object]]:
    """These texts state facts, but for the lead-ins and remarks of some chat models."""
    tasks = [grounding.task_of(name) for name in (*grounding.FIVE, "mtrag")]
    for task in [*tasks, suite.load("webnlg"), suite.load("nq301")]:
        sentences = dict(one for text in divided(task.predictions, "en") for one in text)
        dropped = [text for text, parts in sentences.items() if parts.claim is None]
        yield [task.name, len(sentences), len(dropped), "<br>".join(dropped)]


def chatty_rows() -> Iterator[list[str]]:
    rows = data.json_lines(data.WRITTEN / "chatty.jsonl")
    columns = ([row[name] for row in rows] for name in ("answer", "passages", "question"))
    answers, sources, questions = columns
    results = grounding.checker().ground(answers, sources, questions=questions)
    for label, name in ((1, "Faithful answers that fail"), (0, "Unfaithful ones that pass")):
        own = [one for one, row in zip(results, rows, strict=True) if row["label"] == label]
        wrong = [one for one in own if bool(one.doubtful) == label]
        shown = (one.doubtful[0].text if one.doubtful else one.answer for one in wrong)
        yield [name, f"{len(wrong)} of {len(own)}", " / ".join(map(repr, shown))]


def _with_citations(answer: str, passages: list[str], draw: random.Random | None) -> str:
    """Cite the passage that has most of a sentence's words or, with `draw`, any other.

    The sets do not say which passage a sentence rests on. So a sentence is cited only if one
    passage has over half of its words, and more of them than any other.
    """
    of_passages = list(map(ENGLISH.stems_in, passages))
    for sentence in sorted(read_document(answer, "en"), key=lambda one: one.span, reverse=True):
        stems, end = ENGLISH.stems_in(sentence.text.text), sentence.span[1]
        shared = [len(stems & of_passage) for of_passage in of_passages]
        best = int(np.argmax(shared))
        if len(stems) > 2 and shared[best] > max(len(stems) / 2, sorted(shared)[-2]):
            others = [at for at in range(len(passages)) if at != best]
            answer = f"{answer[:end]} [{(draw.choice(others) if draw else best) + 1}]{answer[end:]}"
    return answer


def citation_rows(use: str) -> Iterator[list[str]]:
    """On faithful answers that have several passages, and cite none of their own accord."""
    checker = WSMD("grounding", dtype="bfloat16") if use == "tune" else grounding.checker()
    for name in ("ragtruth-qa", "mtrag"):
        task = grounding.task_of(name, use)
        sources = [
            [part for text in passages for part in re.split(r"passage \d:", text) if part.strip()]
            for passages in task.references
        ]
        rows = [
            at
            for at, answer in enumerate(task.predictions)
            if task.labels[at]
            and len(sources[at]) > 1
            and not re.search(r"(?i)passages? \d", answer)
        ][:_CITED_ANSWERS]
        cells = []
        for draw in (None, random.Random(0)):
            answers = [_with_citations(task.predictions[at], sources[at], draw) for at in rows]
            asked = [task.questions[at] for at in rows]
            results = checker.ground(answers, [sources[at] for at in rows], questions=asked)
            flags = [claim.miscited for one in results for claim in one.claims if claim.cited]
            cells.append(f"{np.mean(flags):.1%} of {len(flags)}")
        yield [name, *cells]


_CITATIONS = ["Claims that are called miscited", "Cited rightly", "Citations shuffled"]
_TABLES: dict[str, Table] = {
    "roles": (["Right", "Courtesies", "Refusals", "Frames", "Claims", "Errors"], role_rows),
    "ordinary": (["Report file", "Sentences", "Left out", "Which"], ordinary_rows),
    "chatty": (["Answers", "Count", "Which"], chatty_rows),
    "citations": (_CITATIONS, partial(citation_rows, "report")),
    "citations-tune": (_CITATIONS, partial(citation_rows, "tune")),
}

if __name__ == "__main__":
    warnings.simplefilter("ignore", WSMDWarning)
    with cached_models():
        print_tables(_TABLES)
