import numpy as np
import pytest

from pfnviz.predictors import as_predictor
from pfnviz.stats import rules
from pfnviz.studies.tasks.reach import Reach
from pfnviz.truths import as_truth
from tests.studies.audit.predictors import label_mean


def reach(model, n):
    return Reach(as_predictor(model), as_truth("step(d=1)"), n, np.array([[0.3]]), seed=0)(range(10))


@pytest.mark.parametrize(
    ("spec", "radius"), [("window(0.1)", 0.1), ("window(1.5, scaling=shrinking)", 1.5 * 4096**-0.2)]
)
def test_a_windows_reach_is_its_radius_less_the_rim_that_hardly_matters(spec, radius):
    # Nine labels in ten are ones, so reversing them in a share 0.02 / 0.9 of the window moves it by 0.02.
    assert reach(spec, 4096)["radius"].mean() == pytest.approx(radius * (1 - 0.02 / 0.9), rel=0.03)


@pytest.mark.parametrize(("model", "verdict"), [(label_mean, "disagrees"), ("constant", "inconclusive")])
def test_neither_balanced_far_labels_nor_ignoring_them_passes_for_local(model, verdict):
    sizes = (1024, 4096)
    by_size = [reach(model, n) for n in sizes]
    radii = np.array([arrays["radius"] for arrays in by_size]).T
    shares = np.array([arrays["share"] for arrays in by_size]).T
    assert rules.is_local(sizes, radii, shares).verdict == verdict
