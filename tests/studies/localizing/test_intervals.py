from dataclasses import dataclass

import numpy as np
import pytest
from scipy import stats

from pfnviz.engine.seeds import stream
from pfnviz.predictors import as_predictor
from pfnviz.predictors.base import Context, Predictor
from pfnviz.studies.localizing.intervals import SPANS, Updates

BETA_BERNOULLI = as_predictor("ppd(histogram(splits=[]))")  # one cell, so g_k = (ones + 1) / (k + 2)
POINT = np.zeros((1, 1))


def coin_flips(rate, datasets, n):
    y = np.random.default_rng(0).random((datasets, n)) < rate
    return Context(np.zeros((datasets, n, 1)), y.astype(int), 2, np.arange(datasets))


@pytest.mark.parametrize("span", SPANS)
def test_with_every_prefix_v_has_a_closed_form_and_tends_to_the_bernoulli_variance(span):
    n = 5000
    context = coin_flips(0.3, 1, n)
    p1, variance = Updates(n, span).measure(BETA_BERNOULLI, context, POINT)

    y = context.y[0]
    k = np.arange(1, n + 1)
    g = (y.cumsum() + 1) / (k + 2)
    steps = (y[1:] - g[:-1]) / (k[1:] + 2)
    assert p1.item() == pytest.approx(g[-1])
    assert n * variance.item() == pytest.approx(np.mean(k[1:] * k[:-1] * steps**2))
    assert n * variance.item() == pytest.approx(g[-1] * (1 - g[-1]), rel=0.01)
    assert variance.item() == pytest.approx(stats.beta(1 + y.sum(), 1 + n - y.sum()).var(), rel=0.01)


def test_a_few_blocks_estimate_v_as_a_chi_square_would():
    n = 2000
    _, variance = Updates(12, "block").measure(BETA_BERNOULLI, coin_flips(0.3, 500, n), POINT)
    squares = 12 * n * variance[:, 0] / (0.3 * 0.7)
    assert stats.kstest(squares, stats.chi2(12).cdf).pvalue > 0.01


def test_the_interval_is_students_and_stays_between_0_and_1():
    low, high = Updates(12, "block").interval(np.array([0.5, 0.01, 0.99]), np.full(3, 0.01**2), n=100)
    assert (low[0], high[0]) == pytest.approx(stats.t(12, 0.5, 0.01).interval(0.95))
    assert (low[1], high[2]) == (0, 1)


@dataclass(frozen=True)
class Jumpy(Predictor):
    """1/2 and a noise of standard deviation 0.01, which every new row draws afresh."""

    title = "Jumpy"

    def predict(self, context, query):
        p1 = stream(0, context.n).normal(0.5, 0.01, query.shape[:2])
        return np.stack([1 - p1, p1], axis=-1)


@pytest.mark.parametrize(("span", "inflation"), [("block", 2 * 14 / 3), ("row", 2 * 1300 * 0.403)])
def test_jumps_inflate_the_variance_by_the_number_of_blocks_or_of_rows(span, inflation):
    """Each squared update has mean 2σ². The mean of ab / ((b - a) n) is 14/3 for blocks, and 0.403 n for rows."""
    _, variance = Updates(12, span).measure(Jumpy(), coin_flips(0.5, 1, 1300), np.zeros((5000, 1)))
    assert variance.mean() / 0.01**2 == pytest.approx(inflation, rel=0.04)
