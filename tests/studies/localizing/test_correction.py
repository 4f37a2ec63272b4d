import numpy as np

import pfnviz
from pfnviz.figures.data import figure_data
from pfnviz.predictors.base import Context
from pfnviz.studies.wording import CANNOT_TELL
from pfnviz.truths import as_truth


def test_the_steps_lead_to_the_wrappers_own_prediction():
    result = pfnviz.run("correction", predictor="constant", truth="step(d=1)", n=400)
    table = result.table
    context = Context.draw(as_truth("step(d=1)"), 0, [0], 400)
    (expected,) = pfnviz.as_predictor("corrected(constant)").p1(context, table[["x1"]].to_numpy())
    np.testing.assert_allclose(table.corrected, expected, atol=1e-6)
    np.testing.assert_allclose(table[["plain", "base"]], 0.5)
    residuals = result.tables["residuals"]
    assert len(residuals) == 200
    np.testing.assert_allclose(residuals.residual, residuals.y - 0.5)
    assert result.answer.startswith("Yes.")


def test_with_few_rows_the_plain_curve_is_drawn_and_nothing_is_claimed():
    result = pfnviz.run("correction", predictor="window", n=50)
    np.testing.assert_allclose(result.table.corrected, result.table.plain, atol=1e-6)
    assert result.tables["residuals"].empty
    assert result.answer.startswith(CANNOT_TELL)
    assert len(figure_data(result.figure()))
