"""The page's tab for a file of answers, or of other pairs of texts."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from ..explain.html import escape
from ..files.options import ReadOptions
from ..scoring.choosing import takes_questions
from . import freshness, judging, reading_controls, service, uploads
from .wording import HELP, of_file, refusal

_NO_QUESTIONS = "None in this file"
_VERDICTS, _SCORES = "Verdicts", "Similarity scores"


def build(choice: Sequence[Any]) -> None:
    """`choice` are the controls that `service.scorer_for` reads."""
    gr.Markdown(
        f"CSV, TSV, JSON Lines or Excel, with at most {service.MAX_ROWS} rows and "
        f"{uploads.MAX_FILE_BYTES >> 20} MB. It holds answers with their references, their "
        "passages or both."
    )
    upload = gr.File(label="File", elem_id="upload", height=140)
    with gr.Row():
        sheet = gr.Dropdown(
            [], label="Sheet", info=HELP["sheet"], visible="hidden", interactive=True
        )
        header = gr.Dropdown(
            list(reading_controls.HEADER),
            value=None,
            label="The first row",
            info=HELP["header"],
            visible="hidden",
            interactive=True,
        )
    with gr.Row(visible=False) as how_to_read:
        layout = reading_controls.build()
    preview = gr.HTML(elem_id="preview")
    with gr.Column(visible=False) as ready:
        with gr.Row():
            prediction = gr.Dropdown(
                [], label="Answer column", info=HELP["prediction"], interactive=True
            )
            references = gr.Dropdown(
                [],
                label="Reference columns",
                info=HELP["references"],
                multiselect=True,
                interactive=True,
            )
            sources = gr.Dropdown(
                [],
                label="Source columns",
                info=HELP["source columns"],
                multiselect=True,
                interactive=True,
            )
            question = gr.Dropdown(
                [], label="Question column", info=HELP["question column"], interactive=True
            )
        job = gr.Radio([_VERDICTS, _SCORES], value=_VERDICTS, label="Give", info=HELP["job"])
        button = gr.Button("Check the file", variant="primary")
    outcome = gr.HTML(elem_id="outcome")
    download = gr.File(label="Every row", elem_id="download", interactive=False)

    lang = choice[2]
    looked_at = [preview, header, prediction, references, sources, question, ready]
    options: dict[str, Any] = {"api_visibility": "private", "trigger_mode": "always_last"}
    upload.change(_open, [upload, lang], [sheet, how_to_read, *layout, *looked_at], **options)
    for control in (sheet, *layout):  # another table has another first row
        control.input(_look_anew, [upload, lang, sheet, *layout], looked_at, **options)
    header.input(_look, [upload, lang, sheet, header, *layout], looked_at, **options)
    inputs = [
        upload,
        job,
        prediction,
        references,
        sources,
        question,
        sheet,
        header,
        *layout,
        *choice,
    ]
    score_as_picked = partial(_score_as_picked, len(choice))
    one_at_a_time: dict[str, Any] = {"concurrency_limit": 1, "concurrency_id": "file"}
    freshness.connect(button, score_as_picked, inputs, outcome, download, **one_at_a_time)
    gr.Button(visible=False).click(
        _score_file, [upload, *choice], [outcome, download], api_name="file", **one_at_a_time
    )


def _shown(is_shown: object) -> Any:
    return True if is_shown else "hidden"


def _nothing_to_pick(html: str) -> tuple[Any, ...]:
    header = gr.update(value=None, visible="hidden")
    return html, header, None, [], [], None, gr.update(visible=False)


def _open(upload: str | None, lang: str) -> tuple[Any, ...]:
    """Reset every control for a new file, and take a first look at it."""
    layout = [reading_controls.FOUND] * reading_controls.COUNT
    try:
        names, likeliest = uploads.sheets(Path(upload)) if upload else ([], None)
        looked_at = _look_anew(upload, lang, likeliest, *layout)
    except service.BAD_INPUT as error:
        names, likeliest, looked_at = [], None, _nothing_to_pick(refusal(error, upload))
    sheet = gr.update(choices=names, value=likeliest, visible=_shown(names))
    return sheet, gr.update(visible=bool(upload)), *layout, *looked_at


def _look_anew(
    upload: str | None, lang: str, sheet: str | None, *layout: str | None
) -> tuple[Any, ...]:
    return _look(upload, lang, sheet, None, *layout)


def _look(upload: str | None, *how_to_read: Any) -> tuple[Any, ...]:
    if not upload:
        return _nothing_to_pick("")
    try:
        found = uploads.preview(Path(upload), reading_controls.reading_from(*how_to_read))
    except service.BAD_INPUT as error:
        return _nothing_to_pick(refusal(error, upload))
    header_names = {value: name for name, value in reading_controls.HEADER.items()}
    header = None if found.has_header is None else header_names[found.has_header]
    return (
        found.html,
        gr.update(value=header, visible=_shown(header)),
        gr.update(choices=found.columns, value=found.prediction),
        gr.update(choices=found.columns, value=found.references),
        gr.update(choices=found.columns, value=found.sources),
        gr.update(choices=[_NO_QUESTIONS, *found.columns], value=found.question or _NO_QUESTIONS),
        gr.update(visible=True),
    )


def _score_as_picked(
    settings_count: int,
    stamp: str,
    upload: str | None,
    job: str,
    prediction: str | None,
    references: list[str] | None,
    sources: list[str] | None,
    question: str | None,
    *values: Any,
) -> Iterator[tuple[str, Any]]:
    """`values` say how to read the file, and the last `settings_count` choose the scorer."""
    how_to_read, choice = values[:-settings_count], values[-settings_count:]
    if job == _SCORES and choice[0] == "grounding":
        references = sources or references
    if not (prediction and (references or (sources and job == _VERDICTS))):
        others = "Reference or Source" if job == _VERDICTS else "Reference"
        yield freshness.reply(stamp, refusal(f"Choose the Answer and the {others} columns.")), None
        return
    asks = job == _VERDICTS or takes_questions(choice[0], {})
    reading = replace(
        reading_controls.reading_from(choice[2], *how_to_read),
        prediction_column=[prediction],
        reference_column=references or [""],
        source_column=(sources or [""]) if job == _VERDICTS else None,
        question_column="" if question in (None, _NO_QUESTIONS) or not asks else question,
    )
    for html, output in _scored(upload, job, choice, reading):
        yield freshness.reply(stamp, html), output


def _score_file(
    upload: str | None, preset: str, model: str, lang: str, weight: float
) -> Iterator[tuple[str, Any]]:
    """The API's route, where the reader finds the columns."""
    for html, output in _scored(upload, _SCORES, (preset, model, lang, weight), ReadOptions()):
        yield html, gr.File(value=output, visible=bool(output))


def _scored(
    upload: str | None, job: str, choice: Sequence[Any], reading: ReadOptions
) -> Iterator[tuple[str, str | None]]:
    """A generator, so that our copy of the result is deleted once Gradio has taken its own."""
    if not upload:
        yield refusal("Upload a file first."), None
        return
    with tempfile.TemporaryDirectory(prefix="wsmd-") as folder:
        output = Path(folder) / f"wsmd-{job.split()[-1].lower()}.csv"
        try:
            if job == _VERDICTS:
                told = judging.file_report(Path(upload), output, choice[2], reading)
            else:
                notes = service.score_file(Path(upload), output, *choice, reading=reading)
                told = "".join(f"<p>{escape(of_file(note, upload))}</p>" for note in notes)
        except service.BAD_INPUT as error:
            yield refusal(error, upload), None
            return
        yield f'<div class="scored">{told}</div>', str(output)
