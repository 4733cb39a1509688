import csv
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SMALL = "sentence-transformers/all-MiniLM-L6-v2"
BERT = "google-bert/bert-base-uncased"
SMALL_CLASSIFIER = "cross-encoder/nli-deberta-v3-xsmall"
QUICK_MODELS = {SMALL, BERT, SMALL_CLASSIFIER, "sentence-transformers/all-MiniLM-L12-v2"}
PRESETS = [
    "default",
    "paper-wmd",
    "paper-wrd",
    pytest.param("paper-synwmd", marks=pytest.mark.full),  # it needs a parser
    "paper-smd",
]
PARAGRAPHS = [
    [
        "The council closed the old bridge on Monday.",
        "Engineers had found cracks in two pillars.",
        "Drivers must now use the tunnel.",
        "Repairs will take eight months.",
    ],
    [
        "Bees dance to show where the flowers are.",
        "The angle of the dance gives the direction.",
        "Its length tells the distance.",
        "Other workers then fly straight to the food.",
    ],
    [
        "Lena opened a bakery in Graz last autumn.",
        "Her rye bread sold out within a week.",
        "She soon hired two apprentices.",
        "A second shop is planned for the spring.",
    ],
]
# One sentence is invented, one is left out, a number differs, and the rest is reworded.
SUMMARIES = (
    "The council shut the old bridge on Monday after engineers discovered cracks. Some 1,200 "
    "drivers a day must now use the tunnel. The mayor has resigned over the affair. Repairs will "
    "probably go on until spring. Local shops fear that trade will suffer.",
    "Engineers found cracks in the old bridge, and the council closed it on Monday. Some 1,500 "
    "drivers a day now have to take the tunnel. A free ferry will carry cyclists. The repairs are "
    "expected to last until spring. Nearby shops worry that business will suffer.",
)
STORED = ROOT / "tests" / "stored"
COMMAND = [sys.executable, "-m", "wsmd_metric"]


def is_large(signature):
    """Whether a signature names a model that only `make test-all` downloads."""
    models = re.findall(r"model:([^@|]+)@", signature)
    return not set(models) <= QUICK_MODELS


def write_csv(path, rows, encoding="utf-8", **dialect):
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def read_csv(path, **dialect):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file, **dialect))


def run_python(program, **arguments):
    run = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, timeout=300, **arguments
    )
    assert run.returncode == 0, run.stderr[-3000:]
    return run.stdout


def small_sentence_transformer(**arguments):
    """Load a new copy, without asking the Hub about each of its files again."""
    from sentence_transformers import SentenceTransformer

    _download_small()
    return SentenceTransformer(SMALL, local_files_only=True, **arguments)


@cache
def _download_small():
    from sentence_transformers import SentenceTransformer

    SentenceTransformer(SMALL)
