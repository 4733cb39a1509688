"""The Gradio page."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gradio as gr

from ..explanation.markup import escape
from ..files.table import ReadError
from ..settings import Settings
from . import service

_WEIGHT = Settings().structure_weight
_INTRODUCTION = """
# WSMD: who did what to whom?
A similarity from 0 to 1 that compares two texts by their words **and** by how an encoder's
attention links those words.
"""
EXAMPLES = {
    "Swapped roles": ["The dog chased the postman.", "The postman chased the dog.", "en"],
    "Passive, same meaning": [
        "The dog chased the postman.",
        "The postman was chased by the dog.",
        "en",
    ],
    "Reversed direction": ["Flights from Oslo to Lima", "Flights from Lima to Oslo", "en"],
    "German": ["Der Hund jagte den Briefträger.", "Der Briefträger jagte den Hund.", "de"],
    "Chinese": ["警察抓住了小偷。", "小偷抓住了警察。", "zh"],
    "It gets this one wrong: same meaning": ["Anna married Peter.", "Peter married Anna.", "en"],
}
_STYLE = """
.gradio-container { max-width: 980px !important;
                    margin: auto !important; width: 100% !important }
.tiles { display: flex; gap: 12px; margin-bottom: 12px }
.tile { flex: 1; padding: 10px; text-align: center; border-radius: 8px;
        background: var(--background-fill-secondary);
        border: 1px solid var(--border-color-primary) }
.tile .value { font-size: 2em; font-weight: 600 }
.refusal { padding: 10px; border-left: 4px solid #c0392b; overflow-wrap: anywhere }
.signature { font: 0.75em monospace; opacity: 0.7; overflow-wrap: anywhere }
@media (max-width: 600px) { .app, .html-container { padding: 4px !important } }
"""


def _refusal(message: str) -> str:
    return f'<p class="refusal" role="alert">{escape(message)}</p>'


def _score_pair(first: str, second: str, preset: str, model: str, lang: str, weight: float) -> str:
    try:
        return service.pair_report(first, second, preset, model, lang, weight)
    except (ValueError, TypeError, OSError) as error:
        return _refusal(str(error))


def _score_example(first: str, second: str, lang: str) -> tuple[Any, ...]:
    choice = ("default", service.OWN_MODEL, lang, _WEIGHT)
    return _score_pair(first, second, *choice), choice[0], choice[1], choice[3]


def _score_file(
    upload: str | None, preset: str, model: str, lang: str, weight: float
) -> Iterator[tuple[str, Any]]:
    """A generator, so that our copy of the result is deleted once Gradio has taken its own."""
    hidden = gr.File(value=None, visible=False)
    if not upload:
        yield _refusal("Upload a file first."), hidden
        return
    with tempfile.TemporaryDirectory(prefix="wsmd-") as folder:
        output = Path(folder) / "wsmd-scores.csv"
        try:
            notes = service.score_file(Path(upload), output, preset, model, lang, weight)
        except (ValueError, TypeError, OSError) as error:
            cause = error.cause if isinstance(error, ReadError) else str(error)
            yield _refusal(cause.replace(upload, Path(upload).name)), hidden
            return
        told = "".join(
            f"<p>{escape(note.replace(upload, Path(upload).name))}</p>" for note in notes
        )
        yield told, gr.File(value=str(output), visible=True)


def build_page() -> gr.Blocks:
    with gr.Blocks(title="WSMD", analytics_enabled=False, delete_cache=(600, 3600)) as page:
        gr.Markdown(_INTRODUCTION)
        with gr.Row():
            preset = gr.Dropdown(list(service.PRESETS), label="Preset", min_width=130)
            lang = gr.Dropdown(list(service.LANGUAGES), label="Language", min_width=100)
            names = [(name.rpartition("/")[2], name) for name in service.MODELS]
            model = gr.Dropdown(names, label="Model", scale=2, min_width=240)
            weight = gr.Slider(
                0, 1, _WEIGHT, step=0.05, label="Structure weight λ", scale=2, min_width=240
            )
        choice = [preset, model, lang, weight]
        with gr.Tab("Two sentences"):
            limit = f"At most {service.MAX_CHARACTERS:,} characters"
            with gr.Row():
                first = gr.Textbox(label="First text", lines=2, placeholder=limit)
                second = gr.Textbox(label="Second text", lines=2, placeholder=limit)
            button = gr.Button("Score", variant="primary")
            result = gr.HTML(elem_id="result", render=False)
            gr.Examples(
                list(EXAMPLES.values()),
                [first, second, lang],
                [result, preset, model, weight],
                _score_example,
                example_labels=list(EXAMPLES),
                run_on_click=True,
                cache_examples=False,
            )
            result.render()
            button.click(_score_pair, [first, second, *choice], result, api_name="score")
        with gr.Tab("A file of pairs"):
            gr.Markdown(
                "CSV, TSV, JSON Lines or Excel, with columns such as `sentence1` and `sentence2`, "
                f"or `prediction` and `reference`. At most {service.MAX_ROWS} rows and "
                f"{service.MAX_FILE_BYTES >> 20} MB."
            )
            upload = gr.File(label="Pairs", elem_id="upload")
            file_button = gr.Button("Score the file", variant="primary")
            outcome = gr.HTML(elem_id="outcome")
            download = gr.File(label="Scores", elem_id="download", interactive=False, visible=False)
            file_button.click(
                _score_file,
                [upload, *choice],
                [outcome, download],
                api_name="file",
                concurrency_limit=1,
            )
    return page.queue(max_size=service.MAX_QUEUE, default_concurrency_limit=2, api_open=False)


def launch(
    host: str | None = "127.0.0.1", port: int | None = None, *, block: bool = True
) -> gr.Blocks:
    """With no `host`, Gradio's environment variables decide, as on a Space."""
    page = build_page()
    page.launch(
        server_name=host,
        server_port=port,
        max_file_size=service.MAX_FILE_BYTES,
        css=_STYLE,
        theme=gr.themes.Default(font=["system-ui", "sans-serif"], font_mono=["monospace"]),
        ssr_mode=False,
        share=False,
        prevent_thread_lock=not block,
    )
    return page
