"""The sentences that `written/` has for each role."""

import re
from typing import NamedTuple

from . import data


class Labelled(NamedTuple):
    text: str
    role: str
    lang: str


def written_roles(use: str) -> list[Labelled]:
    """`use` is `train` or `test`. A line such as `[refusal de]` labels the lines below it."""
    sentences, role, lang = [], "", ""
    for line in (data.WRITTEN / f"roles-{use}.txt").read_text(encoding="utf-8").splitlines():
        if heading := re.fullmatch(r"\[(\w+) (\w+)\]", line):
            role, lang = heading.groups()
        elif line and role:
            sentences.append(Labelled(line, role, lang))
    return sentences
