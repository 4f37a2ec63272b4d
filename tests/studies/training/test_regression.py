"""The network beside the exact Gaussian process. Its conclusions have their cases in benchmarks/answers."""

import numpy as np
import pytest

import pfnviz
from pfnviz.predictors.base import Context
from pfnviz.predictors.ppd import Ppd
from pfnviz.priors import as_prior
from pfnviz.stats import estimates
from pfnviz.stats.normal import Normal
from pfnviz.studies.training.beside_exact import BesideExact, drawn_truth
from pfnviz.studies.training.regression import Regression

SMALL = {"sizes": [1, 2], "datasets": 3}


def test_one_row_gives_the_textbook_posterior():
    curves = pfnviz.run("regression", n=0, add=[(0, 2)], **SMALL).tables["curves"]
    covariance = 1.5**2 * np.exp(-(curves.x1**2) / (2 * 0.8**2))
    total = 1.5**2 + 0.3**2
    sd = np.sqrt(total - covariance**2 / total)
    np.testing.assert_allclose(curves.exact_mean, 2 * covariance / total, atol=1e-4)
    np.testing.assert_allclose(curves.exact_high - curves.exact_low, 2 * 1.95996 * sd, atol=1e-3)


def test_the_divergence_is_the_integral():
    first, second = Normal(np.array(0.3), np.array(0.5)), Normal(np.array(-1.0), np.array(2.0))
    y = np.linspace(-5, 5, 4001)
    integrand = first.density(y) * np.log(first.density(y) / second.density(y))
    assert first.divergence(second) == pytest.approx(np.trapezoid(integrand, y))


def test_the_errors_are_those_against_the_drawn_functions():
    """The task never looks at f, and uses the posterior variance in its place."""
    prior = as_prior("gp(noise=0.3)")
    predictor = Ppd(as_prior("gp(length=3, noise=0.3)"))
    direct = []
    for index in range(300):
        truth = drawn_truth(prior, 0, index)
        points = truth.test_points(index, 30)
        direct.append(np.mean((predictor.p1(Context.draw(truth, 0, [index], 6), points) - truth.p1(points)) ** 2))
    found = BesideExact(predictor, prior, 6, 0)(range(300))
    excess = estimates.mean(found["predictor"] - np.array(direct))
    assert abs(excess.value) < 3 * excess.se < (found["predictor"] - found["exact"]).mean() / 2


def test_edits_change_the_rows():
    drawn = Regression(n=3).rows
    rows = Regression(n=3, add=[(1, 2)], move=[(2, -1, 0.5), (9, 0, 0)], remove=1).rows
    assert rows[["row", "x1", "y"]].values.tolist() == [[2, -1, 0.5], [3, drawn.x1[2], drawn.y[2]], [-1, 1, 2]]


def test_too_few_data_sets_decide_nothing_about_growth():
    assert "This run cannot tell whether the small network keeps up" in pfnviz.run("regression", **SMALL).answer


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"prior": "gp"}, "a prior for labels"),
        ({"prior": pfnviz.Prior(lambda rng: np.ravel, d=1, noise=1)}, "is not known"),
        ({"predictor": "knn"}, "only a mean"),
        ({"predictor": "pfn"}, "needs labels"),
        ({"add": [1, 2]}, "add takes a list"),
        ({"add": [(0, float("nan"))]}, "A row's y"),
        ({"move": [(-1, 0, 0)]}, "Each row to move"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(pfnviz.InputError, match=message):
        Regression(**settings)
