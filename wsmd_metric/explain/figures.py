"""The alignment between two texts, and their attention maps."""

from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.patches import Patch, Rectangle

from ..plumbing.notices import printable
from ..plumbing.plotting import Figure, as_plain_text
from .parts import Parts, Side
from .terminal import display_width

_WORD_COLOUR, _STRUCTURE_COLOUR, _LINE_COLOUR = "#5d8fc4", "#e66100", (0.2, 0.2, 0.25)
_LONGEST_LABEL = 22
_INCHES_PER_WORD = 0.19
_LARGEST_MAP = 14.0  # inches


def draw(explanation: Parts, panels: str) -> Figure:
    if panels not in ("both", "alignment", "attention"):
        raise ValueError(f"panels must be one of both, alignment, attention, not {panels!r}.")
    if not (explanation.first.words and explanation.second.words):
        raise ValueError("An empty text has no words to draw.")
    words = max(explanation.plan.shape)
    longest = max(map(display_width, _labels(explanation.first) + _labels(explanation.second)))
    margin = 0.4 + 0.075 * longest
    side = min(max(1.7, 0.13 * words), _LARGEST_MAP)
    alignment = (max(5.6, 3.6 + 2 * margin), 1.3 + min(max(0.9, _INCHES_PER_WORD * words), 60))
    attention = (2 * (side + margin) + 0.7, side + margin + 0.6)
    if panels == "both":
        figure = Figure(figsize=(max(alignment[0], attention[0]), alignment[1] + attention[1]))
        parts: Any = figure.subfigures(2, 1, height_ratios=[alignment[1], attention[1]])
        upper, lower = parts
    else:
        figure = upper = lower = Figure(figsize=alignment if panels == "alignment" else attention)
    if panels != "attention":
        _draw_alignment(upper, explanation, figure.get_figwidth())
    if panels != "alignment":
        _draw_attention(lower, explanation, min(9.0, 60 * side / words))
    return figure


def _labels(side: Side) -> list[str]:
    return [
        printable(word if len(word) <= _LONGEST_LABEL else word[: _LONGEST_LABEL - 1] + "…")
        for word in side.words
    ]


def _draw_alignment(figure: Any, explanation: Parts, inches: float) -> None:
    """The words run downward, so that long texts stay readable."""
    spare = max(inches - 8.0, 0.001) / 2  # keeps the lines short in a wide figure
    columns = figure.subplots(1, 5, width_ratios=[spare, 1, 2, 1, spare])
    left, middle, right = columns[1:4]
    sides = explanation.first, explanation.second
    largest = max((side.word_shares + side.structure_shares).max() for side in sides)
    rows = max(explanation.plan.shape)
    for axes, side in zip((left, right), sides, strict=True):
        places = np.arange(len(side.words))
        axes.barh(places, side.word_shares, color=_WORD_COLOUR)
        axes.barh(places, side.structure_shares, left=side.word_shares, color=_STRUCTURE_COLOUR)
        axes.set(xlim=(0, max(largest, 0.02)), ylim=(rows - 0.5, -0.5), xticks=[])
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0, labelleft=axes is right, labelright=axes is left)
        axes.set_yticks(places, _labels(side), size=10, **as_plain_text())
    left.invert_xaxis()

    plan = explanation.plan
    strength = plan / np.minimum.outer(sides[0].masses, sides[1].masses)
    sources, targets = np.nonzero(strength > 0.1)
    along = np.linspace(0, 1, 24)
    eased = along * along * (3 - 2 * along)
    lines = LineCollection(
        [
            np.column_stack([along, a + (b - a) * eased])
            for a, b in zip(sources, targets, strict=True)
        ],
        linewidths=0.5 + 3 * plan[sources, targets] / plan.max(),
        colors=[
            (*_LINE_COLOUR, 0.1 + 0.65 * min(value, 1)) for value in strength[sources, targets]
        ],
    )
    middle.add_collection(lines)
    middle.set(xlim=(0, 1), ylim=(rows - 0.5, -0.5))
    for axes in (columns[0], middle, columns[4]):
        axes.axis("off")
    figure.suptitle(f"Where each word moves (similarity {explanation.similarity:.2f})")
    keys = [
        Patch(color=_WORD_COLOUR, label=f"words {explanation.word_part:.3f}"),
        Patch(color=_STRUCTURE_COLOUR, label=f"structure {explanation.structure_part:.3f}"),
    ]
    if explanation.checks:
        keys.append(Patch(color="none", label=f"entailment {explanation.entailment_part:.3f}"))
    figure.legend(
        handles=keys,
        loc="outside lower center",
        ncols=3,
        frameon=False,
        title="Share of the distance",
    )


def _draw_attention(figure: Any, explanation: Parts, font_size: float) -> None:
    sides = explanation.first, explanation.second
    brightest = max(side.attention.max() for side in sides) or 1.0
    maps = figure.subplots(1, 2)
    for axes, side, name in zip(maps, sides, ("first", "second"), strict=True):
        image = axes.imshow(side.attention, cmap="Blues", vmin=0, vmax=brightest)
        places, style = range(len(side.words)), {"size": font_size, **as_plain_text()}
        axes.set_xticks(places, _labels(side), rotation=90, **style)
        axes.set_yticks(places, _labels(side), **style)
        axes.tick_params(length=0)
        axes.set_title(f"{name.capitalize()} text", size=10)
        for relation in explanation.relations[:3]:
            row, column = getattr(relation, name)
            corner = (column - 0.5, row - 0.5)
            axes.add_patch(Rectangle(corner, 1, 1, fill=False, ec=_STRUCTURE_COLOUR, lw=1.6))
    figure.colorbar(image, ax=maps, shrink=0.7, aspect=30)
    figure.suptitle("Attention from row to column; largest changes outlined", size=11)
