"""The compiled solver against POT, one thread each: speed, and agreement on real problems."""

import random
import statistics
from collections.abc import Iterator, Sequence
from typing import Any
from unittest import mock

import numpy as np
import ot
from threadpoolctl import threadpool_limits

from wsmd_metric import WSMD
from wsmd_metric.paper.method import PaperMethod
from wsmd_metric.scorer import engine_of
from wsmd_metric.similarity import structure
from wsmd_metric.transport import Problem, solve

from . import data
from .measuring import alternate, ratio

HEADER = ["Problems", "Words", "POT, µs", "Ours, µs", "Speed-up", "Within 1e-7", "Largest gap"]


def problems_of(scorer: WSMD, first: Sequence[str], second: Sequence[str]) -> list[Problem]:
    if scorer.needs_fit:
        scorer.fit([*first, *second])
    method, pairs = engine_of(scorer).method, (scorer.encode(first), scorer.encode(second))
    if isinstance(method, PaperMethod):
        records: Any = zip(pairs[0].sentences, pairs[1].sentences, strict=True)
        return [method.problem(one, other)[0] for one, other in records if one.key != other.key]
    with mock.patch.object(structure, "solve_padded", wraps=structure.solve_padded) as solving:
        scorer.paired_similarities(*pairs)
    batches = [call.args[0] for call in solving.call_args_list]
    problems = [batch.problem(at) for batch in batches for at in range(len(batch.sizes))]
    random.Random(0).shuffle(problems)  # they come sorted by size
    return [Problem._make([*map(np.ascontiguousarray, one[:5]), *one[5:]]) for one in problems]


def pot_arguments(problems: Sequence[Problem]) -> list[tuple[Any, ...]]:
    """One call for each head, scaled for alpha = 0.5. Making them is not timed."""
    return [
        (2 * p.word_weight * p.cost, np.sqrt(2 * weight) * a, np.sqrt(2 * weight) * b, *p[3:5])
        for p in problems
        for a, b, weight in zip(
            p.first_structure, p.second_structure, p.structure_weights, strict=True
        )
    ]


def solve_with_pot(arguments: Sequence[tuple[Any, ...]]) -> np.ndarray:
    return np.array([ot.gromov.fused_gromov_wasserstein2(*one, alpha=0.5) for one in arguments])


def solve_compiled(problems: Sequence[Problem]) -> np.ndarray:
    """With the plans, which POT makes too."""
    return np.concatenate([solve(one, solver="numba", with_plans=True).values for one in problems])


def compare(name: str, problems: list[Problem], timed: int, rounds: int) -> list[object]:
    gaps = np.abs(solve_compiled(problems) - solve_with_pot(pot_arguments(problems)))
    arguments = pot_arguments(problems[:timed])
    work = {
        "pot": lambda: solve_with_pot(arguments),
        "ours": lambda: solve_compiled(problems[:timed]),
    }
    seconds = alternate(work, rounds)
    each = [f"{1e6 * statistics.median(times) / len(arguments):,.0f}" for times in seconds.values()]
    words = np.mean([problem.cost.shape for problem in problems])
    agreeing = f"{(gaps <= 1e-7).sum():,} of {len(gaps):,}"
    return [name, f"{words:.0f}", *each, ratio(*seconds.values()), agreeing, f"{gaps.max():.0e}"]


def rows() -> Iterator[list[object]]:
    paws = data.read(data.PAWS_DEV)
    long = WSMD("paper-wmd", max_tokens=128, drop_stop_words=False)
    sets = {
        "Default, PAWS-Wiki": (problems_of(WSMD(), *paws.take(slice(200))[:2]), 100),
        "`paper-wmd`, PAWS-Wiki": (problems_of(WSMD("paper-wmd"), *paws.take(slice(100))[:2]), 50),
        "`paper-wmd`, 128 tokens": (problems_of(long, *data.long_pairs(paws, 8, 3)), 3),
    }
    with threadpool_limits(1):
        for name, (problems, timed) in sets.items():
            yield compare(name, problems, timed, rounds=3)
