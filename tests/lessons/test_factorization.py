"""What /factorization promises."""

import numpy as np

from pfnviz.lessons.reader import read
from pfnviz.studies.bayes.factorization import Cost
from tests.lessons.tries import tried


def test_without_a_shift_the_predictions_agree():
    result = tried("factorization", "Remove the shift").result
    np.testing.assert_array_equal(result.curves.ppd, result.curves.formula_1)
    assert (result.table.value == 0).all()
    assert result.conclusion is Cost.NONE


def test_a_large_shift_costs_more_until_the_first_row():
    result = tried("factorization", "Make the shift large").result
    assert result.excess(0).low > read("/factorization").result.excess(0).high
    assert result.excess(1).high < 0.1 * result.excess(0).value
    outer = result.curves[result.curves.x1.abs() > 1]
    np.testing.assert_allclose(outer.ppd, 0.5 + np.sign(outer.x1) / 4, atol=0.01)
