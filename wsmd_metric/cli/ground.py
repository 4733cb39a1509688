"""`wsmd ground`."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..common.atomic import replacing
from ..common.notices import LongTextError, counted, progress_bar
from ..common.rows import Against
from ..files.options import ReadOptions
from ..grounding.options import GroundingOptions
from ..presets.choosing import against_of
from .flags import PairsFile, with_flags
from .messages import say
from .outputs import refuse_overwriting, require_writable

if TYPE_CHECKING:
    from ..files.pairs import FileRow, Pairs
    from ..grounding.result import Grounding
    from ..scorer import WSMD


@with_flags(GroundingOptions, without={"label_column"})
def ground(
    file: PairsFile = None,
    *,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write every claim, as JSON Lines.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print those JSON Lines.")] = False,
    preset: Annotated[
        str, typer.Option(help="Or the folder of such a scorer.", rich_help_panel="Models")
    ] = "grounding",
    options: dict[str, Any],
    reading: ReadOptions,
) -> None:
    """Check each answer against its source, and show its doubtful claims with their evidence."""
    from ..files.pairs import open_pairs

    if against_of(preset) is not Against.PASSAGES:
        raise ValueError("wsmd ground takes the preset grounding, or the folder of such a scorer.")
    if output:
        refuse_overwriting(output, reading, file)
        require_writable(output, ".jsonl", ".ndjson")
    with ExitStack() as stack:
        pairs = stack.enter_context(open_pairs(file, reading, against=Against.PASSAGES))
        say(*pairs.notes)

        from ..scorer import WSMD

        scorer, noun = WSMD(preset, **options), pairs.table.noun
        draft = stack.enter_context(replacing(output)) if output else None
        written = stack.enter_context(draft.open("w", encoding="utf-8")) if draft else None
        counts: Counter[str] = Counter()
        for pair, grounding in _checked(pairs, scorer):
            counts.update(claims=len(grounding.claims), doubtful=len(grounding.doubtful))
            record = {"row": pair.number, **grounding.to_dict()}
            if written:
                print(json.dumps(record, ensure_ascii=False), file=written)
            if as_json:
                print(json.dumps(record))
            elif not written:
                print(f"{noun} {pair.number}: {grounding}\n")
    say(
        f"{counted(pairs.count, 'answer')} with {counted(counts['claims'], 'claim')}; "
        f"doubtful: {counts['doubtful']:,}.",
        f"Signature: {scorer.signature}",
    )


def _checked(pairs: "Pairs", scorer: "WSMD") -> Iterator[tuple["FileRow", "Grounding"]]:
    """Work through the file a chunk at a time, and warn at the end."""
    from ..jobs.chunks import chunks_of
    from ..scorer import engine_of, for_parts
    from ..scoring.review import warn_of_troubles

    engine_of(scorer).require_language(pair.row for pair in pairs)
    if scorer.needs_fit:
        scorer.fit(text for pair in pairs for text in pair.row.texts)
    checker, rows, noun = for_parts(scorer), iter(pairs), pairs.table.noun
    troubles: list[int] = []
    with progress_bar(pairs.count, "Checking", " rows", scorer.settings.progress) as bar:
        for chunk in chunks_of(pairs):
            try:
                groundings = engine_of(checker).ground(chunk.rows, quiet=True)
            except LongTextError as error:
                raise error.renumbered(chunk.numbers, noun) from None
            troubles += [grounding.troubles.value for grounding in groundings]
            yield from ((next(rows), grounding) for grounding in groundings)
            bar.update(len(groundings))
    flagged = (
        (pair.number, flags, pair.row.texts) for pair, flags in zip(pairs, troubles, strict=True)
    )
    warn_of_troubles(flagged, scorer.max_tokens, noun=noun)
