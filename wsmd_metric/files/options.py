"""The flags that settle how a file is read. Each is needed only where the file is ambiguous."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

FORMATS = ("csv", "tsv", "jsonl", "parquet", "xlsx")
_COLUMNS = (
    "prediction_column",
    "reference_column",
    "label_column",
    "question_column",
    "expected_column",
    "source_column",
)
_APPLY_TO = {
    "line files": ("predictions", "references", "encoding"),
    "a data set": (*_COLUMNS, "dataset", "split", "config"),
    "a saved data set": (*_COLUMNS, "dataset", "split"),
    "Parquet": (*_COLUMNS, "format"),
    "JSON Lines": (*_COLUMNS, "format", "encoding"),
    "a workbook": (*_COLUMNS, "format", "header", "skip_rows", "sheet"),
    "a text file": (*_COLUMNS, "format", "header", "skip_rows", "encoding", "delimiter", "quoting"),
}


def _flag(help: str, typed_as: Any = str, *names: str) -> Any:
    return field(default=None, metadata={"help": help, "typed_as": typed_as, "names": names})


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    predictions: list[Path] | None = _flag(
        "Text file with one prediction on each line.", list[Path], "-p"
    )
    references: list[Path] | None = _flag(
        "Text file with one reference on each line; repeat for several.", list[Path], "-r"
    )
    dataset: str | None = _flag("Name or folder that `datasets` loads, in place of a file.")
    config: str | None = _flag("The data set's configuration.")
    split: str | None = _flag("The data set's split.")
    prediction_column: list[str] | None = _flag("Its name, or its number from 1.", list[str])
    reference_column: list[str] | None = _flag("The same; repeat for several.", list[str])
    label_column: str | None = _flag("The same, for labels.")
    question_column: str | None = _flag('The same, for questions; "" to read none.')
    expected_column: str | None = _flag('The same, for expected answers; "" to read none.')
    source_column: list[str] | None = _flag('The same, for passages; "" to read none.', list[str])
    format: str | None = _flag(f"{', '.join(FORMATS)}; else found from the content.")
    delimiter: str | None = _flag("comma, semicolon, tab or one character.")
    quoting: str | None = _flag("csv if quotes enclose cells, none if they are text.")
    header: bool | None = _flag("Whether the table has a row of column names.", bool)
    skip_rows: int | None = _flag("Lines above the table.", int)
    encoding: str | None = _flag("Such as cp1251; else found from the content and --lang.")
    sheet: str | None = _flag("Name of the Excel sheet.")
    lang: str | None = None  # the scorer's, which tells what encodings to expect

    def check_for(self, source: str) -> None:
        """Refuse an option that cannot apply to this source."""
        for name, value in vars(self).items():
            if value not in (None, []) and name not in (*_APPLY_TO[source], "lang"):
                raise ValueError(f"--{name.replace('_', '-')} has no effect on {source}.")
