"""The same problems on POT: the reference for the compiled solver."""

import numpy as np

from .problem import TOLERANCE, Problem

_MAX_PIVOTS = 100_000_000


def solve_heads_with_pot(
    problem: Problem, max_steps: int, terms: np.ndarray, plans: np.ndarray
) -> bool:
    """Fill `terms` (3, heads) and, if it has heads, `plans`. True if all converged."""
    import ot

    cost, first_mass, second_mass = problem.cost, problem.first_mass, problem.second_mass
    converged = True
    for head, weight in enumerate(problem.structure_weights):
        first = problem.first_structure[head].astype(np.float64)
        second = problem.second_structure[head].astype(np.float64)
        # POT halves both terms at alpha = 0.5; the factors of 2 undo that.
        plan, log = ot.gromov.fused_gromov_wasserstein(
            2 * problem.word_weight * cost,
            np.sqrt(2 * weight) * first,
            np.sqrt(2 * weight) * second,
            first_mass,
            second_mass,
            alpha=0.5,
            symmetric=False,
            max_iter=max_steps,
            tol_rel=TOLERANCE,
            tol_abs=TOLERANCE,
            log=True,
            numItermaxEmd=_MAX_PIVOTS,
        )
        converged &= len(log["loss"]) <= max_steps and log["warning"] is None
        squares = first_mass @ first**2 @ first_mass + second_mass @ second**2 @ second_mass
        overlap = np.vdot(first @ plan @ second.T, plan)
        word, structure = np.vdot(cost, plan), max(squares - 2 * overlap, 0.0)
        terms[:, head] = word, structure, problem.word_weight * word + weight * structure
        if len(plans):
            plans[head] = plan
    return converged
