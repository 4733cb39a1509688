"""What the page does for a visitor, within limits that a public server needs."""

import threading
import zipfile
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..explanation.markup import escape
from ..files.excel import unpacked_bytes
from ..files.pairs import open_pairs
from ..jobs.job import run_job, work_folder
from ..notices import Trouble
from ..sample import PAWS_SAMPLE
from ..scorer import WSMD
from ..scoring.review import advice
from ..settings.presets import ENGLISH_MODEL, MULTILINGUAL_MODEL

MAX_CHARACTERS = 1000
MAX_ROWS = 500
MAX_FILE_BYTES = 1 << 20
MAX_QUEUE = 20
_MAX_UNPACKED_BYTES = 8 << 20
_MAX_DRAWN_WORDS = 120

PRESETS = ("default", "strict", "paper-wmd", "paper-wrd")
OWN_MODEL = "The preset's own"
MODELS = (
    OWN_MODEL,
    ENGLISH_MODEL,
    "sentence-transformers/all-MiniLM-L6-v2",
    "sentence-transformers/all-mpnet-base-v2",
    MULTILINGUAL_MODEL,
    "google-bert/bert-base-uncased",
)
LANGUAGES = ("en", "de", "es", "fr", "ja", "zh")

_drawing = threading.Lock()  # matplotlib's font cache is not thread-safe


def scorer_for(preset: str, model: str, lang: str, weight: float) -> WSMD:
    """A scorer of the visitor's own, on weights that all visitors share."""
    for value, choices in ((preset, PRESETS), (model, MODELS), (lang, LANGUAGES)):
        if value not in choices:
            raise ValueError(f"Choose one of: {', '.join(choices)}.")
    if preset.startswith("paper") and lang != "en":
        raise ValueError("The paper's presets are for English. Choose the default preset.")
    return _shared_scorer(preset, model, lang).replace(structure_weight=weight)


@lru_cache(maxsize=12)
def _shared_scorer(preset: str, model: str, lang: str) -> WSMD:
    scorer = WSMD(preset, model=None if model == OWN_MODEL else model, lang=lang, progress=False)
    if scorer.needs_fit:
        with open_pairs(PAWS_SAMPLE) as pairs:
            first, second = pairs.texts()
        scorer.fit(first + second)
    return scorer


def check_text(text: str, name: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise ValueError(
            f"{name} has {len(text):,} characters; the limit here is {MAX_CHARACTERS:,}."
        )


def pair_report(first: str, second: str, *choice: Any) -> str:
    """HTML. `choice` is what `scorer_for` takes."""
    for text, name in ((first, "The first text"), (second, "The second text")):
        if not (text or "").strip():
            raise ValueError(f"{name} is empty. Type a sentence in both boxes.")
        check_text(text, name)
    scorer = scorer_for(*choice)
    plain = scorer.replace(structure_weight=0).score([first], [second], quiet=True)
    explanation = scorer.explain(first, second)
    drawn = max(explanation.plan.shape) <= _MAX_DRAWN_WORDS
    kinds = Trouble(int(plain.troubles[0])).kinds
    notes = [advice(kind, [first, second], scorer.max_tokens) for kind in kinds]
    notes += [] if drawn else [f"figures are drawn for at most {_MAX_DRAWN_WORDS} words."]
    if scorer.settings.needs_corpus:
        notes += ["this preset's corpus statistics come from 400 PAWS-Wiki sentences."]
    with _drawing:
        details = explanation.to_html(with_figures=drawn)
    tiles = "".join(
        f'<div class="tile"><div class="value" id="{key}">{value:.3f}</div>{title}</div>'
        for key, title, value in (
            ("wsmd-score", "WSMD similarity", explanation.similarity),
            ("plain-score", "Without structure", plain.similarities[0]),
        )
    )
    return (
        f'<div class="tiles">{tiles}</div>'
        + "".join(f"<p>Note: {escape(note)}</p>" for note in notes)
        + f'{details}<p class="signature">{escape(explanation.signature)}</p>'
    )


def score_file(upload: Path, output: Path, *choice: Any) -> list[str]:
    """Write the scored rows to `output` as CSV, and return what to tell the visitor."""
    _check_size(upload)
    with open_pairs(upload) as pairs:
        if pairs.count > MAX_ROWS:
            raise ValueError(f"The file has {pairs.count:,} rows; the limit here is {MAX_ROWS}.")
        for pair in pairs:
            together = "".join(pair.references)
            for text in (pair.predictions[0], together):
                check_text(text, f"A text in {pairs.table.noun} {pair.number}")
        with (
            work_folder(None, restart=False) as folder,
            run_job(pairs, scorer_for(*choice), folder, print) as scored,
            output.open("wb") as file,
        ):
            pairs.table.for_excel = True
            scored.write(file, "csv")
            summary = (
                f"Scored {pairs.count:,} rows; mean similarity {scored.means()['similarity']:.3f}."
            )
            troubled = int(scored.scores().troubles.astype(bool).sum())
        return [summary, *pairs.notes] + [f"{troubled} rows have a wsmd_note."] * bool(troubled)


def _check_size(upload: Path) -> None:
    if upload.stat().st_size > MAX_FILE_BYTES:
        raise ValueError(f"The file is over the limit of {MAX_FILE_BYTES >> 20} MB.")
    with upload.open("rb") as file:
        if file.read(4).startswith((b"\x1f\x8b", b"PAR1")):
            raise ValueError("This page takes CSV, TSV, JSON Lines and Excel, without compression.")
    if zipfile.is_zipfile(upload) and unpacked_bytes(upload) > _MAX_UNPACKED_BYTES:
        raise ValueError(f"The workbook unpacks to over {_MAX_UNPACKED_BYTES >> 20} MB.")
