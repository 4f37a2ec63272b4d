"""Predictors of a real response, against scikit-learn and closed forms, and the refusals of the wrong kind."""

import pickle

import numpy as np
import pytest
import torch
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, WhiteKernel
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsRegressor, RadiusNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import pfnviz
from pfnviz.engine.keys import key
from pfnviz.predictors import PREDICTORS, as_predictor
from pfnviz.predictors.base import Context
from pfnviz.predictors.localized import Localized
from pfnviz.truths import as_truth
from tests.predictors.examples import SPECS

TRUTH = as_truth("sine(d=1, noise=0.3)")
CONTEXT = Context.draw(TRUTH, 0, [0], 60)
POINTS = np.linspace(-1.5, 1.5, 7)[:, None]
X, Y = CONTEXT.x[0], CONTEXT.y[0]
NETWORK = "small_pfn(prior=gp(noise=0.3))"


class Mean(torch.nn.Module):
    def forward(self, x, y, query):
        return y.mean(1, keepdim=True).expand(query.shape[:2])


class MeanAndSpread(torch.nn.Module):
    def forward(self, x, y, query):
        return torch.stack([Mean()(x, y, query), torch.ones_like(query[..., 0])], dim=-1)


def mean_of(model, points=POINTS):
    return as_predictor(model).p1(CONTEXT, points)[0]


def test_the_noise_is_normal_around_the_function_and_small_data_sets_begin_large_ones():
    x, y = TRUTH.datasets(0, [0], 20_000)
    residuals = (y - 0.5 - np.sin(x[..., 0]) / 2) / 0.3
    np.testing.assert_allclose([residuals.mean(), residuals.std(), np.mean(residuals > 1.96)], [0, 1, 0.025], atol=0.02)
    np.testing.assert_array_equal(y[:, :60], CONTEXT.y)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("knn(k=5)", KNeighborsRegressor(5)),
        ("window(0.6)", RadiusNeighborsRegressor(0.6)),
        ("localized(window(99), k=5)", KNeighborsRegressor(5)),
        ("bagged(knn(k=5), share=1)", KNeighborsRegressor(5)),
        ("symmetrized(knn(k=5), orders=2)", KNeighborsRegressor(5)),
        ("localized(window(99))", KNeighborsRegressor(Localized(as_predictor("window")).neighbours(60, 1))),
    ],
)
def test_a_mean_equals_that_of_scikit_learn(ours, theirs):
    np.testing.assert_allclose(mean_of(ours), theirs.fit(X, Y).predict(POINTS))


def test_a_regressor_is_fitted_afresh():
    model = make_pipeline(StandardScaler(), Ridge())
    found = mean_of(model)
    assert not hasattr(model[-1], "coef_")
    np.testing.assert_allclose(found, model.fit(X, Y).predict(POINTS))


def test_an_empty_window_gives_the_mean_of_all_rows():
    assert mean_of("window(0.1)", np.array([[50.0]])) == pytest.approx(Y.mean())


def test_the_posterior_is_that_of_scikit_learns_gaussian_process():
    theirs = GaussianProcessRegressor(2**2 * RBF(0.5) + WhiteKernel(0.2**2), optimizer=None).fit(X, Y)
    mean, sd = as_predictor("ppd(gp(length=0.5, scale=2, noise=0.2))").distribution(CONTEXT, 2 * POINTS[None])
    np.testing.assert_allclose([mean[0], sd[0]], theirs.predict(2 * POINTS, return_std=True), atol=2e-3)


@pytest.mark.parametrize("spec", [NETWORK, "ppd(gp(noise=0.3))"])
def test_every_path_gives_the_mean_of_the_distribution(spec):
    predictor = as_predictor(spec)
    assert PREDICTORS.spec(predictor) == spec
    mean = predictor.distribution(CONTEXT, POINTS[None]).mean
    np.testing.assert_allclose(predictor.keep(CONTEXT)(POINTS[None])[..., 0], mean, atol=1e-4)
    np.testing.assert_array_equal(predictor.p1_by_size(CONTEXT, POINTS, [0, 60]), [0 * mean, mean])


def test_a_users_module_gives_means_or_a_distribution():
    np.testing.assert_allclose(mean_of(pfnviz.Network(Mean())), Y.mean(), rtol=1e-5)
    normal = pfnviz.Network(MeanAndSpread()).distribution(CONTEXT, POINTS[None])
    np.testing.assert_allclose([normal.mean[0, 0], normal.sd[0, 0]], [Y.mean(), np.e], rtol=1e-5)
    with pytest.raises(pfnviz.InputError, match="only means"):
        pfnviz.Network(Mean()).distribution(CONTEXT, POINTS[None])


@pytest.mark.parametrize("model", [*SPECS, "tabpfn", LogisticRegression()], ids=str)
def test_a_predictor_takes_real_responses_or_names_those_that_do(model):
    means = ("window", "knn", "constant")
    passing_on = ("localized", "bagged", "latest", "symmetrized")
    names = [
        word for word in str(model).replace("(", " ").replace(")", " ").replace(",", " ").split() if "=" not in word
    ]
    if set(names) <= {*means, *passing_on}:
        assert as_predictor(model).predict(CONTEXT, POINTS[None]).shape == (1, 7, 1)
    else:
        with pytest.raises(pfnviz.InputError, match=r"needs labels.*Use window, knn"):
            pfnviz.bias_variance(model, TRUTH)


@pytest.mark.parametrize("model", [Ridge(), NETWORK, "ppd(gp(noise=0.3))", "localized(ppd(gp(noise=1)))"], ids=str)
def test_a_regressor_on_labels_is_refused(model):
    with pytest.raises(pfnviz.InputError, match=r"predicts real responses.*give the truth a noise"):
        pfnviz.bias_variance(model, "sine(d=1)")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: as_truth("sine(noise=0)"), "noise must be a number above 0"),
        (lambda: pfnviz.Truth(np.sin, d=1, noise=1, classes=3), "no classes"),
        (lambda: as_truth(pfnviz.Truth(lambda x: x, d=2, noise=1)), "one mean of Y per row"),
        (lambda: as_truth(pfnviz.Truth(lambda x: x[:, 0], d=1)), "as `noise`"),
        (lambda: as_truth(pfnviz.Truth(lambda x: (x[:, 0] - x.mean()) / 1000, d=1, noise=1e-4)), "each row by itself"),
        (lambda: pfnviz.Truth(lambda x: 1e-9 * x[:, 0], d=1, noise=1e-9).scale, "Multiply"),
        (lambda: mean_of(lambda x, y, query: np.full(len(query), np.nan)), "finite means"),
        (lambda: as_predictor("small_pfn(prior=gp(noise=1))"), r"one of .*gp\(noise=0.3\)"),
    ],
)
def test_bad_input_is_named(make, message):
    with pytest.raises(pfnviz.InputError, match=message):
        make()


def test_the_noise_enters_a_key_only_if_it_is_set():
    def own(noise):
        return pfnviz.Truth(lambda x: np.full(len(x), 0.0), d=1, noise=noise, cache_key="a")

    assert len({key(own(noise)) for noise in (None, 1, 2)}) == 3
    assert len({key(as_truth(spec)) for spec in ("sine", "sine(noise=1)", "sine(noise=2)")}) == 3


def test_an_unset_noise_stays_out_of_a_pickle():
    classifier = pfnviz.LocalizedClassifier("ppd(gp)").fit(X, Y > 0.5)
    assert b"noise" not in pickle.dumps(classifier)


class WeightedMean(Mean):
    def __init__(self):
        super().__init__()
        self.weight = torch.nn.Parameter(torch.ones(1))


def test_responses_that_a_modules_type_would_round_away_are_refused():
    shifted = Context(CONTEXT.x, CONTEXT.y + 1e9, CONTEXT.classes, CONTEXT.seeds)
    with pytest.raises(pfnviz.InputError, match="lost in the rounding"):
        pfnviz.Network(WeightedMean()).p1(shifted, POINTS)
    np.testing.assert_allclose(pfnviz.Network(WeightedMean().double()).p1(shifted, POINTS) - 1e9, Y.mean(), atol=1e-5)


def test_widening_is_not_offered_for_real_responses():
    with pytest.raises(pfnviz.InputError, match=r"Use fewer, or another predictor\.$"):
        pfnviz.bias_variance("ppd(gp(noise=0.3))", "sine(d=2, noise=0.3)")
