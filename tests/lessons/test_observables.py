"""What /observables promises."""

import numpy as np
import pytest

from pfnviz.figures import handles
from pfnviz.figures.watanabe.observables import FIGURES
from pfnviz.lessons.reader import read
from pfnviz.studies.watanabe.observables import Waic
from tests.lessons.tries import tried


def test_one_row_is_too_few_for_waic():
    assert tried("observables", "Keep only one row").result.conclusion is Waic.OFF


def last_posterior(result):
    return result.posterior[result.posterior.n == result.study.n]


def test_a_products_posterior_spreads_along_curves():
    result = tried("observables", "Let the model's mean be a product ab").result
    posterior = last_posterior(result)
    likely = posterior[posterior.density > posterior.density.max() / 2]
    assert np.ptp(likely.a * likely.b) < 0.2
    assert min(np.ptp(likely.a), np.ptp(likely.b)) > 1.5
    assert result.conclusion is Waic.CLOSE


def test_on_a_circle_the_noise_chooses_the_point():
    result = tried("observables", "Make every parameter equally good").result
    posterior = last_posterior(result)
    mean = result.rows.mean()
    assert posterior.w[posterior.density.idxmax()] == pytest.approx(np.arctan2(mean.x2, mean.x1) / np.pi, abs=0.01)
    assert (posterior.density > posterior.density.max() / 2).mean() < 0.1


def test_the_handle_lies_below_all_that_is_drawn():
    figure = FIGURES["generating"](read("/observables").result)
    for handle, axis in zip(handles.declared(figure)["handles"], ("y", "y2"), strict=True):
        lowest = min(min(trace.y) for trace in figure.data if trace.yaxis == axis and trace.meta != "control")
        bottom, top = figure.layout[axis.replace("y", "yaxis")].range
        assert bottom < handle["rail"] < lowest - 0.1 * (top - bottom)
