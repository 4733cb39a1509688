"""The layer × head map and the curve by layer."""

from collections.abc import Iterable, Mapping

import numpy as np
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from ..options.declaring import Head
from ..plumbing.plotting import Figure


def head_map(by_head: np.ndarray, chosen: Iterable[Head], measure: str) -> Figure:
    layers, heads = by_head.shape
    figure = Figure(figsize=(2 + 0.42 * max(heads, 8), 1.4 + 0.36 * max(layers, 4)))
    axes = figure.subplots()
    image = axes.imshow(100 * by_head, origin="lower", cmap="Blues", aspect="auto")
    dark_from = 100 * (0.4 * np.nanmin(by_head) + 0.6 * np.nanmax(by_head))
    for (layer, head), value in np.ndenumerate(100 * by_head):
        if not np.isnan(value):
            colour = "white" if value > dark_from else "black"
            axes.text(head, layer, f"{value:.0f}", ha="center", va="center", size=8, color=colour)
    outlined = [
        Rectangle((h - 0.5, at - 0.5), 1, 1, fill=False, ec="#e66100", lw=2) for at, h in chosen
    ]
    for outline in outlined:
        axes.add_patch(outline)
    axes.set(xlabel="Head", ylabel="Layer", xticks=range(heads), yticks=range(layers))
    axes.set_title(f"{measure} × 100 by head" + ("; those in use are outlined" if outlined else ""))
    figure.colorbar(image, ax=axes)
    return figure


def layer_curves(curves: Mapping[str, np.ndarray], measure: str) -> Figure:
    figure = Figure(figsize=(6.4, 3.8))
    axes = figure.subplots()
    for name, values in curves.items():
        axes.plot(100 * values, marker="o", label=name)
    axes.set(xlabel="Attention layer", ylabel=f"{measure} × 100")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(alpha=0.3)
    axes.legend()
    return figure
