import csv
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
SMALL = "sentence-transformers/all-MiniLM-L6-v2"
BERT = "google-bert/bert-base-uncased"
PRESETS = ["default", "paper-wmd", "paper-wrd", "paper-synwmd", "paper-smd"]
COMMAND = [sys.executable, "-m", "wsmd_metric"]


def write_csv(path, rows, encoding="utf-8", **dialect):
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def read_csv(path, **dialect):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, **dialect))


def run_python(program, **arguments):
    run = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, timeout=300, **arguments
    )
    assert run.returncode == 0, run.stderr[-3000:]
    return run.stdout
