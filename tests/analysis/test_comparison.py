import json

import numpy as np
import pytest

from tests.support import SMALL, write_csv
from wsmd_metric import compare
from wsmd_metric.analysis.comparison import compare_scores
from wsmd_metric.analysis.significance import holm


def rejection_rate(shift, systems):
    """Skewed scores that share each row's difficulty, as real systems' do."""
    random, rejected = np.random.default_rng(0), 0
    for trial in range(600):
        difficulty = random.random(40)
        scores = {str(at): difficulty * random.beta(5, 1, 40) + shift * at for at in range(systems)}
        result = compare_scores(scores, "", resamples=199, seed=trial, rows_shown=0)
        rejected += any(one.adjusted_p_value <= 0.05 for one in result.differences)
    return rejected / 600


def test_rejects_at_the_nominal_rate_and_finds_real_gaps():
    assert 0.03 < rejection_rate(0, systems=2) < 0.07
    assert 0.02 < rejection_rate(0, systems=3) < 0.07
    assert rejection_rate(0.08, systems=2) > 0.9


def test_holm():
    assert holm([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])


def test_systems(small, paws, wsmd, tmp_path):
    references, good = paws[0][:20], paws[1][:20]
    systems = {"good": good, "slip": [*good[:7], "Nothing like it.", *good[8:]], "bad": good[::-1]}
    result = compare(systems, references, scorer=small)
    mean = result.means["good"]
    assert (
        mean.low < mean.value == pytest.approx(small.similarities(good, references).mean())
        and mean.value < mean.high
    )
    slip, bad, _ = result.differences
    assert slip.rows == [7] and slip.p_value == 1 and bad.adjusted_p_value < 0.01

    rows = zip(range(20), *systems.values(), references, strict=True)
    table = write_csv(tmp_path / "systems.csv", [["id", *systems, "reference"], *rows])
    printed = json.loads(wsmd("compare", table, "--model", SMALL, "--show", 5, "--json").out)
    assert printed == result.to_dict()
    for name, texts in (systems | {"reference": references}).items():
        (tmp_path / name).write_text("\n".join(texts))
    files = ["-p", tmp_path / "good", "-p", tmp_path / "slip", "-r", tmp_path / "reference"]
    assert "line 8, reference:" in wsmd("compare", *files, "--model", SMALL).out
    assert "two systems or more" in wsmd("compare", *files[2:]).err


def test_unequal_systems_are_refused(small):
    with pytest.raises(ValueError, match="system b has 1"):
        compare({"a": ["x", "y"], "b": ["x"]}, ["x", "y"], scorer=small)
