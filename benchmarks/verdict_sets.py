"""Answers with a label of right or wrong, in the one form that a judge takes."""

import random
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from . import data, grounding, suite
from .suite import Task

KINDS = ("chatty", "terse", "subtly wrong", "incomplete")  # of the written answers, in their order


class Answers(NamedTuple):
    task: Task
    has_sources: bool  # whether the task's other texts are passages, and not references
    lang: str = "en"

    @property
    def columns(self) -> dict[str, Any]:
        """What `Judge.check` takes beside the answers."""
        others = "sources" if self.has_sources else "references"
        return {others: self.task.references, "questions": self.task.questions}


@cache
def written(use: str, lang: str = "en") -> Task:
    """`use` is `train` or `test`. A block has a question, a reference and one of each kind."""
    text = (data.WRITTEN / f"answers-{use}.txt").read_text(encoding="utf-8")
    blocks, in_force = [], "en"
    for lines in map(str.splitlines, text.split("\n\n")[1:]):
        if lines[0].startswith("["):
            in_force = lines[0].strip("[]")
        elif in_force == lang:
            blocks.append(lines)
    return Task(
        "written",
        [answer for block in blocks for answer in block[2:]],
        [[block[1]] for block in blocks for _ in KINDS],
        np.tile([1.0, 1.0, 0.0, 0.0], len(blocks)),
        np.arange(len(blocks)).repeat(len(KINDS)),
        [block[0] for block in blocks for _ in KINDS],
    )


def written_with_sources() -> Task:
    """Hold the training answers against their references, among those of other questions.

    The chatty and the incomplete answers add words of their own, and are left out. Every second
    answer also repeats two other references, so that one wrong claim stands among right ones.
    """
    task, draw = written("train"), random.Random(0)
    references = sorted({reference for [reference] in task.references})
    rows = [at for at in range(len(task.labels)) if KINDS[at % len(KINDS)] in KINDS[1:3]]
    task, answers, sources = task.take(rows), [], []
    for at, (answer, [own]) in enumerate(zip(task.predictions, task.references, strict=True)):
        others = draw.sample([one for one in references if one != own], 4)
        stated = own if task.labels[at] else answer
        answers.append(" ".join([others[0], stated, others[1]]) if at // 2 % 2 else answer)
        sources.append(sorted([own, *others]))
    return task._replace(name="written-sources", predictions=answers, references=sources)


def chatty() -> Task:
    rows = data.json_lines(data.WRITTEN / "chatty.jsonl")
    answers, sources, labels, questions = (
        [row[name] for row in rows] for name in ("answer", "passages", "label", "question")
    )
    segments = np.arange(len(rows)) // 2
    return Task("chatty", answers, sources, np.array(labels, float), segments, questions)


def answers_of(name: str, use: str) -> Answers:
    """`use` is `tune` or `report`."""
    if name == "written":
        return Answers(written("train" if use == "tune" else "test"), has_sources=False)
    if name == "written-sources":
        return Answers(written_with_sources() if use == "tune" else chatty(), has_sources=True)
    if name in ("nq301", "triviaqa"):
        return Answers(suite.load(name, use), has_sources=False)
    return Answers(grounding.task_of(name, use), has_sources=True)
