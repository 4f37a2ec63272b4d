"""What /monte-carlo promises."""

from dataclasses import replace

import numpy as np
import pytest

from pfnviz.lessons.reader import read
from pfnviz.stats.decisions import Comparison
from tests.lessons.tries import tried


def test_the_theorem_holds_with_few_data_sets():
    table = tried("monte-carlo", "Pre-train on few data sets").result.table
    np.testing.assert_allclose(table.value, table.sandwich, rtol=0.1)


def test_longer_data_sets_pin_the_slope_down():
    longer = tried("monte-carlo", "Make each data set longer").result
    usual = read("/monte-carlo").result
    assert longer.scaled_errors(1600)[:, 1].std() < usual.scaled_errors(1600)[:, 1].std() / 2


@pytest.mark.parametrize(
    ("extra_rate", "right"), [(-0.3, Comparison.LOWER), (0, Comparison.ABOUT_EQUAL), (0.3, Comparison.HIGHER)]
)
def test_an_error_that_falls_at_another_rate_is_noticed(extra_rate, right):
    result = read("/monte-carlo").result
    best = result.study.model.optimum.theta
    thetas = {m: best + (theta - best) * m**extra_rate for m, theta in result.thetas.items()}
    assert replace(result, thetas=thetas).conclusion is right
