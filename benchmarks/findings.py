"""Whether an explanation's findings name what changed.

python -m benchmarks.findings [errors] [roles] [sentences] [report]
"""

import difflib
import random
import re
import warnings
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from wsmd_metric import WSMD, Finding, WSMDWarning, report
from wsmd_metric.text.document import sentences_of

from . import data, suite
from .measuring import Table, alternate, print_tables, ratio

_GROUPS = {"add": "Added", "drop": "Dropped", "name": "Name", "num": "Number"}
_PAWS_ROWS = 500


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def changed_words(first: str, second: str) -> set[str]:
    ours, theirs = words_of(first), words_of(second)
    edits = difflib.SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    return {w for kind, a, b, c, d in edits if kind != "equal" for w in ours[a:b] + theirs[c:d]}


def names_the_error(scorer: WSMD, wrong: str, reference: str, changed: set[str]) -> bool:
    """A contradiction quotes whole sentences, so it takes a place and never counts as a hit."""
    first_two = scorer.explain(wrong, reference).findings[:2]
    texts = (text for one in first_two if one.kind != "contradicts" for text in one.texts)
    return not changed.isdisjoint(words_of(" ".join(texts)))


def error_rows(use: str = "report") -> Iterator[list[object]]:
    """Against the paraphrase, the error has to stand out among harmless rewordings."""
    triples, scorer = data.json_lines(data.FOLDER / "suite" / f"menli.{use}.jsonl"), WSMD()
    hits: dict[str, list[list[bool]]] = {group: [] for group in _GROUPS}
    for row in (row for row in triples if row["group"] in _GROUPS):
        changed = changed_words(wrong := row["other_meaning"], row["anchor"])
        references = row["anchor"], row["same_meaning"]
        hits[row["group"]].append([names_the_error(scorer, wrong, r, changed) for r in references])
    rows = {_GROUPS[group]: found for group, found in hits.items()}
    for name, found in (rows | {"All": [one for part in hits.values() for one in part]}).items():
        yield [name, len(found), *(f"{share:.0%}" for share in np.mean(found, axis=0))]


def role_rows(use: str = "report") -> Iterator[list[str]]:
    pairs = data.read(data.PAWS_TEST if use == "report" else data.PAWS_DEV).take(slice(_PAWS_ROWS))
    explained = map(WSMD().explain, pairs.first, pairs.second)
    found = np.array([any(f.kind == "roles changed" for f in one.findings) for one in explained])
    yield ["Share of pairs", *(f"{found[pairs.labels == label].mean():.0%}" for label in (0, 1))]


def names_the_sentence(findings: list[Finding], kind: str, sentence: str) -> bool:
    """A finding must quote most of the sentence, and little else."""
    wanted = set(words_of(sentence))
    quoted = (set(words_of(finding.texts[0])) for finding in findings if finding.kind == kind)
    return any(len(words & wanted) >= 0.8 * len(words | wanted) for words in quoted)


def sentence_rows(use: str = "report") -> Iterator[list[object]]:
    """Take a sentence out of a summary, and put in one from a summary of another article."""
    scorer, draw = WSMD(), random.Random(0)
    for name in ("realsumm", "summeval"):
        task = suite.load(name, use).take(slice(None, None, 5))
        summaries = [sentences_of(text, "en") for text in task.predictions]
        hits = []
        for row, sentences in enumerate(summaries):
            if len(sentences) < 3:
                continue
            of_others = np.flatnonzero(task.segments != task.segments[row])
            foreign, kept = draw.choice(summaries[draw.choice(of_others.tolist())]), list(sentences)
            removed = kept.pop(draw.randrange(len(kept)))
            kept.insert(draw.randint(0, len(kept)), foreign)
            leading = list(scorer.explain("\n\n".join(kept), "\n\n".join(sentences)).findings[:3])
            hits.append(
                names_the_sentence(leading, "added", foreign)
                and names_the_sentence(leading, "missing", removed)
            )
        yield [name, len(hits), f"{np.mean(hits):.0%}"]


def report_rows() -> Iterator[list[str]]:
    scorer = WSMD()
    for name in ("paws", "summeval"):
        task = suite.load(name).take(slice(1000))
        rows = task.predictions, task.references
        scorer.score(rows[0][:100], rows[1][:100])
        pages: list[str] = []
        work: dict[str, Callable[[], object]] = {
            "report": partial(_add_page, pages, scorer, task),
            "score": partial(scorer.score, *rows),
        }
        times = ratio(*alternate(work, 1).values()).partition(" ")[0]
        yield [name, f"{len(rows[0]):,}", times, f"{len(pages[0].encode()) / 1e6:.2f} MB"]


def _add_page(pages: list[str], scorer: WSMD, task: suite.Task) -> None:
    pages.append(report(task.predictions, task.references, scorer=scorer).to_html())


_TABLES: dict[str, Table] = {
    "errors": (["Error", "Triples", "Against the original", "Against its paraphrase"], error_rows),
    "roles": (['"Roles changed" in PAWS', "Other meaning", "Same meaning"], role_rows),
    "sentences": (["Set", "Summaries", "Both among the first three findings"], sentence_rows),
    "report": (["Set", "Rows", "Time against scoring", "Size"], report_rows),
}

if __name__ == "__main__":
    warnings.simplefilter("ignore", WSMDWarning)
    print_tables(_TABLES)
