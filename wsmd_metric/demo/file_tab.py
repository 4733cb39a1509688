"""The page's tab for a file of pairs."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import gradio as gr

from ..explanation.markup import escape
from ..files.options import ReadOptions
from . import freshness, service, uploads
from .wording import HELP, of_file, refusal

_HEADER = {"names the columns": True, "is a pair": False}


def build(choice: Sequence[Any]) -> None:
    """`choice` are the controls that `service.scorer_for` reads."""
    gr.Markdown(
        f"CSV, TSV, JSON Lines or Excel, with at most {service.MAX_ROWS} rows and "
        f"{uploads.MAX_FILE_BYTES >> 20} MB."
    )
    upload = gr.File(label="Pairs", elem_id="upload", height=140)
    with gr.Row():
        sheet = gr.Dropdown(
            [], label="Sheet", info=HELP["sheet"], visible="hidden", interactive=True
        )
        header = gr.Dropdown(
            list(_HEADER),
            value=None,
            label="The first row",
            info=HELP["header"],
            visible="hidden",
            interactive=True,
        )
    preview = gr.HTML(elem_id="preview")
    with gr.Column(visible=False) as ready:
        with gr.Row():
            prediction = gr.Dropdown(
                [], label="Prediction column", info=HELP["prediction"], interactive=True
            )
            references = gr.Dropdown(
                [],
                label="Reference columns",
                info=HELP["references"],
                multiselect=True,
                interactive=True,
            )
        button = gr.Button("Score the file", variant="primary")
    outcome = gr.HTML(elem_id="outcome")
    download = gr.File(label="Scores", elem_id="download", interactive=False)

    looked_at = [preview, header, prediction, references, ready]
    options: dict[str, Any] = {"api_visibility": "private", "trigger_mode": "always_last"}
    upload.change(_open, upload, [sheet, *looked_at], **options)
    sheet.input(_look, [upload, sheet], looked_at, **options)
    header.input(_look, [upload, sheet, header], looked_at, **options)
    inputs = [upload, sheet, header, prediction, references, *choice]
    one_at_a_time: dict[str, Any] = {"concurrency_limit": 1, "concurrency_id": "file"}
    freshness.connect(button, _score_as_picked, inputs, outcome, download, **one_at_a_time)
    gr.Button(visible=False).click(
        _score_file, [upload, *choice], [outcome, download], api_name="file", **one_at_a_time
    )


def _shown(is_shown: object) -> Any:
    return True if is_shown else "hidden"


def _nothing_to_pick(html: str) -> tuple[Any, ...]:
    return html, gr.update(value=None, visible="hidden"), None, [], gr.update(visible=False)


def _open(upload: str | None) -> tuple[Any, ...]:
    try:
        names, likeliest = uploads.sheets(Path(upload)) if upload else ([], None)
    except service.BAD_INPUT as error:
        return gr.update(value=None, visible="hidden"), *_nothing_to_pick(refusal(error, upload))
    return gr.update(choices=names, value=likeliest, visible=_shown(names)), *_look(
        upload, likeliest
    )


def _look(upload: str | None, sheet: str | None, header: str | None = None) -> tuple[Any, ...]:
    if not upload:
        return _nothing_to_pick("")
    try:
        found = uploads.preview(Path(upload), sheet, _HEADER.get(header or ""))
    except service.BAD_INPUT as error:
        return _nothing_to_pick(refusal(error, upload))
    header = next((name for name, value in _HEADER.items() if value == found.has_header), None)
    return (
        found.html,
        gr.update(value=header, visible=_shown(header)),
        gr.update(choices=found.columns, value=found.prediction),
        gr.update(choices=found.columns, value=found.references),
        gr.update(visible=True),
    )


def _score_as_picked(
    stamp: str,
    upload: str | None,
    sheet: str | None,
    header: str | None,
    prediction: str | None,
    references: list[str] | None,
    *choice: Any,
) -> Iterator[tuple[str, Any]]:
    if not (prediction and references):
        yield freshness.reply(stamp, refusal("Choose the Prediction and Reference columns.")), None
        return
    reading = ReadOptions(
        sheet=sheet,
        header=_HEADER.get(header or ""),
        prediction_column=[prediction],
        reference_column=references,
    )
    for html, output in _scored(upload, choice, reading):
        yield freshness.reply(stamp, html), output


def _score_file(
    upload: str | None, preset: str, model: str, lang: str, weight: float
) -> Iterator[tuple[str, Any]]:
    """The API's route, where the reader finds the columns."""
    for html, output in _scored(upload, (preset, model, lang, weight), ReadOptions()):
        yield html, gr.File(value=output, visible=bool(output))


def _scored(
    upload: str | None, choice: Sequence[Any], reading: ReadOptions
) -> Iterator[tuple[str, str | None]]:
    """A generator, so that our copy of the result is deleted once Gradio has taken its own."""
    if not upload:
        yield refusal("Upload a file first."), None
        return
    with tempfile.TemporaryDirectory(prefix="wsmd-") as folder:
        output = Path(folder) / "wsmd-scores.csv"
        try:
            notes = service.score_file(Path(upload), output, *choice, reading=reading)
        except service.BAD_INPUT as error:
            yield refusal(error, upload), None
            return
        told = "".join(f"<p>{escape(of_file(note, upload))}</p>" for note in notes)
        yield f'<div class="scored">{told}</div>', str(output)
