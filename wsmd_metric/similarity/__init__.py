"""The presets `default` and `strict`. `docs/method.md` defines them.

`aligning` makes an `Alignment`. Scores, checks, explanations and the loss are read off it.
"""
