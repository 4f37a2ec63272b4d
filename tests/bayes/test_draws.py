import warnings

import numpy as np
import pytest
from arviz_stats.base import array_stats
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

import pfnviz
from pfnviz.bayes.conjugate import NormalMean
from pfnviz.bayes.recipe import Fit

X = np.random.default_rng(0).normal(0.5, 1, 60)


def draws(x, count=4000):
    posterior = NormalMean().posterior(np.c_[x])
    w = np.random.default_rng(1).normal(posterior.mean, posterior.variance**0.5, count)
    return stats.norm.logpdf(x, w[:, None])


@pytest.mark.filterwarnings("error")
def test_many_draws_give_the_closed_forms():
    got = pfnviz.observables(draws(X, 100_000))
    exact = Fit(NormalMean(), np.c_[X]).observables
    assert [got.training, got.loo, got.waic] == pytest.approx([exact[name] for name in "TCW"], abs=3e-4)
    assert got.loo_unsmoothed == pytest.approx(exact["C"], abs=3e-4)
    assert got.functional_variance == pytest.approx(exact["V"], rel=0.02)


def test_it_agrees_with_arviz():
    values = draws(X).reshape(4, 1000, 60)
    elpd, shapes, _ = array_stats.loo(values, chain_axis=0, draw_axis=1)
    got = pfnviz.observables(values)
    np.testing.assert_allclose(got.pointwise.loo, -elpd, atol=1e-12)
    np.testing.assert_allclose(got.pointwise.pareto_k, shapes, atol=1e-6)
    assert (got.elpd_loo, got.elpd_loo_se) == pytest.approx((elpd.sum(), (60 * elpd.var(ddof=1)) ** 0.5))
    assert got.loo_se == pytest.approx(got.elpd_loo_se / 60)
    assert got == pfnviz.observables(draws(X))


def test_the_unsmoothed_loss_is_watanabes():
    values = draws(X)
    got = pfnviz.observables(values)
    terms = np.log(np.mean(1 / np.exp(values), axis=0))
    np.testing.assert_allclose(got.pointwise.loo_unsmoothed, terms)
    assert (got.loo_unsmoothed, got.loo_unsmoothed_se) == pytest.approx((terms.mean(), stats.sem(terms)))


def test_very_small_likelihoods_do_not_underflow():
    usual = pfnviz.observables(draws(X))
    tiny = pfnviz.observables(draws(X) - 1e4)
    np.testing.assert_allclose(tiny.pointwise.iloc[:, :3] - 1e4, usual.pointwise.iloc[:, :3], atol=1e-9)
    np.testing.assert_allclose(tiny.pointwise.pareto_k, usual.pointwise.pareto_k, atol=1e-6)


def test_an_outlier_is_named():
    x = X.copy()
    x[17] = 40
    with pytest.warns(pfnviz.ReliabilityWarning, match=r"Leave-one-out is unreliable in row 17 .*WAIC .* row 17 "):
        rows = pfnviz.observables(draws(x)).pointwise
    assert list(rows.index[~rows.loo_reliable]) == [17]


def test_a_stuck_chain_is_not_called_reliable():
    with pytest.warns(pfnviz.ReliabilityWarning, match="Leave-one-out .* the draws repeat"):
        pfnviz.observables(draws(X, 10).repeat(400, axis=0))


def test_few_draws_cannot_be_checked():
    with pytest.warns(pfnviz.ReliabilityWarning, match="and 40 more .* 10 draws are too few"):
        pfnviz.observables(draws(X, 10))


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
def test_a_broken_entry_is_named(bad):
    values = draws(X)
    values[5, [3, 41]] = bad
    with pytest.raises(pfnviz.InputError, match="rows 3, 41 "):
        pfnviz.observables(values)


@pytest.mark.parametrize("values", [X, X[None], np.zeros((2, 2, 2, 2)), np.zeros((0, 5)), [["a", "b"]], [[1], [1, 2]]])
def test_a_wrong_shape_is_explained(values):
    with pytest.raises(pfnviz.InputError, match="log_likelihood must be"):
        pfnviz.observables(values)


@given(arrays(float, st.tuples(st.integers(2, 80), st.integers(2, 4)), elements=st.floats(-1e4, 10)))
def test_the_training_loss_is_the_least_and_nothing_is_nan(values):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.simplefilter("ignore", pfnviz.ReliabilityWarning)
        got = pfnviz.observables(values)
    assert got.training <= min(got.loo, got.loo_unsmoothed, got.waic) + 1e-9
    assert got.pointwise.notna().all(axis=None)
