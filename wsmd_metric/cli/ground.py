"""`wsmd ground`."""

import json
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..files.options import ReadOptions
from ..grounding.options import GroundingOptions
from ..inputs.chats import tool_results
from ..inputs.rows import Against
from ..plumbing.atomic import replacing
from ..plumbing.notices import counted
from ..scoring.choosing import against_of
from .flags import PairsFile, Restart, with_flags
from .gates import FAILED, AllowRefusals, FailUnder, MinPassRate, RowGate
from .messages import in_words, say
from .outputs import refuse_overwriting, require_writable

if TYPE_CHECKING:
    from ..jobs.grounding_job import CheckedRow
    from ..jobs.job import ScoredFile


@with_flags(GroundingOptions, without={"label_column"}, also={"question_column", "expected_column"})
def ground(
    file: PairsFile = None,
    *,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Every claim, as JSON Lines; resumable.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print those JSON Lines.")] = False,
    restart: Restart = False,
    fail_under: FailUnder = None,
    min_pass_rate: MinPassRate = None,
    allow_refusals: AllowRefusals = False,
    preset: Annotated[
        str, typer.Option(help="Or the folder of such a scorer.", rich_help_panel="Models")
    ] = "grounding",
    options: dict[str, Any],
    reading: ReadOptions,
) -> None:
    """Check each answer against its source, and show its doubtful claims with their evidence.

    --prediction-column names the answers, and --reference-column their passages.
    """
    from ..files.pairs import open_pairs

    if against_of(preset) is not Against.PASSAGES:
        raise ValueError("wsmd ground takes the preset grounding, or the folder of such a scorer.")
    gate = RowGate("similarity", fail_under, None, min_pass_rate, allow_refusals)
    if output:
        refuse_overwriting(output, reading, file)
        require_writable(output, ".jsonl", ".ndjson")
    elif restart:
        raise ValueError("--restart has no effect without --output.")
    with ExitStack() as stack:
        pairs = stack.enter_context(
            open_pairs(file, reading, against=Against.PASSAGES, questions=True, expected=True)
        )
        say(*pairs.notes)

        from ..jobs import job
        from ..jobs.grounding_job import GROUNDING_CHUNK_ROWS, ClaimFiles
        from ..scorer import WSMD

        folder = stack.enter_context(job.work_folder(output, restart))
        scorer, claims = WSMD(preset, **options), ClaimFiles(folder)
        scored = stack.enter_context(
            job.run_job(pairs, scorer, folder, say, claims.run, GROUNDING_CHUNK_ROWS)
        )
        if output:
            with replacing(output) as draft, draft.open("w", encoding="utf-8") as written:
                for row in claims.rows(pairs):
                    print(json.dumps(row.record, ensure_ascii=False), file=written)
        for row in claims.rows(pairs) if as_json or not output else ():
            print(json.dumps(row.record) if as_json else f"{row.text}\n")
        _summarise(scored, partial(claims.rows, pairs))
        passes = gate.passes(scored)
    if not passes:
        raise typer.Exit(FAILED)


def _summarise(scored: "ScoredFile", rows: Callable[[], Iterable["CheckedRow"]]) -> None:
    from ..analysis.retrieval import AgainstExpected, citation_figures, mean_figures
    from ..scoring.review import beside_the_mean

    counts: Counter[str] = Counter()
    compared = []
    for record, _ in rows():
        doubtful = sum(claim["verdict"] != "supported" for claim in record["claims"])
        counts.update(claims=len(record["claims"]), doubtful=doubtful, answers=bool(doubtful))
        counts.update(unused=len(record["unused_passages"]))
        if "answer_score" in record:
            compared.append(AgainstExpected(*(record[name] for name in AgainstExpected._fields)))
    scores, passages = scored.scores(), sum(len(pair.row.passages) for pair in scored.pairs)
    passages += sum(len(tool_results(pair.row.chat)) for pair in scored.pairs)
    of_citations = citation_figures(claim for record, _ in rows() for claim in record["claims"])
    say(
        f"{counted(scored.pairs.count, 'answer')} with {counted(counts['claims'], 'claim')}; "
        f"doubtful: {counts['doubtful']:,}, in {counted(counts['answers'], 'answer')}.",
        f"Mean {in_words({'support': scores.mean(), **mean_figures(compared)})}.",
        *([f"{in_words(of_citations).capitalize()}."] if of_citations else []),
        *beside_the_mean(scores.troubles),
        f"Unused passages: {counts['unused']:,} of {passages:,}.",
        f"Signature: {scored.signature}",
        *(f"Of the answer score: {row.answer_signature}" for row in compared[:1]),
    )
