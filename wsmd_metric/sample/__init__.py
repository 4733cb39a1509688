"""Rows for a first run: 200 PAWS-Wiki pairs, and some model-written answers of a support bot.

`LICENSE` has the terms and the credit of the pairs.
"""

from pathlib import Path

PAWS_SAMPLE = Path(__file__).with_name("paws-wiki-sample.tsv")
ANSWERS_SAMPLE = Path(__file__).with_name("answers-sample.jsonl")


def paws_sample() -> tuple[list[str], list[str], list[int]]:
    """Load 200 bundled PAWS-Wiki pairs.

    Returns:
        The first sentences, the second ones, and the labels, which are 1 for a paraphrase.
    """
    from ..files.pairs import open_pairs

    with open_pairs(PAWS_SAMPLE) as pairs:
        return *pairs.texts(), pairs.labels().astype(int).tolist()
