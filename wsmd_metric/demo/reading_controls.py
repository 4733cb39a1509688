"""A control for each question that the reader may ask about a file."""

from typing import Any

import gradio as gr

from ..files.options import ReadOptions
from ..files.table import ReadError

FOUND = "As found"
HEADER = {"names the columns": True, "is a pair": False}
_DELIMITERS = {"Comma": "comma", "Semicolon": "semicolon", "Tab": "tab", "Bar": "|"}
_QUOTING = {"Enclose cells": "csv", "Are text": "none"}
_SKIPPED_ROWS = {str(count): count for count in range(21)}
_ENCODINGS = {
    "UTF-8": "utf-8",
    "UTF-16": "utf-16",
    "Western European": "cp1252",
    "Central European": "cp1250",
    "Cyrillic": "cp1251",
    "Greek": "cp1253",
    "Turkish": "cp1254",
    "Hebrew": "cp1255",
    "Arabic": "cp1256",
    "Simplified Chinese": "gb18030",
    "Traditional Chinese": "big5",
    "Japanese": "cp932",
    "Korean": "cp949",
}
# By the field of `ReadOptions` that it sets: a control's label, and the value of each choice.
_CONTROLS: dict[str, tuple[str, dict[str, Any]]] = {
    "delimiter": ("Separator", _DELIMITERS),
    "quoting": ("Quotes", _QUOTING),
    "skip_rows": ("Rows above the table", _SKIPPED_ROWS),
    "encoding": ("Encoding", _ENCODINGS),
}
COUNT = len(_CONTROLS)


def build() -> list[gr.Dropdown]:
    """Add the controls to the page, in the order in which `reading_from` takes their values."""
    return [
        gr.Dropdown([FOUND, *choices], label=label, interactive=True, min_width=150)
        for label, choices in _CONTROLS.values()
    ]


def reading_from(
    lang: str, sheet: str | None, header: str | None, *chosen: str | None
) -> ReadOptions:
    """Return the options that the visitor's choices stand for."""
    values = {
        name: choices.get(choice or FOUND)
        for (name, (_, choices)), choice in zip(_CONTROLS.items(), chosen, strict=True)
    }
    return ReadOptions(lang=lang, sheet=sheet, header=HEADER.get(header or ""), **values)


def controls_for(error: ReadError) -> list[str]:
    """Return the labels of the controls that can settle an error."""
    return [
        label
        for name, (label, _) in _CONTROLS.items()
        if f"--{name.replace('_', '-')}" in error.flags
    ]
