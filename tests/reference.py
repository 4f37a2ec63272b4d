"""Cases whose answers were computed independently of this package."""

import json
from pathlib import Path

import numpy as np
import pytest

_CASES = json.loads((Path(__file__).parent / "data" / "reference_values.json").read_text())["cases"]


def cases(prefix):
    """Parametrize a test's `case` over the cases whose id starts with `prefix`."""
    chosen = [case for case in _CASES if case["id"].startswith(prefix)]
    assert chosen, prefix
    return pytest.mark.parametrize("case", chosen, ids=[case["id"] for case in chosen])


def assert_matches(case, output, got):
    tolerance = case["tolerance"]
    np.testing.assert_allclose(got, case["outputs"][output], atol=tolerance["abs"], rtol=tolerance["rel"])


def assert_misses(case, output, got):
    """`output` comes from a misprinted formula."""
    assert not np.allclose(got, case["outputs"][output], atol=0.01)
