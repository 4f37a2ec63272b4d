"""One row of ten under the model N(w, 1) with a flat prior. The other nine have mean 0, and predict N(0, 1 + 1/9)."""

import numpy as np
import pytest
from scipy import signal, stats

from pfnviz.bayes.leave_one_out import largest_reliable_shape, smoothed, unsmoothed

N = 10


def exact_loss(x):
    return -stats.norm.logpdf(x, 0, (1 + 1 / (N - 1)) ** 0.5)


def log_likelihood(x, seed=0, draws=4000, correlation=0):
    """At the draws of an autoregressive chain whose stationary law is the posterior, N(x / N, 1 / N)."""
    noise = np.random.default_rng(seed).normal(size=draws + 200)
    chain = signal.lfilter([(1 - correlation**2) ** 0.5], [1, -correlation], noise)[200:]
    return stats.norm.logpdf(x, x / N + chain / N**0.5)


@pytest.mark.parametrize("correlation", [0, 0.9])
@pytest.mark.parametrize("x", [0, 1, 2])
def test_it_gives_the_loss_of_a_refit(x, correlation):
    loss, shape = smoothed(log_likelihood(x, draws=100_000, correlation=correlation))
    assert loss == pytest.approx(exact_loss(x), abs=0.03)
    assert shape < 0.5


def test_smoothing_errs_less_on_an_outlier():
    runs = [log_likelihood(7, seed, draws=1000) for seed in range(200)]
    errors = np.array([[smoothed(run)[0], unsmoothed(run)] for run in runs]) - exact_loss(7)
    with_smoothing, without = (errors**2).mean(axis=0)
    assert with_smoothing < without


@pytest.mark.parametrize("shape", [0.2, 0.6, 1.1])
def test_the_shape_is_that_of_pareto_weights(shape):
    weights = stats.genpareto.rvs(shape, loc=1, size=100_000, random_state=0)
    assert smoothed(-np.log(weights))[1] == pytest.approx(shape, abs=0.15)


@pytest.mark.parametrize(("draws", "threshold"), [(100, 0.5), (1000, 2 / 3), (4000, 0.7)])
def test_the_threshold_rises_with_the_draws(draws, threshold):
    assert largest_reliable_shape(draws) == pytest.approx(threshold)


def test_correlated_draws_do_not_hide_a_heavy_tail():
    shapes = np.array([smoothed(log_likelihood(8, seed, correlation=0.9))[1] for seed in range(100)])
    assert (shapes > 0.7).mean() > 0.8  # the share that independent draws reach


def test_weighted_draws_serve_once_resampled():
    rng = np.random.default_rng(0)
    proposed = rng.normal(size=50_000)
    weights = stats.norm.pdf(proposed, 1 / N, N**-0.5) / stats.norm.pdf(proposed)
    w = rng.choice(proposed, 50_000, p=weights / weights.sum())
    loss, shape = smoothed(stats.norm.logpdf(1, w))
    assert loss == pytest.approx(exact_loss(1), abs=0.01)
    assert shape < 0.5


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("values", "shape"),
    [
        pytest.param(np.full(100, -3.0), 0, id="constant"),
        pytest.param(np.maximum(log_likelihood(1), -1.5), 0, id="with a floor"),
        pytest.param(log_likelihood(1, draws=24), np.inf, id="few"),
        pytest.param(log_likelihood(1, draws=10).repeat(100), np.inf, id="stuck"),
        pytest.param(np.r_[log_likelihood(1), np.full(1000, -20)], np.inf, id="stuck in the tail"),
        pytest.param(np.r_[log_likelihood(1), -5000], np.inf, id="swamped"),
    ],
)
def test_without_a_tail_the_loss_is_unsmoothed(values, shape):
    assert smoothed(values) == (unsmoothed(values), shape)


def test_the_fewest_draws_are_smoothed():
    values = log_likelihood(1, draws=25)
    loss, shape = smoothed(values)
    assert np.isfinite(shape)
    assert loss != unsmoothed(values)
