"""A report, and the forms that it can take."""

from html import escape
from pathlib import Path

from ..plumbing.atomic import replacing
from ..plumbing.notices import counted
from .page import as_page
from .parts import ReportParts


class Report(ReportParts):
    """A data set's scores and errors. It prints as a summary, and renders in a notebook.

    Attributes:
        measure: `similarity`, or `support` under `grounding`.
        groups: For each system or value of `by`, its `scores`, and under `errors` how many of its
            rows have each kind. Given expected answers, `figures` has the mean context recall and
            answer score.
        worst: The rows that the page explains, each with its `name`, `group`, `score` and `errors`.
        notes: The rows that need a look, and what the report leaves out.
        signature: The scorer's.
    """

    def to_html(self) -> str:
        """Return a whole page, which loads nothing from elsewhere."""
        return as_page(self)

    def save(self, path: str | Path) -> None:
        """Write that page.

        Args:
            path: The file. It is replaced only once the new one is whole.
        """
        with replacing(Path(path)) as draft:
            draft.write_text(self.to_html(), encoding="utf-8")

    def __repr__(self) -> str:
        lines = []
        for name, group in self.groups.items():
            rows = len(group.scores)
            errors = ", ".join(f"{kind} {count / rows:.0%}" for kind, count in group.errors.items())
            mean = f"mean {self.measure} {group.counted_scores.mean():.3f}"
            lines.append(f"{name}: {counted(rows, 'row')}, {mean}; {errors}")
            lines += [f"  {remark}" for remark in group.remarks]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        frame = 'sandbox="allow-scripts" style="width: 100%; height: 720px; border: 0"'
        return f'<iframe title="WSMD report" {frame} srcdoc="{escape(self.to_html())}"></iframe>'
