"""WSMD as an `evaluate` module."""

import inspect
import json
import math
import threading
import traceback
from typing import Any

import datasets
import evaluate

from ..analysis.summary import summary_of
from ..inputs import validation
from ..inputs.chats import as_dicts
from ..inputs.rows import as_rows
from ..options.values import checked, flag
from ..scorer import WSMD
from ..scoring.choosing import against_of, merge_options
from ..scoring.presets import PRESETS
from ..storage.scorer_folder import recipe_for
from .judging import JudgeRows

_DESCRIPTION = """\
WSMD (Word and sentence Structure Mover's Distance) compares two texts by their words and by the
encoder's self-attention among those words, so it notices who did what to whom.
"""
_CITATION = """\
@inproceedings{yamagiwa-etal-2023-improving,
  title = {Improving word mover's distance by leveraging self-attention matrix},
  author = {Yamagiwa and Yokoi and Shimodaira},
  booktitle = {Findings of EMNLP},
  year = {2023},
  eprint = {2211.06229},
}
"""
_INPUTS = """
Args:
    predictions: a list of texts.
    references: for each prediction a text, or a list of texts of which the closest counts.
        Under the grounding preset, its source: a text, or a list of passages.
    questions: optional; for each row the question that it answers, or None.
    labels: optional; 0 or 1 for each row, or a graded similarity.
    per_row: False for numbers only.
    preset, and any option of `wsmd_metric.Settings`: at `load` or at `compute`.
Returns:
    wsmd: the mean distance; lower is closer.
    distances, similarities: one for each row; similarities lie in [0, 1].
    wsmd_similarity, wsmd_precision, wsmd_recall: means; higher is better.
    wsmd_precisions, wsmd_recalls: one for each row.
    wsmd_contradiction, wsmd_contradictions: under strict and grounding; lower is better.
    wsmd_refusal_rate: under grounding. Refusals and rows without text are in no mean.
    signature: all that decides the scores.
    roc_auc and average_precision for binary labels; spearman, pearson and kendall for graded ones.

Loaded as "judge", it also takes `sources`, and a row needs a reference, a source or both. It
returns wsmd_pass_rate and wsmd_unsure_rate, and for each row wsmd_passed, wsmd_sure,
wsmd_probabilities and wsmd_reasons. `judge=` at `load` names a saved judge's folder.
"""
_EVALUATE_ARGUMENTS = set(inspect.signature(evaluate.EvaluationModule.__init__).parameters)
_NO_LABEL = math.nan
JUDGE = "judge"  # in place of a preset


class Wsmd(evaluate.Metric):
    def __init__(self, config_name: str | None = None, **options: Any) -> None:
        for_evaluate = {name: options.pop(name) for name in _EVALUATE_ARGUMENTS & options.keys()}
        preset, self._per_row = options.pop("preset", None), options.pop("per_row", True)
        if preset and config_name and preset != config_name:
            raise ValueError(f"Two presets were given: {config_name!r} and {preset!r}.")
        self._preset, self._options = preset or config_name or "default", options
        self._judging = JudgeRows(options) if self._preset == JUDGE else None
        if not self._judging:
            recipe_for(self._preset, options)  # the model waits: `compute` may name another
        self._scorer: WSMD | None = None
        self._last_scorer: WSMD | None = None
        self._labelled: bool | None = None
        self._lock = threading.RLock()
        # evaluate makes a folder of this name, which a path must not steer.
        super().__init__(
            self._preset if self._preset in (*PRESETS, JUDGE) else "saved", **for_evaluate
        )

    def __getstate__(self) -> dict[str, Any]:
        bound = ("_lock", "compute", "add", "add_batch")
        state = {name: value for name, value in vars(self).items() if name not in bound}
        return state | {"filelocks": None}  # evaluate keeps the released locks of its last call

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _lock=threading.RLock())

    def _info(self) -> evaluate.MetricInfo:
        return evaluate.MetricInfo(
            description=_DESCRIPTION,
            citation=_CITATION,
            inputs_description=_INPUTS,
            features=datasets.Features(
                {
                    "predictions": datasets.Value("string"),
                    "references": datasets.Sequence(datasets.Value("string")),
                }
            ),
            reference_urls=["https://arxiv.org/abs/2211.06229"],
            license="Apache-2.0",
        )

    @property
    def scorer(self) -> WSMD:
        """The scorer with the settings given at `load`."""
        with self._lock:
            if self._scorer is None:
                self._scorer = WSMD(self._preset, **self._options)
            return self._scorer

    def fit(self, corpus: Any) -> "Wsmd":
        """Fix corpus statistics for later calls, as `WSMD.fit` does."""
        self.scorer.fit(corpus)
        return self

    def add(self, *, prediction: Any = None, reference: Any = None, **more: Any) -> None:
        """Add one prediction with its reference or references, and any `label` and `question`."""
        # `evaluate.combine` calls this with the plural names.
        label = more.pop("label", more.pop("labels", None))
        question = more.pop("question", more.pop("questions", None))
        if "source" in more or "sources" in more:
            more["sources"] = [more.pop("source", more.get("sources"))]
        self.add_batch(
            predictions=[more.pop("predictions", prediction)],
            references=[more.pop("references", reference)],
            labels=None if label is None else [label],
            questions=[question],
            **more,
        )

    def add_batch(
        self,
        *,
        predictions: Any = None,
        references: Any = None,
        labels: Any = None,
        questions: Any = None,
        sources: Any = None,
        **more: Any,
    ) -> None:
        """Add predictions with their references, and any `labels` and `questions`."""
        if more:
            raise ValueError(f"Unknown input {min(more)!r}: options go to load or compute.")
        rows = _checked_rows(predictions, references, labels, self._preset, questions, sources)
        with self._lock:
            self._require_labels_as_before(labels)
            self._labelled = labels is not None
            self._store(rows)

    def _require_labels_as_before(self, labels: Any) -> None:
        if self._labelled not in (None, labels is not None):
            raise ValueError("labels must be given for all rows or for none.")

    def _store(self, rows: dict[str, list[Any]]) -> None:
        """Labels and questions are optional, so they are columns of the cache and no features."""
        if self.writer is None:
            columns = {**self.features, "labels": datasets.Value("float64")}
            columns["questions"] = datasets.Value("string")
            self.selected_feature_format = datasets.Features(columns)
            self._init_writer()
        self.writer.write_batch(rows)

    def compute(
        self,
        *,
        predictions: Any = None,
        references: Any = None,
        labels: Any = None,
        questions: Any = None,
        sources: Any = None,
        **options: Any,
    ) -> dict[str, Any] | None:
        """Score the given rows together with any that were added."""
        per_row = checked("per_row", options.pop("per_row", self._per_row), flag)
        per_row = per_row and not _is_within_bootstrap()
        given = predictions is not None or references is not None
        preset = options.get("preset") or self._preset
        if questions is not None and not given:
            raise ValueError("questions go with their predictions, to add, add_batch or compute.")
        rows = (
            _checked_rows(predictions, references, labels, preset, questions, sources)
            if given
            else None
        )
        with self._lock:
            if rows is None and self.writer is None and self.num_process == 1:
                raise ValueError("There is nothing to score: give predictions and references.")
            if rows:
                self._require_labels_as_before(labels)
            if rows and labels is not None and self.writer is None and self.num_process == 1:
                validation.as_labels(rows["labels"])
            if (preset == JUDGE) != bool(self._judging):
                raise ValueError('The judge is chosen at evaluate.load("wsmd", "judge").')
            is_main = self.process_id == 0
            scorer = self._scorer_for(options) if is_main and not self._judging else None
            if rows is not None or self.writer is None:
                self._store(rows or _checked_rows([], [], None, preset))
            gathered = super().compute()
            labelled, self._labelled = self._labelled, None
            if not is_main:
                return None
            try:
                if self._judging:
                    return self._judging.results(gathered["predictions"], options, per_row)
                assert scorer
                return _score(scorer, gathered, None if given else labels, per_row)
            except BaseException:
                added = len(gathered["predictions"]) - (len(rows["predictions"]) if rows else 0)
                if added and self.num_process == 1:  # a failed call loses no added rows
                    self._store({name: column[:added] for name, column in gathered.items()})
                    self._labelled = labelled
                raise

    def _compute(self, **columns: Any) -> dict[str, Any]:
        """Only gathers. Scoring comes after `evaluate` has let go of its cache files."""
        return {**columns, **{name: self.data[name][:] for name in ("labels", "questions")}}

    def _scorer_for(self, options: dict[str, Any]) -> WSMD:
        preset = options.pop("preset", None) or self._preset
        if preset == self._preset and not options:
            return self.scorer
        # The last scorer is kept, and with it its loaded model.
        if preset == self._preset and self._scorer is not None:
            self._last_scorer = self._scorer.replace(**options)
        else:
            self._last_scorer = WSMD(preset, **merge_options(self._options, options))
        return self._last_scorer


def _is_within_bootstrap() -> bool:
    """Tell whether an evaluator with `strategy="bootstrap"` is the caller.

    It resamples every key and crashes on any that is no number, but tells a metric nothing.
    """
    return any(
        frame.f_globals.get("__name__", "").startswith("evaluate.evaluator")
        and frame.f_locals.get("strategy") == "bootstrap"
        for frame, _ in traceback.walk_stack(inspect.currentframe())
    )


def _checked_rows(
    predictions: Any,
    references: Any,
    labels: Any,
    preset: str,
    questions: Any = None,
    sources: Any = None,
) -> dict[str, list[Any]]:
    if preset == JUDGE:
        if labels is not None:
            raise ValueError("labels have no effect under the judge. Judge.fit takes them.")
        cases = JudgeRows.as_stored(predictions, references, sources, questions)
        blanks: dict[str, Any] = {"references": [], "labels": _NO_LABEL, "questions": None}
        return {"predictions": cases} | {name: [one] * len(cases) for name, one in blanks.items()}
    if sources is not None:
        raise ValueError('sources go with "judge". Under grounding, pass them as references.')
    rows = as_rows(predictions, references, against_of(preset), questions)
    # The cache holds texts, so a chat is written out.
    texts = [json.dumps(as_dicts(row.chat)) if row.chat else row.prediction for row in rows]
    choices = [row.others for row in rows]
    numbers = [_NO_LABEL] * len(texts) if labels is None else validation.as_numbers(labels)
    validation.require_same_length(predictions=texts, labels=numbers)
    asked = [row.question for row in rows]
    return {"predictions": texts, "references": choices, "labels": numbers, "questions": asked}


def _score(scorer: WSMD, rows: dict[str, Any], labels: Any, per_row: bool) -> dict[str, Any]:
    """`labels` are those given to `compute` for rows that were added without any."""
    if not all(math.isnan(label) for label in rows["labels"]):
        if labels is not None:
            raise ValueError("labels were given twice: with the rows, and to compute.")
        labels = rows["labels"]
    if labels is not None:
        labels = validation.as_labels(labels)
        validation.require_same_length(predictions=rows["predictions"], labels=labels)
    scores = scorer.score(rows["predictions"], rows["references"], questions=rows["questions"])
    return summary_of(scores, labels, scorer.threshold, per_row)
