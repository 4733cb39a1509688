"""What the evaluators share: scoring pairs, and reporting as the stock evaluators do."""

import csv
from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from sentence_transformers import SimilarityFunction

from ..storage.scorer_folder import recipe_for
from .model import WSMDModel

# The evaluators moved in sentence-transformers 5.4.
_MOVED = find_spec("sentence_transformers.sentence_transformer") is not None
stock: Any = import_module(f"sentence_transformers{'.sentence_transformer' * _MOVED}.evaluation")
_FUNCTIONS = ("wsmd", "cosine", "dot", "euclidean", "manhattan")


class PairEvaluator(stock.SentenceEvaluator):
    """Subclasses name their `measures`, and compute them for one similarity in `measure`."""

    measures: tuple[str, ...]  # in the order of the CSV columns
    main_measure: str
    file_stem: str
    metric_pattern = column_pattern = "{function}_{measure}"

    def __init__(
        self,
        name: str,
        batch_size: int,
        show_progress_bar: bool,
        write_csv: bool,
        truncate_dim: int | None,
        similarity_fn_names: Sequence[str] | None,
        main_function: Any,
        options: dict[str, Any],
    ) -> None:
        super().__init__()
        if truncate_dim is not None:
            raise ValueError("truncate_dim has no meaning for WSMD, which uses no sentence vector.")
        self.main_function = getattr(main_function, "value", main_function)
        names = [*(similarity_fn_names or ["wsmd"]), *filter(None, [self.main_function])]
        self.similarity_fn_names = list(dict.fromkeys(names))
        if "wsmd" not in names or not set(names) <= set(_FUNCTIONS):
            raise ValueError(
                f'similarity_fn_names must hold "wsmd", and may hold {", ".join(_FUNCTIONS[1:])}.'
            )
        to_check = dict(options)
        recipe_for(to_check.pop("preset", "default"), to_check)
        self.name, self.batch_size, self.write_csv = name, batch_size, write_csv
        self.show_progress_bar, self.options = show_progress_bar, options
        self.csv_file = f"{self.file_stem}{'_' + name if name else ''}_results.csv"
        self._cells = list(product(self.similarity_fn_names, self.measures))
        self.csv_headers = ["epoch", "steps"]
        self.csv_headers += [
            self.column_pattern.format(function=function, measure=measure)
            for function, measure in self._cells
        ]

    def measure(self, model: WSMDModel, function: str) -> dict[str, float]:
        raise NotImplementedError

    def __call__(
        self, model: Any, output_path: str | None = None, epoch: int = -1, steps: int = -1
    ) -> dict[str, float]:
        if isinstance(model, WSMDModel) and self.options:
            raise ValueError("Give options to the WSMDModel or to the evaluator, not to both.")
        # A new wrapper each time: the trainer changes the weights between calls.
        options = {"progress": bool(self.show_progress_bar), **self.options}
        wrapped = model if isinstance(model, WSMDModel) else WSMDModel(model, **options)
        found = {function: self.measure(wrapped, function) for function in self.similarity_fn_names}
        if output_path is not None and self.write_csv:
            self._append_row(
                Path(output_path),
                [epoch, steps, *(found[name][measure] for name, measure in self._cells)],
            )
        if len(found) > 1:
            found["max"] = {
                measure: max(values[measure] for values in found.values())
                for measure in self.measures
            }
        metrics = {
            self.metric_pattern.format(function=function, measure=measure): values[measure]
            for function, values in found.items()
            for measure in self.measures
        }
        primary = self.main_function or ("max" if "max" in found else "wsmd")
        self.primary_metric = self.metric_pattern.format(
            function=primary, measure=self.main_measure
        )
        if self.name:  # the stock helper leaves this out when the name is "wsmd"
            self.primary_metric = f"{self.name}_{self.primary_metric}"
        metrics = self.prefix_name_to_metrics(metrics, self.name)
        self.store_metrics_in_model_card_data(model, metrics, epoch, steps)
        return metrics

    def pair_scores(
        self,
        model: WSMDModel,
        function: str,
        first: list[str],
        second: list[str],
        roles: bool = False,
    ) -> np.ndarray:
        """Score row by row. With `roles`, the first texts are queries and the second documents."""
        if function == "wsmd":
            if roles:
                return model.prompted_similarities(first, second, *model.role_prompts())
            return model.predict(list(zip(first, second, strict=True)))
        inner = model.model
        encoders = (inner.encode_query, inner.encode_document) if roles else (inner.encode,) * 2
        vectors = [
            encode(texts, batch_size=self.batch_size, show_progress_bar=self.show_progress_bar)
            for encode, texts in zip(encoders, (first, second), strict=True)
        ]
        return SimilarityFunction.to_similarity_pairwise_fn(function)(*vectors).cpu().numpy()

    def _append_row(self, folder: Path, row: list[Any]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / self.csv_file
        rows = [row] if path.is_file() else [self.csv_headers, row]
        with path.open("a", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)

    @classmethod
    def from_input_examples(cls, examples: Sequence[Any], **arguments: Any) -> Any:
        columns: list[Any] = [
            list(texts) for texts in zip(*(example.texts for example in examples), strict=True)
        ]
        if len(columns) == 2:
            columns.append([example.label for example in examples])
        return cls(*columns, **arguments)

    @property
    def description(self) -> str:
        return "WSMD " + super().description.removeprefix("WSMD")

    def get_config_dict(self) -> dict[str, Any]:
        return {name: str(value) for name, value in self.options.items() if name != "token"}
