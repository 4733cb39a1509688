"""What the page does for a visitor, within limits that a public server needs."""

import threading
from collections import Counter
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import wordfreq
from babel import Locale

from ..explain.html import escape
from ..explain.markup import MOST_DRAWN_WORDS
from ..files.options import ReadOptions
from ..files.pairs import Pairs, open_pairs
from ..inputs.rows import Against
from ..jobs.job import run_job, work_folder
from ..plumbing.notices import Trouble, counted
from ..sample import PAWS_SAMPLE
from ..scorer import WSMD, engine_of
from ..scoring.choosing import takes_questions
from ..scoring.presets import ENGLISH_MODEL, MULTILINGUAL_MODEL
from . import uploads, wording

BAD_INPUT = ValueError, TypeError, OSError
MAX_CHARACTERS = 15_000
# Of a file's predictions. Against a source, a larger model reads each sentence.
_MAX_FILE_CHARACTERS = {Against.REFERENCES: 500_000, Against.PASSAGES: 50_000}
MAX_ROWS = 500
MAX_FILE_BYTES = uploads.MAX_FILE_BYTES
MAX_QUEUE = 20

PRESETS = ("default", "strict", "grounding", "paper-wmd", "paper-wrd")
OWN_MODEL = "The preset's own"
MODELS = (
    OWN_MODEL,
    ENGLISH_MODEL,
    "sentence-transformers/all-MiniLM-L6-v2",
    "sentence-transformers/all-mpnet-base-v2",
    MULTILINGUAL_MODEL,
    "google-bert/bert-base-uncased",
)
# Those with a list of word frequencies, by their codes.
LANGUAGES = {
    code: Locale("en").languages[code]
    for code in ("en", *sorted({*wordfreq.available_languages("small"), "hr"} - {"en", "sh"}))
}

_drawing = threading.Lock()  # matplotlib's font cache is not thread-safe


def scorer_for(preset: str, model: str, lang: str, weight: float) -> WSMD:
    """Return a scorer of the visitor's own, on weights that all visitors share."""
    for value, choices in ((preset, PRESETS), (model, MODELS), (lang, LANGUAGES)):
        if value not in choices:
            raise ValueError(f"Choose one of: {', '.join(choices)}.")
    if preset.startswith("paper") and lang != "en":
        raise ValueError("The paper's presets are for English. Set Preset to default.")
    scorer = _shared_scorer(preset, model, lang)
    return scorer.replace(structure_weight=weight if scorer.heads else None)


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


def pair_report(first: str, second: str, *choice: Any, question: str | None = None) -> str:
    """Return the HTML for two texts. `choice` is what `scorer_for` takes."""
    for text, name in ((first, "The first text"), (second, "The second text")):
        if not (text or "").strip():
            raise ValueError(f"{name} is empty. Type a sentence in both boxes.")
        check_text(text, name)
    check_text(question or "", "The question")
    scorer = scorer_for(*choice)
    report = _REPORTS[engine_of(scorer).against](scorer, first, second, question)
    in_force = wording.in_force(LANGUAGES[choice[2]], f"the preset {choice[0]}")
    return f'{in_force}{report}<p class="signature">{escape(scorer.signature)}</p>'


def _similarity_report(scorer: WSMD, first: str, second: str, question: str | None) -> str:
    plain = scorer.replace(structure_weight=0).score(
        [first], [second], questions=[question], quiet=True
    )
    explanation = scorer.explain(first, second, question=question)
    with _drawing:
        details = explanation.to_html(with_figures=max(explanation.plan.shape) <= MOST_DRAWN_WORDS)
    return (
        _tiles(
            ("wsmd-score", "WSMD similarity", explanation.similarity),
            ("plain-score", "Without structure", plain.similarities[0]),
        )
        + _notes(scorer, Trouble(int(plain.troubles[0])), [first, second])
        + f'<p class="scale"><small>{wording.SCALE}</small></p>{details}'
    )


def _grounding_report(scorer: WSMD, answer: str, source: str, question: str | None) -> str:
    [grounding] = scorer.ground([answer], [source], questions=[question], quiet=True)
    return (
        _tiles(("wsmd-score", "Support of the weakest claim", grounding.support))
        + _notes(scorer, grounding.troubles, [answer, source])
        + f'<p class="scale"><small>{wording.SUPPORT_SCALE}</small></p>{grounding.to_html()}'
    )


_REPORTS = {Against.REFERENCES: _similarity_report, Against.PASSAGES: _grounding_report}


def _tiles(*figures: tuple[str, str, float]) -> str:
    tiles = (
        f'<div class="tile"><div class="value" id="{key}">{value:.3f}</div>{title}</div>'
        for key, title, value in figures
    )
    return f'<div class="tiles">{"".join(tiles)}</div>'


def _notes(scorer: WSMD, troubles: Trouble, texts: list[str]) -> str:
    notes = [wording.trouble_note(kind, texts, scorer.max_tokens) for kind in troubles.kinds]
    notes += _preset_notes(scorer)
    return "".join(map(wording.note, notes))


def _preset_notes(scorer: WSMD) -> list[str]:
    settings = scorer.settings
    notes = [wording.PAPER_NOTE, wording.CORPUS_NOTE] if settings.needs_corpus else []
    if settings.lang != "en" and settings.model != MULTILINGUAL_MODEL:
        notes.append(wording.ENGLISH_MODEL_NOTE)
    return notes


def check_size(pairs: Pairs) -> None:
    if pairs.count > MAX_ROWS:
        raise ValueError(f"The file has {pairs.count:,} rows; the limit here is {MAX_ROWS}.")
    for pair in pairs:
        for text in (pair.row.prediction, "".join(pair.row.others), pair.row.question or ""):
            check_text(text, f"A text in {pairs.table.noun} {pair.number}")
    size = sum(len(pair.row.prediction) for pair in pairs)
    limit = _MAX_FILE_CHARACTERS[pairs.against]
    if size > limit:
        raise ValueError(f"The predictions have {size:,} characters; the limit here is {limit:,}.")


def score_file(
    upload: Path, output: Path, *choice: Any, reading: ReadOptions | None = None
) -> list[str]:
    """Write the scored rows to `output` as CSV, and return what to tell the visitor."""
    uploads.check_size(upload)
    scorer = scorer_for(*choice)
    reading = replace(reading or ReadOptions(), lang=scorer.settings.lang)
    against, asks = engine_of(scorer).against, takes_questions(choice[0], {})
    with open_pairs(upload, reading, against=against, questions=asks) as pairs:
        check_size(pairs)
        with (
            work_folder(None, restart=False) as folder,
            run_job(pairs, scorer, folder, print) as scored,
            output.open("wb") as file,
        ):
            pairs.table.for_excel = True
            scored.write(file, "csv")
            measure = engine_of(scorer).method.score_name
            scores = scored.scores()
        summary = f"Scored {counted(pairs.count, 'row')}; mean {measure} {scores.mean():.3f}."
        counts = Counter(
            kind for flags in scores.troubles.tolist() for kind in Trouble(flags).kinds
        )
        notes = [
            f"in {count} of the rows, {wording.trouble_note(kind, [], scorer.max_tokens)}"
            for kind, count in sorted(counts.items())
        ]
        summary += f" The preset is {choice[0]}, and the language {LANGUAGES[choice[2]]}."
        return [summary, *pairs.notes, *(f"Note: {note}" for note in notes + _preset_notes(scorer))]
