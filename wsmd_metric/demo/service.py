"""What the page does for a visitor, within limits that a public server needs."""

import threading
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..explanation.html import escape
from ..files.options import ReadOptions
from ..files.pairs import open_pairs
from ..files.table import counted
from ..jobs.job import run_job, work_folder
from ..notices import Trouble
from ..sample import PAWS_SAMPLE
from ..scorer import WSMD
from ..settings.presets import ENGLISH_MODEL, MULTILINGUAL_MODEL
from . import uploads, wording

BAD_INPUT = ValueError, TypeError, OSError
MAX_CHARACTERS = 1000
MAX_ROWS = 500
MAX_FILE_BYTES = uploads.MAX_FILE_BYTES
MAX_QUEUE = 20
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
        raise ValueError("The paper's presets are for English. Set Preset to default.")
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
    notes = [wording.trouble_note(kind, [first, second], scorer.max_tokens) for kind in kinds]
    notes += [] if drawn else [f"figures are drawn for at most {_MAX_DRAWN_WORDS} words."]
    notes += _preset_notes(scorer)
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
        + "".join(f'<p class="note"><b>Note:</b> {escape(note)}</p>' for note in notes)
        + f'<p class="scale"><small>{wording.SCALE}</small></p>'
        + f'{details}<p class="signature">{escape(explanation.signature)}</p>'
    )


def _preset_notes(scorer: WSMD) -> list[str]:
    return [wording.PAPER_NOTE, wording.CORPUS_NOTE] if scorer.settings.needs_corpus else []


def score_file(
    upload: Path, output: Path, *choice: Any, reading: ReadOptions | None = None
) -> list[str]:
    """Write the scored rows to `output` as CSV, and return what to tell the visitor."""
    uploads.check_size(upload)
    scorer = scorer_for(*choice)
    with open_pairs(upload, reading) as pairs:
        if pairs.count > MAX_ROWS:
            raise ValueError(f"The file has {pairs.count:,} rows; the limit here is {MAX_ROWS}.")
        for pair in pairs:
            together = "".join(pair.references)
            for text in (pair.predictions[0], together):
                check_text(text, f"A text in {pairs.table.noun} {pair.number}")
        with (
            work_folder(None, restart=False) as folder,
            run_job(pairs, scorer, folder, print) as scored,
            output.open("wb") as file,
        ):
            pairs.table.for_excel = True
            scored.write(file, "csv")
            summary = f"Scored {counted(pairs.count, 'row')}; mean similarity {scored.means()['similarity']:.3f}."
            troubles = scored.scores().troubles
        notes = [
            f"in {count} of the rows, {wording.trouble_note(kind, [], scorer.max_tokens)}"
            for kind in Trouble
            if (count := int((troubles & kind.value).astype(bool).sum()))
        ]
        return [summary, *pairs.notes, *(f"Note: {one}" for one in notes + _preset_notes(scorer))]
