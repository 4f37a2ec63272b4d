import pytest

from pfnviz.stats import decisions
from pfnviz.stats.decisions import Comparison
from pfnviz.studies.localizing.boosting import BAGGING, BASELINE, BOOSTING, Method
from tests.lessons.tries import tried


def test_on_fast_waves_boosting_lowers_the_bias_and_wins():
    result = tried("boosting", "Take a truth that leaves a large bias").result
    alone, bagged, boosted = (
        result.errors[method]["bias2"] for method in (BASELINE, Method(BAGGING, 8), Method(BOOSTING, 8))
    )
    assert decisions.by_ratio(boosted, alone) is Comparison.LOWER
    assert bagged.value == pytest.approx(alone.value, rel=0.1)
    assert result.conclusion is Comparison.LOWER


def test_on_a_linear_truth_both_methods_remove_variance():
    result = tried("boosting", "Take a truth that leaves little bias").result
    alone = result.errors[BASELINE]
    assert alone["variance"].value > 0.9 * alone["mse"].value
    for name in (BAGGING, BOOSTING):
        variance = result.errors[Method(name, 8)]["variance"]
        assert decisions.by_ratio(variance, alone["variance"], margin=0.5) is Comparison.LOWER
