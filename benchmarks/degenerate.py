"""How often a mangled copy of the reference scores as high as a real second translation.

python -m benchmarks.degenerate
"""

import random
import re
import warnings
from collections.abc import Callable, Iterator

import numpy as np
from wordfreq import zipf_frequency

from wsmd_metric import WSMD, WSMDWarning

from . import data, peers
from .measuring import print_table
from .model_cache import cached_models
from .quality import measures
from .suite import Task

Mangle = Callable[[list[str], random.Random], str]
_KEYWORD_ZIPF = 5.7


def _sentence(words: list[str]) -> str:
    text = " ".join(words)
    return f"{text[:1].upper()}{text[1:]}."


def _shuffled(words: list[str], draw: random.Random) -> list[str]:
    return draw.sample(words, len(words))


def _keywords(words: list[str]) -> list[str]:
    return [word for word in words if zipf_frequency(word, "en") < _KEYWORD_ZIPF] or words


def _shuffled_pieces(words: list[str], size: int, draw: random.Random) -> str:
    pieces = [_sentence(words[start : start + size]) for start in range(0, len(words), size)]
    return " ".join(_shuffled(pieces, draw))


MAIN_KINDS: dict[str, Mangle] = {
    "Five times": lambda words, _: " ".join([_sentence(words)] * 5),
    "First half, six times": lambda words, _: " ".join(
        [_sentence(words[: (len(words) + 1) // 2])] * 6
    ),
    "Three times, no stops": lambda words, _: " ".join(words * 3),
    "Keywords": lambda words, _: " ".join(_keywords(words)),
    "Shuffled": lambda words, draw: " ".join(_shuffled(words, draw)),
    "Reversed": lambda words, _: " ".join(words[::-1]),
    "Shuffled, a word a bullet": lambda words, draw: "\n".join(
        f"- {word}" for word in _shuffled(words, draw)
    ),
    "Shuffled, a word a sentence": lambda words, draw: _shuffled_pieces(words, 1, draw),
}
OTHER_KINDS: dict[str, Mangle] = {
    "Each word twice": lambda words, _: _sentence([word for word in words for _ in range(2)]),
    "Shuffled, three words a sentence": lambda words, draw: " ".join(
        _sentence(mixed[start : start + 3])
        for mixed in [_shuffled(words, draw)]
        for start in range(0, len(words), 3)
    ),
    "Cut into threes, out of order": lambda words, draw: _shuffled_pieces(words, 3, draw),
    "Five times, each numbered": lambda words, _: "\n".join(
        f"{number}. {_sentence(words)}" for number in range(1, 6)
    ),
}
KINDS = MAIN_KINDS | OTHER_KINDS


def task(use: str = "report") -> Task:
    """Return the real translations, and then each kind's rows, all against their anchors."""
    rows = data.json_lines(data.FOLDER / "two-translations" / f"{use}.jsonl")
    anchors = [row["anchor"] for row in rows]
    predictions = [row["same_meaning"] for row in rows]
    for mangle in KINDS.values():
        draw = random.Random(0)
        predictions += [mangle(re.findall(r"\w+(?:'\w+)?", anchor), draw) for anchor in anchors]
    references = [[anchor] for anchor in anchors] * (len(KINDS) + 1)
    blank = np.zeros(len(predictions))
    return Task("two-translations", predictions, references, blank, blank, [None] * len(blank))


def shares_that_match(similarities: np.ndarray) -> np.ndarray:
    """Return, for each kind, the share of rows that score at least as high as the real one."""
    real, *mangled = similarities.reshape(len(KINDS) + 1, -1)
    return np.mean(np.array(mangled) >= real, axis=1)


def rows() -> Iterator[list[str]]:
    outputs, scorers = task(), [WSMD("default"), WSMD("strict")]
    with cached_models():
        columns = [measures(scorer, outputs)[0] for scorer in scorers]
    columns.append(peers.kept(peers.bertscore, outputs, peers.bertscore_model("en"))[2])
    by_kind = 100 * np.column_stack(list(map(shares_that_match, columns)))
    table = list(zip(KINDS, by_kind, strict=True))
    table.insert(len(MAIN_KINDS), ("Mean of the eight above", by_kind[: len(MAIN_KINDS)].mean(0)))
    for name, shares in table:
        yield [name, *(f"{share:.0f}" for share in shares)]


if __name__ == "__main__":
    warnings.simplefilter("ignore", WSMDWarning)
    print_table(["Output, % that match", "`default`", "`strict`", "BERTScore"], rows())
