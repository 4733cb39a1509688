"""What tuning found."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..analysis.significance import Estimate
from ..options.declaring import Head
from ..options.signatures import describe_heads
from ..plumbing.atomic import replacing
from ..scorer import WSMD

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_TITLES = {"roc_auc": "ROC AUC", "spearman": "Spearman", "attention_variability": "Variability"}


@dataclass(frozen=True, eq=False)
class Tuning:
    """What `tune` returns. It prints as a short report.

    Attributes:
        scorer: The tuned scorer.
        measure: `roc_auc`, `spearman` or `attention_variability`.
        by_head: That measure on the choosing pairs, of shape (layers, heads); NaN if not tried.
        by_layer: The same for whole layers.
        held_out: On the other pairs, the measure `before`, as `chosen`, and once `calibrated`.
        choosing_pairs: How many pairs made the choice.
        held_out_pairs: How many were held out.
    """

    scorer: WSMD
    measure: str
    by_head: np.ndarray
    by_layer: np.ndarray
    held_out: dict[str, Estimate]
    choosing_pairs: int
    held_out_pairs: int

    @property
    def heads(self) -> tuple[Head, ...]:
        """The chosen (layer, head) pairs."""
        return self.scorer.heads

    def head_map(self) -> "Figure":
        """Return a figure of `by_head`, with the chosen heads outlined."""
        from .figures import head_map

        return head_map(self.by_head, self.heads, _TITLES[self.measure])

    def layer_curve(self) -> "Figure":
        """Return a figure of `by_layer`, and of each layer's best head."""
        from .figures import layer_curves

        curves = {
            "all heads of the layer": self.by_layer,
            "best head": np.fmax.reduce(self.by_head, 1),
        }
        return layer_curves(curves, _TITLES[self.measure])

    def to_dict(self) -> dict[str, Any]:
        """Return plain values, in the format `wsmd-tuning`."""

        def listed(values: np.ndarray) -> Any:
            return np.where(np.isnan(values), np.array(None), values).tolist()

        return {
            "format": "wsmd-tuning",
            "format_version": 1,
            "measure": self.measure,
            "heads": self.heads,
            "threshold": self.scorer.threshold,
            "held_out": {name: figure._asdict() for name, figure in self.held_out.items()},
            "choosing_pairs": self.choosing_pairs,
            "held_out_pairs": self.held_out_pairs,
            "by_layer": listed(self.by_layer),
            "by_head": listed(self.by_head),
            "signature": self.scorer.signature,
        }

    def save(self, folder: str | Path) -> None:
        """Write the tuned scorer, with `tuning.json`, `heads.png` and `layers.png` beside it.

        Args:
            folder: Where to write. `WSMD.load` and `--preset` take it.
        """
        folder = Path(folder)
        self.scorer.save(folder)
        with replacing(folder / "tuning.json") as draft:
            draft.write_text(json.dumps(self.to_dict(), indent=1), encoding="utf-8")
        self.head_map().savefig(folder / "heads.png", dpi=130)
        self.layer_curve().savefig(folder / "layers.png", dpi=130)

    def __str__(self) -> str:
        title = _TITLES[self.measure]
        tried = [
            layer for layer in np.argsort(-self.by_layer) if not np.isnan(self.by_layer[layer])
        ]
        lines = [
            f"{title} by layer, best first, on {self.choosing_pairs} pairs: "
            + ", ".join(f"{layer} ({self.by_layer[layer]:.3f})" for layer in tried),
            f"Heads in use (layer.head): {describe_heads(self.heads, self.by_head.shape[1])}",
        ]
        if self.held_out:
            lines.append(f"{title} [95% interval] on {self.held_out_pairs} held-out pairs:")
            lines += [f"  {name:<10}  {figure}" for name, figure in self.held_out.items()]
        if self.scorer.threshold is not None:
            lines.append(f"Threshold: {self.scorer.threshold:.3f}")
        return "\n".join(lines)
