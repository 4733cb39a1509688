"""Scorers for callers that pass their options anew with each row, and cannot keep one."""

from pathlib import Path
from typing import Any

from ..judge.judge import Judge
from ..scorer import WSMD
from ..scoring.presets import PRESETS

_scorers: dict[str, WSMD] = {}
_judges: dict[str, Judge] = {}


def shared_scorer(preset: str, options: dict[str, Any]) -> WSMD:
    """Return the process's one scorer with these options, so that each model loads once."""
    if "tokenizer" in options:  # a loaded model has no name to know it by
        return WSMD(preset, **options)
    key = repr((preset, sorted(options.items())))
    if key not in _scorers:
        _scorers[key] = WSMD(preset, **options)
    return _scorers[key]


def shared_judge(folder: str | Path | None, options: dict[str, Any]) -> Judge:
    """Return the process's one judge of a folder, or the built-in one, with these options."""
    saved = Path(folder or "", "judge.json")
    version = saved.stat().st_mtime_ns if folder and saved.is_file() else None
    key = repr((folder and saved.resolve(), version, sorted(options.items())))
    if key not in _judges or "tokenizer" in options:
        _judges[key] = Judge.load(folder, **options) if folder else Judge(**options)
    return _judges[key]


def require_fitted(scorer: WSMD) -> None:
    """Refuse a scorer whose scores would change from call to call."""
    if scorer.needs_fit:
        raise ValueError(
            "These settings use corpus statistics, so scores from different calls would not be "
            "comparable. Fit and save a scorer, and pass its folder as the preset."
        )


def for_a_loop(preset: str, options: dict[str, Any]) -> dict[str, Any]:
    """Return options for a loop, which shows no progress and outlives a row in another language."""
    settled = {"lang": "en"} if preset in PRESETS else {}  # a saved scorer names its language
    return {"progress": False, **settled, **options}
