"""Keeps a result with the inputs that it belongs to.

A reply can arrive after its inputs have changed. So the browser stamps each request with its
inputs, the reply carries the stamp back, and the browser shows it only while the two agree.
"""

import json
from collections.abc import Callable, Sequence
from typing import Any

import gradio as gr

_STAMP = "(values => JSON.stringify(values.map(one => one?.path ?? one)))"
_ASK = f"(...values) => {_STAMP}(values)"
_SEND = f"(_, ...values) => [{_STAMP}(values), ...values]"
_FAILED = "'failed'"  # in place of the request's stamp
_SHOW = """(asked, reply, ...values) => {
    const now = STAMP(values), [stamp, html] = JSON.parse(reply || "[]");
    if (stamp === now) return html;
    if (asked === FAILED) return '<p class="refusal" role="alert">The server failed on this. '
        + 'Try again, or try other texts.</p>';
    const status = asked === now ? "Working…" : "The inputs have changed. Press the button again.";
    return asked ? `<p class="status" role="status">${status}</p>` : "";
}""".replace("STAMP", _STAMP).replace("FAILED", _FAILED)
# Not while the visitor is typing or choosing again: then the status is all there is to see.
_REVEAL = """() => { setTimeout(() => {
    const box = document.getElementById("BOX");
    const isLow = box.getBoundingClientRect().top > innerHeight - 250;
    if (isLow && !box.innerText.startsWith("The inputs have changed"))
        box.scrollIntoView({block: "start"});
}, 150) }"""


def reply(stamp: str, html: str) -> str:
    return json.dumps([stamp, html])


def connect(
    button: gr.Button,
    work: Callable[..., Any],
    inputs: Sequence[Any],
    result: gr.HTML,
    *more_outputs: Any,
    **options: Any,
) -> None:
    """`work` takes the stamp and the inputs, and gives a `reply` and any more outputs."""
    asked, replied = gr.Textbox(visible="hidden"), gr.Textbox(visible="hidden")
    private: dict[str, Any] = {"api_visibility": "private", "show_progress": "hidden"}
    reveal = _REVEAL.replace("BOX", str(result.elem_id))
    button.click(None, inputs, asked, js=_ASK, **private)
    button.click(
        work,
        [asked, *inputs],
        [replied, *more_outputs],
        js=_SEND,
        trigger_mode="always_last",
        **private,
        **options,
    ).failure(None, None, asked, js=f"() => {_FAILED}", **private)
    watched = [asked, replied, *inputs]
    gr.on([control.change for control in watched], None, watched, result, js=_SHOW, **private)
    gr.on([button.click, replied.change], None, js=reveal, **private)
