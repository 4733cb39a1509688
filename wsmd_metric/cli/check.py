"""`wsmd check`."""

import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from textwrap import indent, shorten
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..files import writers
from ..files.options import ReadOptions
from ..grounding.options import GroundingOptions
from ..plumbing.atomic import replacing
from ..plumbing.notices import printable
from ..sample import ANSWERS_SAMPLE
from .flags import OF_ANSWERS, JudgeFolder, PairsFile, Restart, with_flags
from .gates import FAILED, AllowRefusals, gate_option
from .messages import say
from .outputs import refuse_overwriting, require_writable

if TYPE_CHECKING:
    from ..judge.summary import Verdicts

_FAILURES_SHOWN = 5


def _path(*names: str, help: str) -> Any:
    return typer.Option(*names, metavar="FILE", help=help)


@with_flags(GroundingOptions, without={"label_column"}, also=OF_ANSWERS)
def check(
    file: PairsFile = None,
    *,
    sample: Annotated[bool, typer.Option("--sample", help="Use the bundled answers.")] = False,
    output: Annotated[
        Path | None, _path("--output", "-o", help="Every row with its verdict; resumable.")
    ] = None,
    unsure: Annotated[Path | None, _path(help="The unsure rows, to label for wsmd fit.")] = None,
    junit: Annotated[Path | None, _path(help="The verdicts as JUnit XML.")] = None,
    judge: JudgeFolder = None,
    restart: Restart = False,
    min_pass_rate: Annotated[
        float | None, gate_option("The share of rows that must pass. Else the exit status is 3.")
    ] = None,
    allow_refusals: AllowRefusals = False,
    options: dict[str, Any],
    reading: ReadOptions,
) -> None:
    """Judge each answer by its reference, its sources or both: passes, fails or unsure."""
    from ..files.answers import open_answers

    if sample and file:
        raise ValueError("Give a file or --sample, not both.")
    if restart and not output:
        raise ValueError("--restart has no effect without --output.")
    file = ANSWERS_SAMPLE if sample else file
    tables = {path: writers.output_format(path, None) for path in (output, unsure) if path}
    written = [path for path in (output, unsure, junit) if path]
    if len({path.resolve() for path in written}) < len(written):
        raise ValueError("--output, --unsure and --junit each need a file of their own.")
    for path in written:
        refuse_overwriting(path, reading, file)
        require_writable(path)
    if unsure and unsure.exists():
        _refuse_losing_labels(unsure)
    with ExitStack() as stack:
        answers = stack.enter_context(open_answers(file, reading))
        say(*answers.notes)

        from ..jobs import judging_job
        from ..jobs.job import work_folder
        from ..judge.judge import Judge
        from ..judge.junit import as_junit

        folder = stack.enter_context(work_folder(output, restart))
        opened = Judge.load(judge, **options) if judge else Judge(**options)
        verdicts = judging_job.judge_file(answers, opened, folder, say, allow_refusals)
        names, in_doubt = (
            judging_job.names_in(answers),
            [at for at, one in enumerate(verdicts) if not one.sure],
        )
        for path, kind in tables.items():
            with replacing(path) as draft, draft.open("wb") as table:
                rows = in_doubt if path is unsure else None
                judging_job.write_verdicts(table, kind, answers, verdicts, rows, path is unsure)
        if junit:
            with replacing(junit) as draft:
                draft.write_bytes(as_junit(verdicts, names, Path(answers.table.name).name))
    _show(verdicts, names)
    if min_pass_rate is not None and not _meets(verdicts.pass_rate.value, min_pass_rate):
        raise typer.Exit(FAILED)


def _refuse_losing_labels(unsure: Path) -> None:
    """Someone may have labelled the last run's rows in that file."""
    from ..files.grid import is_blank
    from ..files.sources import open_table
    from ..files.table import ReadError

    with suppress(ReadError), ExitStack() as stack:
        table = open_table(unsure, ReadOptions(), stack, systems=False)
        if any(not is_blank(cells[-1]) for _, cells in table.rows()):
            raise ValueError(
                f"--unsure {unsure} has labels, which would be lost. Choose another name."
            )


def _show(verdicts: "Verdicts", names: list[str]) -> None:
    from ..judge.page import worst_first

    failing = [at for at in worst_first(verdicts) if not verdicts[at].passed]
    for at in failing[:_FAILURES_SHOWN]:
        case = verdicts[at].case
        print(f"{names[at]}: {shorten(printable(case.question or case.answer), 90)}")
        print(indent(repr(verdicts[at]), "  "))
    if len(failing) > _FAILURES_SHOWN:
        print(f"These are the worst {_FAILURES_SHOWN} of {len(failing):,} failures.")
    print(verdicts)
    sys.stdout.flush()
    say(f"Signature: {verdicts[0].signature}")


def _meets(pass_rate: float, least: float) -> bool:
    verdict = "meets" if pass_rate >= least else "is below"
    say(f"The pass rate of {pass_rate:.2%} {verdict} --min-pass-rate {least}.")
    return pass_rate >= least
