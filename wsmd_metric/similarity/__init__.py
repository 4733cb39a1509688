"""The presets `default` and `strict`. `docs/method.md` and `docs/strict.md` define them.

`aligning` makes an `Alignment`. Scores, checks, explanations and the loss are read off it.
"""
