"""Each outcome that an answer can state, on a case where it is known. `benchmarks.answers` runs them on many seeds."""

import math

import pytest

from benchmarks.answers import cases_of, parts
from pfnviz.engine.store import Store

CASES = [pytest.param(case, id=f"{part}: {case.name}") for part in parts() for case in cases_of(part)]


@pytest.mark.parametrize("case", CASES)
def test_a_fresh_run_reaches_the_known_conclusion(case, tmp_path):
    assert case.conclusion(seed=0, store=Store(tmp_path, math.inf, shipped=None)) == case.right
