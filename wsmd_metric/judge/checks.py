"""The two checks of a case: against its references, and against its sources."""

import threading
from collections.abc import Mapping, Sequence
from typing import Any

from ..grounding.result import Grounding
from ..inputs.chats import tool_results
from ..inputs.rows import Row
from ..plumbing.notices import Trouble
from ..scoring.engine import Engine, open_engine
from ..scoring.presets import ENGLISH_CLASSIFIER
from ..scoring.recipe import Recipe
from .cases import Case
from .finding import Finding, Findings
from .references import reference_findings
from .supporting import support_finding

REFERENCE, SOURCE = Findings._fields
# A verdict has these as its reasons, so they need no warning.
_TOLD = Trouble.EMPTY | Trouble.ALL_EMPTY | Trouble.NO_CLAIMS | Trouble.REFUSED | Trouble.WORD_LIST


class Checks:
    """Each check loads its models when a case first needs it."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        self.recipe = Recipe("grounding", {}).with_options(options)
        self._engines: dict[str, Engine] = {}
        self._opening = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Checks, (self.recipe.given,)

    def engine(self, check: str) -> Engine:
        with self._opening:
            if check not in self._engines:
                self._engines[check] = open_engine(self._recipe_of(check))
        return self._engines[check]

    def _recipe_of(self, check: str) -> Recipe:
        """A reference is short, and the small classifier does nearly as well on it."""
        # The judge shows the progress, and looks at the language of all its rows at once.
        options = self.recipe.options
        settled = {"progress": False, "lang": options.lang, "region": self.recipe.settings.region}
        recipe = self.recipe.with_options(settled)
        if check == REFERENCE and options.lang == "en" and "entailment_model" not in recipe.given:
            recipe = recipe.with_options({"entailment_model": ENGLISH_CLASSIFIER})
        return recipe

    def findings(self, cases: Sequence[Case]) -> tuple[list[Findings], list[int]]:
        """Return what the checks find, and each case's `Trouble` flags."""
        referenced = {at: one for at, one in enumerate(cases) if one.references}
        found: list[Finding] = []
        flags: Sequence[int] = []
        if referenced:
            found, flags = reference_findings(list(referenced.values()), self.engine(REFERENCE))
        covered, troubles = (
            dict(zip(referenced, found, strict=True)),
            dict(zip(referenced, flags, strict=True)),
        )
        sourced = {at: one for at, one in enumerate(cases) if one.sources is not None}
        rows = [
            Row(one.answer, (), one.sources or (), one.question, chat=one.chat)
            for one in sourced.values()
        ]
        grounded = dict(zip(sourced, self._ground(rows), strict=True))
        for at, grounding in grounded.items():
            troubles[at] = troubles.get(at, 0) | grounding.troubles.value
        supported = {at: support_finding(grounding) for at, grounding in grounded.items()}
        return (
            [Findings(covered.get(at), supported.get(at)) for at in range(len(cases))],
            [troubles.get(at, 0) & ~_TOLD.value for at in range(len(cases))],
        )

    def were_retrieved(self, facts: Sequence[tuple[str, Case]]) -> list[bool]:
        """Tell for each text whether its case's sources support all of it."""
        rows = [
            Row(text, (), [*(case.sources or ()), *tool_results(case.chat)], case.question)
            for text, case in facts
        ]
        return [not grounding.doubtful for grounding in self._ground(rows)]

    def _ground(self, rows: list[Row]) -> list[Grounding]:
        return self.engine(SOURCE).ground(rows, quiet=True) if rows else []
