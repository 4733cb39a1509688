"""`wsmd fit`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..files.options import ReadOptions
from ..grounding.options import GroundingOptions
from ..plumbing.notices import counted
from .flags import OF_ANSWERS, PairsFile, with_flags
from .messages import say
from .outputs import require_writable


@with_flags(GroundingOptions, also=OF_ANSWERS)
def fit(
    file: PairsFile = None,
    *,
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")],
    max_error: Annotated[
        float, typer.Option(min=0, max=1, help="The share of sure verdicts that may be wrong.")
    ] = 0.1,
    keep_rows: Annotated[
        bool, typer.Option(help="Save the labelled texts, for a fit under a later method.")
    ] = True,
    options: dict[str, Any],
    reading: ReadOptions,
) -> None:
    """Fit the judge to 40 or more labelled answers, for wsmd check --judge."""
    from ..files.answers import open_answers
    from ..files.columns import find_column
    from ..files.table import ReadError
    from ..judge.labels import as_label

    if output.is_file():
        raise OSError(f"Cannot write the folder {output}: it is a file.")
    require_writable(output / "judge.json" if output.exists() else output)
    with open_answers(
        file, reading, [reading.label_column] if reading.label_column else []
    ) as answers:
        table, found = answers.table, answers.pairs.roles.label
        column = find_column(table, reading.label_column) if reading.label_column else found
        if column is None:
            raise ReadError(
                f"Found no labels in {table.name}. {table.listed_columns()}", "--label-column"
            )
        labels = [
            as_label(
                cells[column], f"{table.name}, {table.noun} {number}, {table.columns[column]},"
            )
            for number, cells in table.rows()
        ]
        say(*answers.notes)
        if blank := labels.count(None):
            say(f"Left out, for want of a label: {counted(blank, 'row')}.")

        from ..jobs.judging_job import cases_in
        from ..judge.judge import Judge, fitted

        judge = fitted(Judge(**options), cases_in(answers), labels, max_error)
    judge.save(output, keep_rows=keep_rows)
    print(judge.validation)
    say(f"Saved {output}. Use it as: wsmd check FILE --judge {output}")
