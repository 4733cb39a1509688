"""What the `evaluate` module does as `evaluate.load("wsmd", "judge")`."""

import json
from typing import Any

from ..inputs.chats import Message, as_dicts
from ..judge.cases import Case, as_cases
from ..judge.judge import Judge


class JudgeRows:
    """The module's cache holds texts, so each case is stored as JSON."""

    def __init__(self, options: dict[str, Any]) -> None:
        self._allows_refusals, folder = (
            options.pop("allow_refusals", False),
            options.pop("judge", None),
        )
        if isinstance(folder, Judge):
            self._judge = folder
        else:
            self._judge = Judge.load(folder, **options) if folder else Judge(**options)

    @staticmethod
    def as_stored(predictions: Any, references: Any, sources: Any, questions: Any) -> list[str]:
        return list(map(json.dumps, as_cases(predictions, references, sources, questions)))

    def results(self, stored: list[str], options: dict[str, Any], per_row: bool) -> dict[str, Any]:
        if not stored:
            raise ValueError("predictions is empty: there is nothing to judge.")
        if unknown := options.keys() - {"allow_refusals", "escalate"}:
            raise ValueError(f"Under the judge, {min(unknown)} goes to evaluate.load.")
        cases = [Case(*json.loads(one)) for one in stored]
        verdicts = self._judge.check(
            [as_dicts([Message(*one) for one in case.chat]) or case.answer for case in cases],
            references=[case.references for case in cases],
            sources=[case.sources for case in cases],
            questions=[case.question for case in cases],
            **{"allow_refusals": self._allows_refusals} | options,
        )
        rates = {
            "wsmd_pass_rate": verdicts.pass_rate.value,
            "wsmd_unsure_rate": verdicts.unsure_rate.value,
        }
        if not per_row:
            return rates
        return rates | {
            "wsmd_passed": [one.passed for one in verdicts],
            "wsmd_sure": [one.sure for one in verdicts],
            "wsmd_probabilities": [one.probability for one in verdicts],
            "wsmd_reasons": [list(map(str, one.reasons)) for one in verdicts],
            "signature": verdicts[0].signature,
        }
