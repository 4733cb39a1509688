"""`wsmd report`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from ..files.options import ReadOptions
from ..grounding.options import GroundingOptions
from ..inputs.rows import Against
from ..plumbing.atomic import replacing
from ..plumbing.notices import printable
from ..scoring.choosing import against_of, takes_questions
from .flags import (
    EVERY_PRODUCT,
    OF_ANSWERS,
    PRESET_HELP,
    JudgeFolder,
    PairsFile,
    SystemColumn,
    with_flags,
)
from .gates import AllowRefusals
from .messages import say
from .outputs import refuse_overwriting, require_writable


@with_flags(*EVERY_PRODUCT, without={"label_column"}, also=OF_ANSWERS)
def report(
    file: PairsFile = None,
    *,
    output: Annotated[Path, typer.Option("--output", "-o", help="The HTML file to write.")],
    by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Count errors for each of its values.")
    ] = None,
    system_column: SystemColumn = None,
    preset: Annotated[
        str | None,
        typer.Option(
            help=f"{PRESET_HELP} Else verdicts on answers, and default on other texts.",
            rich_help_panel="Models",
        ),
    ] = None,
    judge: JudgeFolder = None,
    allow_refusals: AllowRefusals = False,
    options: dict[str, Any],
    reading: ReadOptions,
) -> None:
    """Write one page with the verdicts or the scores, the kinds of error, and the worst rows.

    For several systems, repeat -p or --prediction-column, or pass --system-column.
    """
    from ..files.pairs import open_pairs

    refuse_overwriting(output, reading, file)
    require_writable(output, ".html", ".htm")
    beside = [name for name in (by, system_column) if name]
    if preset and (judge or allow_refusals or reading.source_column):
        raise ValueError("--judge, --allow-refusals and --source-column do not go with --preset.")
    if judge or reading.source_column or (not preset and _holds_answers(file, reading, options)):
        _report_verdicts(file, reading, beside, output, judge, allow_refusals, options)
        return
    preset = preset or "default"
    against = against_of(preset)
    has_systems = _has_systems(file, reading, beside, against)
    with open_pairs(
        file,
        reading,
        systems=has_systems,
        beside=beside,
        against=against,
        questions=takes_questions(preset, options),
        expected=against is Against.PASSAGES,
    ) as pairs:
        say(*pairs.notes)
        rows = list(pairs)
        systems = [printable(pairs.table.columns[column]) for column in pairs.roles.predictions]
        others = [printable(pairs.table.columns[column]) for column in pairs.roles.references]
        labels = [pairs.column(name, rows) for name in (system_column, by) if name]

    from ..reporting import Output, report_on
    from ..scorer import WSMD

    outputs = [
        Output(
            name=f"{pairs.table.noun} {pair.number}",
            labels=[*([system] if len(systems) > 1 else []), *(column[at] for column in labels)],
            row=row,
        )
        for at, pair in enumerate(rows)
        for system, row in zip(systems, pair.rows, strict=True)
    ]
    names = systems[0] if len(systems) == 1 else "Prediction", ", ".join(others[:3])
    result = report_on(outputs, WSMD(preset, **options), names)
    result.save(output)
    print(result)
    say(f"Saved {output}.", f"Signature: {result.signature}")


def _holds_answers(file: Path | None, reading: ReadOptions, options: dict[str, Any]) -> bool:
    """Tell whether one system's rows have questions or passages, and no option asks for a score."""
    from ..files.answers import open_answers
    from ..files.table import ReadError

    is_one_system = len(reading.predictions or reading.prediction_column or []) < 2
    if (
        str(file) == "-"
        or not is_one_system
        or options.keys() - GroundingOptions.__dataclass_fields__.keys()
    ):
        return False
    with suppress(ReadError), open_answers(file, reading) as answers:
        return answers.has_sources or answers.pairs.roles.question is not None
    return False


def _report_verdicts(
    file: Path | None,
    reading: ReadOptions,
    group_columns: list[str],
    output: Path,
    folder: Path | None,
    allows_refusals: bool,
    options: dict[str, Any],
) -> None:
    from ..files.answers import open_answers
    from ..inputs.validation import as_groups
    from ..jobs import judging_job
    from ..jobs.job import work_folder
    from ..judge.judge import Judge
    from ..judge.page import as_page

    with open_answers(file, reading, group_columns) as answers, work_folder(None, False) as work:
        say(*answers.notes)
        columns = [as_groups(answers.pairs.column(name), name) for name in group_columns]
        groups = [", ".join(names) for names in zip(*columns, strict=True)]
        judge = Judge.load(folder, **options) if folder else Judge(**options)
        verdicts = judging_job.judge_file(answers, judge, work, say, allows_refusals)
        page = as_page(verdicts, judging_job.names_in(answers), groups)
    with replacing(output) as draft:
        draft.write_text(page, encoding="utf-8")
    print(verdicts)
    say(f"Saved {output}.", f"Signature: {verdicts[0].signature}")


def _has_systems(
    file: Path | None, reading: ReadOptions, beside: list[str], against: Against
) -> bool:
    """Tell whether the flags name several systems, or no one column is the prediction."""
    from ..files.pairs import open_pairs
    from ..files.table import ReadError

    if len(reading.predictions or reading.prediction_column or []) > 1:
        return True
    if str(file) == "-":  # it can be read only once
        return False
    try:
        with open_pairs(file, reading, beside=beside, against=against, questions=True):
            return False
    except ReadError as error:
        return "--prediction-column" in error.flags
