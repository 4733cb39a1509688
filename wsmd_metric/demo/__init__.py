"""The demo page, for `wsmd demo` and the Hub Space."""

from ..plumbing.extras import require

require("gradio", "demo")

from .page import build_page, launch  # noqa: E402

__all__ = ["build_page", "launch"]
