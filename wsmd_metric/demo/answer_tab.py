"""The page's tab for one answer."""

import json
from typing import Any

import gradio as gr

from . import freshness, judging, service, wording
from .wording import HELP

_SHOP = (
    "Shoes may be returned up to 30 days after delivery. Please enclose your receipt.\n\n"
    "Return shipping costs 5 euros.\n\nRefunds take about a week."
)
_RETURNS = (
    "How long do I have to return shoes?",
    "Shoes can be returned within 30 days of delivery.",
)
# An answer, its question, its reference, its sources and its language.
EXAMPLES = {
    "A terse answer": [
        "24 months.",
        "How long does the warranty last?",
        "The warranty lasts two years.",
        "",
        "en",
    ],
    "The asked fact is missing": ["You can return shoes if they are unworn.", *_RETURNS, "", "en"],
    "An invention": [
        "Good question! You can return shoes within 30 days [1]. Return shipping is free.",
        "Can I send shoes back?",
        "",
        _SHOP,
        "en",
    ],
    "A wrong citation": [
        "Return shipping costs 5 euros [3].",
        "What does a return cost?",
        "",
        _SHOP,
        "en",
    ],
    "The retrieval is to blame": [
        "I couldn't find that, sorry.",
        *_RETURNS,
        "Refunds take about a week.",
        "en",
    ],
    "In German": [
        "Zwei Monate.",
        "Wie lange gilt die Garantie?",
        "Die Garantie gilt zwei Jahre.",
        "",
        "de",
    ],
}
_PRESS_CHECK = "() => { setTimeout(() => document.getElementById('check').click(), 100) }"


def build(lang: Any) -> None:
    """`lang` is the page's control of the language."""
    with gr.Row():
        answer = _box("Answer", HELP["answer"])
        question = _box("Question", HELP["question"])
    with gr.Row():
        reference = _box("Reference", HELP["reference"])
        sources = _box("Sources", HELP["sources"])
    inputs = [answer, question, reference, sources, lang]
    with gr.Row(elem_classes="examples"):
        for name, example in EXAMPLES.items():
            gr.Button(name, size="sm", min_width=0).click(
                None, None, inputs, js=f"() => {json.dumps(example)}", api_visibility="private"
            ).then(None, js=_PRESS_CHECK, api_visibility="private")
    button = gr.Button("Check", variant="primary", elem_id="check")
    result = gr.HTML(elem_id="verdict")
    freshness.connect(button, _check_stamped, inputs, result)
    gr.Button(visible=False).click(_check, inputs, result, api_name="check")


def _box(label: str, help: str) -> gr.Textbox:
    return gr.Textbox("", label=label, info=help, lines=2, max_lines=8, min_width=280)


def _check(answer: str, question: str, reference: str, sources: str, lang: str) -> str:
    try:
        return judging.answer_report(answer, question, reference, sources, lang)
    except service.BAD_INPUT as error:
        return wording.refusal(error)


def _check_stamped(stamp: str, *inputs: Any) -> str:
    return freshness.reply(stamp, _check(*inputs))
