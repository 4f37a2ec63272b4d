import numpy as np

from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.lessons import Address
from pfnviz.lessons.page import open_page
from pfnviz.lessons.reader import read
from tests.lessons.tries import tried


def exact_bias(result, scaling):
    """The window's squared bias by n."""
    (name,) = [name for name, window in result.windows.items() if window.scaling == scaling]
    return result.exact[result.exact.predictor == name].set_index("n").bias2


def slope(bias, start, end):
    return np.log(bias[end] / bias[start]) / np.log(end / start)


def test_the_page_opens_from_stored_results():
    study = open_page(Address.of("windows")).settings.setups[0].study
    assert Run(study.plan(), Store.from_environment()).was_stored


def test_five_features_slow_the_shrinking_window():
    usual = exact_bias(read("/windows").result, "shrinking")
    bias = exact_bias(tried("windows", "Use five features").result, "shrinking")
    assert slope(usual, 512, 2048) / 2 < slope(bias, 512, 2048) < 0
    assert bias[2048] > 10 * usual[2048]


def test_a_smooth_prior_widens_every_window_and_raises_its_bias():
    usual = read("/windows").result
    smooth = tried("windows", "Pre-train on a prior that is too smooth").result
    for before, after in zip(usual.windows.values(), smooth.windows.values(), strict=True):
        assert after.bandwidth > 1.5 * before.bandwidth
        ratios = exact_bias(smooth, after.scaling) / exact_bias(usual, before.scaling)
        assert (ratios.loc[512:] > 2).all()


def test_a_step_slows_the_shrinking_window():
    """The bias is in proportion to the radius, n^(-1/5), and on a smooth truth to its fourth power."""
    usual = exact_bias(read("/windows").result, "shrinking")
    bias = exact_bias(tried("windows", "Make the truth a step").result, "shrinking")
    assert abs(slope(bias, 2048, 8192) + 0.2) < 0.03
    assert slope(usual, 2048, 8192) < -0.7
