"""One signature gives one score."""

import json

import numpy as np
import pytest

from tests.scoring.known_values import FILE, values_of
from tests.support import is_large

KNOWN = json.loads(FILE.read_text())


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[pytest.mark.full] * is_large(known["signature"]))
        for name, known in KNOWN.items()
    ],
)
def test_known_values(name, strict):
    found, known = values_of(*name.split()), dict(KNOWN[name])
    assert found.pop("signature") == known.pop("signature")
    for measure, values in known.items():
        # Processors round their sums differently.
        np.testing.assert_allclose(found[measure], values, atol=1e-4, err_msg=measure)
