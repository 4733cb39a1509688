"""Whether an explanation's findings name what changed.

python -m benchmarks.findings [errors] [roles]
"""

import difflib
import json
import re
import warnings
from collections.abc import Iterator

import numpy as np

from wsmd_metric import WSMD, WSMDWarning

from . import data
from .measuring import Table, print_tables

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
    path, scorer = data.require(data.FOLDER / "suite" / f"menli.{use}.jsonl"), WSMD()
    triples = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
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


_TABLES: dict[str, Table] = {
    "errors": (["Error", "Triples", "Against the original", "Against its paraphrase"], error_rows),
    "roles": (['"Roles changed" in PAWS', "Other meaning", "Same meaning"], role_rows),
}

if __name__ == "__main__":
    warnings.simplefilter("ignore", WSMDWarning)
    print_tables(_TABLES)
