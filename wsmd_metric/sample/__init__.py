"""200 PAWS-Wiki pairs, for a first run. `LICENSE` beside them has their terms and credit."""

from pathlib import Path

PAWS_SAMPLE = Path(__file__).with_name("paws-wiki-sample.tsv")
