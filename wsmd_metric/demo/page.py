"""The Gradio page."""

import json
from collections.abc import Sequence
from typing import Any

import gradio as gr

from ..scoring.settings import Settings
from . import answer_tab, file_tab, freshness, service, wording
from .wording import HELP

# Gradio's own refusal vanishes after a moment, so ours comes first for all but huge files.
_MOST_UPLOADED = 50 * service.MAX_FILE_BYTES
_WEIGHT = Settings().structure_weight
_GROUNDING_EXAMPLE = "An answer and its source (grounding)"
EXAMPLES = {
    "Swapped roles": ["The dog chased the postman.", "The postman chased the dog.", "en"],
    "Passive, same meaning": [
        "The dog chased the postman.",
        "The postman was chased by the dog.",
        "en",
    ],
    "Reversed direction": ["Flights from Oslo to Lima", "Flights from Lima to Oslo", "en"],
    "Negation (try strict)": ["The drug is safe.", "The drug is not safe.", "en"],
    "A short answer": [
        "24 months.",
        "The warranty lasts two years.",
        "en",
        "How long does the warranty last?",
    ],
    "A summary": [
        "The council closed the old bridge on Monday after engineers found cracks. About 1,200 "
        "drivers a day must now use the tunnel. The mayor has resigned over the affair. Repairs "
        "will last until spring.",
        "Engineers found cracks in the old bridge, and the council closed it on Monday. About "
        "1,500 drivers a day now have to use the tunnel. A free ferry will carry cyclists. The "
        "repairs are expected to last until spring.",
        "en",
    ],
    _GROUNDING_EXAMPLE: [
        "Sure! Here is the answer to your question:\n- You can return shoes within 30 days.\n"
        "- You need the receipt.\n- Return shipping is free of charge.\n"
        "- Sale items come with a two-year warranty.",
        "Shoes and clothes may be returned up to 30 days after delivery. Please enclose your "
        "receipt, since we cannot accept a return without it. Return shipping costs 5 euros. "
        "Refunds take about a week.",
        "en",
    ],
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
:root, :root .dark { --block-info-text-color: var(--block-title-text-color) !important }
.status, .in-force { opacity: 0.8 }
.scale { line-height: 1.2 }
.findings { font-size: 1.1em; margin: 12px 0 !important }
.examples { gap: 6px; flex-wrap: wrap }
.examples button { flex: none; width: auto }
#verdict, #result, #outcome { scroll-margin-top: 70px }
body:not(:has(#outcome .scored)) #download { display: none }
/* Evidence can only keep to the screen's edge if nothing around it clips. */
.gradio-container:has(.chosen), .gradio-container :has(.chosen) { overflow: visible !important }
@media (max-width: 600px) { .app.app.app, .html-container { padding: 8px !important } }
"""
# An example keeps the visitor's settings, unless they do not suit it.
_FILL_IN = """(preset, model) => {
    const [first, second, lang, question = ""] = EXAMPLE, [own, multilingual] = MODELS;
    if (GROUNDS) preset = "grounding";
    else if (preset === "grounding") preset = "default";
    if ((lang !== "en" || question) && preset.startsWith("paper")) preset = "default";
    if (lang !== "en" && model !== multilingual) model = own;
    return [first, second, question, preset, model, lang];
}""".replace("MODELS", json.dumps([service.OWN_MODEL, service.MULTILINGUAL_MODEL]))
_PRESS_SCORE = "() => { setTimeout(() => document.getElementById('score').click(), 100) }"


def _score_pair(
    first: str, second: str, preset: str, model: str, lang: str, weight: float, question: str = ""
) -> str:
    try:
        return service.pair_report(first, second, preset, model, lang, weight, question=question)
    except service.BAD_INPUT as error:
        return wording.refusal(error)


def _score_stamped(stamp: str, *inputs: Any) -> str:
    return freshness.reply(stamp, _score_pair(*inputs))


def _settings(lang: Any) -> list[Any]:
    models = [(name.rpartition("/")[2], name) for name in service.MODELS]
    with gr.Row():
        preset = gr.Dropdown(
            list(service.PRESETS), label="Preset", info=HELP["preset"], min_width=130
        )
        model = gr.Dropdown(models, label="Model", info=HELP["model"], min_width=240)
        weight = gr.Slider(
            0, 1, _WEIGHT, step=0.05, label="Structure weight λ", info=HELP["weight"], min_width=310
        )
    return [preset, model, lang, weight]


def _pair_tab(choice: Sequence[Any]) -> None:
    limit = f"At most {service.MAX_CHARACTERS:,} characters"
    with gr.Row():
        texts = [
            gr.Textbox(
                label=f"{name.capitalize()} text",
                info=HELP[name],
                lines=2,
                max_lines=8,
                placeholder=limit,
                min_width=280,
            )
            for name in ("first", "second")
        ]
    question = gr.Textbox("", label="Question (optional)", info=HELP["question"], max_lines=3)
    with gr.Row(elem_classes="examples"):
        for name, example in EXAMPLES.items():
            fill_in = _FILL_IN.replace("EXAMPLE", json.dumps(example))
            fill_in = fill_in.replace("GROUNDS", json.dumps(name == _GROUNDING_EXAMPLE))
            gr.Button(name, size="sm", min_width=0).click(
                None,
                choice[:2],
                [*texts, question, *choice[:3]],
                js=fill_in,
                api_visibility="private",
            ).then(None, js=_PRESS_SCORE, api_visibility="private")
    button = gr.Button("Score", variant="primary", elem_id="score")
    result = gr.HTML(elem_id="result")
    inputs = [*texts, *choice, question]
    freshness.connect(button, _score_stamped, inputs, result)
    gr.Button(visible=False).click(_score_pair, inputs, result, api_name="score")


def build_page() -> gr.Blocks:
    with gr.Blocks(title="WSMD", analytics_enabled=False, delete_cache=(600, 3600)) as page:
        gr.Markdown(wording.INTRODUCTION)
        languages = [(name, code) for code, name in service.LANGUAGES.items()]
        lang = gr.Dropdown(languages, label="Language", info=HELP["lang"])
        with gr.Tabs():
            with gr.Tab("Answer"):
                answer_tab.build(lang)
            files = gr.Tab("File", render_children=True)
            with gr.Tab("Two texts", render_children=True):
                choice = _settings(lang)
                _pair_tab(choice)
            with files:
                file_tab.build(choice)
        gr.Markdown(wording.LIMITS)
    return page.queue(max_size=service.MAX_QUEUE, default_concurrency_limit=2, api_open=False)


def launch(
    host: str | None = "127.0.0.1", port: int | None = None, *, block: bool = True
) -> gr.Blocks:
    """Serve the page. With no `host`, Gradio's environment variables decide, as on a Space."""
    page = build_page()
    page.launch(
        server_name=host,
        server_port=port,
        max_file_size=_MOST_UPLOADED,
        css=_STYLE,
        theme=gr.themes.Default(font=["system-ui", "sans-serif"], font_mono=["monospace"]),
        ssr_mode=False,
        share=False,
        prevent_thread_lock=not block,
    )
    return page
