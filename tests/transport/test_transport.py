import numpy as np
import ot
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsmd_metric.transport import ConvergenceWarning, Problem, solve, solve_all

sizes, seeds = st.integers(1, 19), st.integers(0, 2**32 - 1)
weights = st.sampled_from([0.0, 0.1, 0.5, 0.9, 1.0])


def random_problem(seed, n, m, weight=0.5, heads=3, ties=False, zeros=False):
    random = np.random.default_rng(seed)

    def draw(*shape):
        return random.integers(0, 2, shape).astype(float) if ties else random.random(shape)

    masses = [np.ones(size) if ties else random.random(size) + 0.01 for size in (n, m)]
    for mass in masses:
        mass[1:] *= random.random(len(mass) - 1) > 0.4 * zeros
        mass /= mass.sum()
    structures = draw(heads, n, n), draw(heads, m, m)
    return Problem(draw(n, m), *structures, *masses, 1 - weight, np.full(heads, weight))


def objective(problem, head, plan):
    first, second = problem.first_structure[head], problem.second_structure[head]
    gaps = (first[:, None, :, None] - second[None, :, None, :]) ** 2
    structure = np.einsum("ijkl,ij,kl", gaps, plan, plan)
    return (
        problem.word_weight * np.vdot(problem.cost, plan)
        + problem.structure_weights[head] * structure
    )


@given(seeds, sizes, sizes, weights, st.booleans(), st.booleans())
def test_plans_have_the_marginals_and_the_stated_value(seed, n, m, weight, ties, zeros):
    problem = random_problem(seed, n, m, weight, ties=ties, zeros=zeros)
    solution = solve(problem, with_plans=True)
    for head, plan in enumerate(solution.plans):
        assert plan.min() >= 0
        np.testing.assert_allclose(plan.sum(axis=1), problem.first_mass, atol=1e-12)
        np.testing.assert_allclose(plan.sum(axis=0), problem.second_mass, atol=1e-12)
        assert solution.values[head] == pytest.approx(objective(problem, head, plan), abs=1e-10)


@given(seeds, sizes, sizes, weights, st.booleans())
def test_agrees_with_pot(seed, n, m, weight, zeros):
    problem = random_problem(seed, n, m, weight, zeros=zeros)
    cost, firsts, seconds, u, v = problem[:5]
    expected = [
        ot.gromov.fused_gromov_wasserstein2(cost, first, second, u, v, alpha=weight)
        for first, second in zip(firsts, seconds, strict=True)
    ]
    for solver in ("numba", "pot"):
        np.testing.assert_allclose(solve(problem, solver=solver).values, expected, atol=1e-7)


@given(seeds, sizes, sizes, st.booleans())
def test_ties_reach_the_linear_optimum(seed, n, m, zeros):
    problem = random_problem(seed, n, m, 0.0, ties=True, zeros=zeros)
    expected = ot.emd2(problem.first_mass, problem.second_mass, problem.cost)
    np.testing.assert_allclose(solve(problem).values, expected, atol=1e-12)


@given(seeds, sizes, sizes, weights)
def test_symmetric(seed, n, m, weight):
    problem = random_problem(seed, n, m, weight)
    cost, first, second, u, v, *rest = problem
    swapped = Problem(cost.T, second, first, v, u, *rest)
    np.testing.assert_allclose(solve(problem).values, solve(swapped).values, atol=1e-7)


@given(seeds, sizes)
def test_zero_self_distance(seed, n):
    problem = random_problem(seed, n, n)
    same = problem._replace(
        cost=(problem.cost + 1) * (1 - np.eye(n)),
        second_structure=problem.first_structure,
        second_mass=problem.first_mass,
    )
    np.testing.assert_allclose(solve(same).values, 0, atol=1e-12)


def test_a_large_problem_agrees_with_pot():
    problem = random_problem(0, 170, 165, 0.1, heads=2)
    np.testing.assert_allclose(
        solve(problem).values, solve(problem, solver="pot").values, atol=1e-7
    )


def test_a_head_does_not_depend_on_the_heads_before_it():
    problem = random_problem(3, 21, 26, heads=5)
    last = problem._replace(
        first_structure=problem.first_structure[4:],
        second_structure=problem.second_structure[4:],
        structure_weights=problem.structure_weights[4:],
    )
    plans = [solve(one, with_plans=True).plans[-1] for one in (problem, last)]
    np.testing.assert_allclose(*plans, atol=1e-9)


def test_threads_keep_the_order_and_the_values():
    problems = [random_problem(seed, 40 + seed, 50, heads=6) for seed in range(9)]
    together = solve_all(problems, threads=3)
    assert [s.values.tolist() for s in together] == [solve(p).values.tolist() for p in problems]


@pytest.mark.parametrize("solver", ["numba", "pot"])
def test_stopping_early_is_never_silent(solver):
    with pytest.warns(ConvergenceWarning):
        solve(random_problem(0, 15, 15, 0.9), solver=solver, max_steps=1)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"cost": np.full((3, 4), np.nan)}, "NaN"),
        ({"first_structure": np.full((3, 3, 3), np.inf)}, "infinity"),
        ({"first_mass": np.ones(3)}, "sum to 1"),
        ({"first_mass": np.array([1.5, -0.5, 0])}, "negative"),
        ({"word_weight": -1}, "weights"),
        ({"cost": np.ones((4, 3))}, "do not fit"),
    ],
)
def test_bad_problems_are_refused(change, message):
    with pytest.raises(ValueError, match=message):
        solve(random_problem(0, 3, 4)._replace(**change))


@pytest.mark.parametrize("preset", ["default", "paper-wmd"])
def test_real_problems_agree_with_pot(fitted, paws, preset):
    scorer, pairs = fitted(preset), (paws[0][:40], paws[1][:40])
    ours, theirs = (scorer.replace(solver=one).head_scores(*pairs) for one in ("numba", "pot"))
    np.testing.assert_allclose(ours.distances, theirs.distances, atol=1e-7)
