import numpy as np
import pytest

from pfnviz.predictors import as_predictor
from pfnviz.stats.decisions import Comparison
from pfnviz.studies.loss_curve import LossCurve


def result_of(losses):
    return LossCurve(predictor=as_predictor("constant"), recipe={}, losses=losses, steps=len(losses)).summarize({})


@pytest.mark.parametrize(
    ("mean", "right", "words"),
    [(0.6, Comparison.LOWER, "below"), (np.log(2), Comparison.ABOUT_EQUAL, "equal"), (0.8, Comparison.HIGHER, "above")],
)
def test_the_last_loss_is_compared_with_guessing(mean, right, words):
    for seed in range(20):
        result = result_of(np.random.default_rng(seed).normal(mean, 0.005, 300))
        assert result.conclusion is right
        assert words in result.answer


def test_two_steps_decide_nothing():
    assert result_of(np.array([0.1, 0.2])).answer.startswith("This run cannot tell")
