"""The corrected wrapper, at sizes at which it acts. The contract's own data sets are so small that it falls back."""

from dataclasses import dataclass, field, replace

import numpy as np
import pytest
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit, log_expit, softmax
from sklearn.gaussian_process.kernels import RBF

from pfnviz.errors import InputError
from pfnviz.predictors import as_predictor
from pfnviz.predictors.base import Context, Predictor
from pfnviz.predictors.corrected import CONTEXT_ROWS, LEAST_ROWS, PLAIN_ROWS, Corrected
from pfnviz.predictors.correcting.basis import Bumps, landmark_count
from pfnviz.predictors.correcting.observations import Observations
from pfnviz.predictors.correcting.regression import Sample, regress
from pfnviz.truths import as_truth
from tests.predictors.test_focused import least_squares, one_dataset
from tests.predictors.test_held_out_copies import coin_flips

LINEAR = as_predictor(least_squares)
CORRECTED = Corrected(LINEAR)
TRUTH = as_truth("sine(d=2, frequency=2)")
POINTS = TRUTH.test_points(0, 300)
DATA = Context.draw(TRUTH, 0, [0], 600)


@pytest.fixture(scope="module")
def correction():
    return CORRECTED.correct(DATA)


def error(p1):
    return np.mean((p1 - TRUTH.p1(POINTS)) ** 2)


def regression_of(features, targets, offset, groups, never_negative=()):
    sample = Sample(features.astype(np.float32), np.arange(len(targets)), offset, targets.astype(float))
    is_marked = np.isin(np.arange(len(groups)), never_negative)
    return regress(sample, np.array(groups), is_marked, starts=np.zeros((1, len(groups))))


def logistic_rows(coefficients, n=2000):
    rng = np.random.default_rng(0)
    features = rng.normal(size=(n, len(coefficients)))
    offset = rng.normal(size=n)
    return features, rng.random(n) < expit(offset + features @ coefficients), offset


def test_the_regression_is_the_laplace_posterior_at_the_maximum_of_the_evidence():
    features, labels, offset = logistic_rows(np.linspace(-0.2, 0.2, 12), n=600)

    def laplace(log_variance):
        def loss(beta):
            fit = log_expit(np.where(labels, 1, -1) * (offset + features @ beta)).sum()
            return beta @ beta / (2 * np.exp(log_variance)) - fit

        mode = minimize(loss, np.zeros(12))
        p1 = expit(offset + features @ mode.x)
        precision = (features.T * p1 * (1 - p1)) @ features + np.eye(12) / np.exp(log_variance)
        return mode.fun + (np.linalg.slogdet(precision)[1] + 12 * log_variance) / 2, mode.x, np.linalg.inv(precision)

    best = minimize_scalar(lambda value: laplace(value)[0], bounds=(-8, 2), options={"xatol": 1e-3})
    _, mode, covariance = laplace(best.x)
    means, variances = regression_of(features, labels, offset, [0] * 12)(np.eye(12))
    np.testing.assert_allclose(means, mode, atol=2e-3)
    np.testing.assert_allclose(variances, covariance.diagonal(), rtol=0.02)


def test_a_useless_group_shrinks_away_and_a_marked_feature_is_never_negative():
    features, labels, offset = logistic_rows(np.r_[1, -0.5, np.zeros(40)])
    groups = [0, 1, *[2] * 40]
    means, _ = regression_of(features, labels, offset, groups)(np.eye(42))
    np.testing.assert_allclose(means[:2], [1, -0.5], atol=0.2)
    assert np.abs(means[2:]).max() < 0.03  # without a prior, each has a standard error of 0.055
    assert 1 not in regression_of(features, labels, offset, groups, never_negative=[1]).columns


def test_bumps_reproduce_their_kernel():
    z = np.random.default_rng(0).uniform(-1, 1, (150, 2))
    features = Bumps.at(z[:100], width=0.6)(z)
    np.testing.assert_allclose(features @ features.T, RBF(0.6)(z), atol=0.02)


def test_the_landmarks_grow_without_bound_and_more_slowly_than_the_rows():
    sizes = 250 * 4 ** np.arange(7)
    counts = np.array([landmark_count(n) for n in sizes])
    assert (np.diff(counts) > 0).all()
    assert (np.diff(counts / sizes) < 0).all()


def test_the_error_keeps_falling_although_the_base_cannot_follow_the_truth(correction):
    more = Context.draw(TRUTH, 0, [0], 4000)
    assert error(LINEAR.p1(more, POINTS)) > 0.1
    with_fewer = error(correction.predict(POINTS)[:, 1])
    assert with_fewer < 0.1 / 3
    assert error(CORRECTED.p1(more, POINTS)) < with_fewer / 4


def test_it_lowers_the_networks_error_where_the_truth_jumps():
    truth = as_truth("xor(d=2)")
    data = Context.draw(truth, 0, [0], PLAIN_ROWS)
    plain, corrected = (as_predictor(spec).p1(data, POINTS) - truth.p1(POINTS) for spec in ("pfn", "corrected(pfn)"))
    assert np.mean(corrected**2) < 0.8 * np.mean(plain**2)


def test_a_base_that_is_wrongly_certain_is_corrected():
    def contrary(x, y, query):
        return (TRUTH.p1(query) < 0.5).astype(float)

    assert error(Corrected(as_predictor(contrary)).p1(DATA, POINTS)) < 0.02


def test_three_classes_and_one_that_never_occurs():
    rng = np.random.default_rng(0)
    x = rng.uniform(-2, 2, (800, 1))
    p0 = softmax(3 * np.sin(2 * x + np.arange(3) * 2), axis=1)
    y = (rng.random((800, 1)) > p0.cumsum(axis=1)).sum(axis=1)
    answer = Corrected(as_predictor("constant")).predict(one_dataset(x, y, classes=4), x[None])[0]
    np.testing.assert_allclose(answer.sum(axis=1), 1)
    assert np.mean((answer[:, :3] - p0) ** 2) < 0.005
    assert answer[:, 3].max() < 0.02


def test_the_order_of_the_rows_the_other_queries_and_the_other_data_sets_are_irrelevant(correction):
    expected = correction.predict(POINTS)
    np.testing.assert_allclose(correction.predict(POINTS[7:8]), expected[7:8], atol=1e-12)
    assert correction.predict(POINTS[:0]).shape == (0, 2)
    both = Context.draw(TRUTH, 0, [1, 0], DATA.n).cut(np.random.default_rng(0).permutation(DATA.n))
    np.testing.assert_allclose(CORRECTED.keep(both)(np.stack([POINTS, POINTS]))[1], expected, atol=1e-9)


def test_with_few_rows_or_one_class_it_is_the_base_and_its_error_bar_claims_nothing():
    few = DATA.cut(slice(LEAST_ROWS - 1))
    for data in (few, replace(DATA, y=np.ones_like(DATA.y)), few.cut(np.arange(few.n).repeat(3))):
        np.testing.assert_array_equal(CORRECTED.p1(data, POINTS), LINEAR.p1(data, POINTS))
    bars = CORRECTED.error_bars(few, POINTS)
    assert (bars.high - bars.low == 1).all()
    with pytest.raises(InputError, match="Use more rows"):
        CORRECTED.correct(few).steps(POINTS)


@pytest.mark.parametrize("kind", ["constant", "huge", "rare", "separated"])
def test_odd_data_give_the_obvious_answer(kind):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(600, 2))
    x, y, expected = {
        "constant": (np.ones_like(x), np.arange(600) < 180, 0.3),
        "huge": (x * [1e12, 0] + 1e15, np.arange(600) < 180, 0.3),
        "rare": (x, np.arange(600) == 0, 0),
        "separated": (x + np.sign(x) * [1, 0], x[:, 0] > 0, x[:, 0] > 0),
    }[kind]
    p1 = Corrected(as_predictor("constant")).p1(one_dataset(x, y), np.r_[x, [[1e9, -1e9]]])[0]
    assert np.isfinite(p1).all()
    plain_error = np.abs(0.5 - np.mean(expected)) if np.ndim(expected) == 0 else 0.5
    assert np.abs(p1[:-1] - expected).mean() < plain_error / 3


def test_copies_are_one_observation_whose_label_is_their_mean():
    x = np.random.default_rng(0).normal(size=(50, 2))
    data = one_dataset(np.r_[x, x[:1], x[:1]], np.r_[np.zeros(50), 1, 1])
    observations = Observations.of(data)
    assert len(observations) == 50
    np.testing.assert_array_equal(data.x[0, observations.rows[observations.places]], data.x[0, observations.order])
    is_copied = (data.x[0, observations.rows] == x[0]).all(axis=1)
    np.testing.assert_allclose(observations.shares[:, 1], is_copied * 2 / 3)


def test_copies_are_not_taken_for_evidence():
    data = coin_flips(300, 5)
    correction = replace(Corrected(as_predictor("constant")).correct(data), weight=1)
    for member in correction.members:
        assert not set(data.x[0, member.context, 0]) & set(data.x[0, member.unread, 0])
    assert np.abs(correction.predict(data.x[0])[:, 1] - 0.5).mean() < 0.1  # it would be 0.5 if labels were looked up


def test_error_bars_hold_a_truth_that_the_regression_can_represent():
    truth = as_truth("linear(d=2)")
    data = Context.draw(truth, 0, range(3), 600)
    p0 = truth.p1(POINTS)
    bars = Corrected(as_predictor("constant")).error_bars(data, POINTS)
    assert ((bars.low <= bars.p1) & (bars.p1 <= bars.high)).all()
    assert np.mean((bars.low <= p0) & (p0 <= bars.high)) > 0.85
    assert np.mean(bars.high - bars.low) < 0.4
    assert 0.3 < bars.variance.mean() / np.mean((bars.p1 - p0) ** 2) < 3
    with pytest.raises(InputError, match="two classes"):
        CORRECTED.error_bars(replace(DATA, classes=3).cut(slice(10)), POINTS)


def test_the_steps_are_those_that_give_the_answer(correction):
    steps = correction.steps(POINTS)
    read = DATA.cut(steps.context)
    assert sorted([*steps.context, *steps.unread]) == list(range(DATA.n))
    np.testing.assert_allclose(steps.base, LINEAR.p1(read, POINTS)[0])
    np.testing.assert_allclose(steps.residuals, DATA.y[0, steps.unread] - LINEAR.p1(read, DATA.x[0, steps.unread])[0])
    np.testing.assert_array_equal(steps.corrected, correction.predict(POINTS)[:, 1])
    np.testing.assert_array_equal(steps.corrected, correction.error_bars(POINTS).p1)
    assert error(steps.member) < error(steps.base) / 3


@dataclass(frozen=True)
class Recorder(Predictor):
    """It notes the rows and the queries of every call."""

    asked: list = field(default_factory=list)
    title = "Recorder"

    def predict(self, context, query):
        self.asked.append((context.n, query.shape[1]))
        return context.uniform(query)


@pytest.mark.parametrize("n", [100, 300, 3000])
def test_the_base_is_asked_what_the_cost_says_and_reads_a_bounded_context(n):
    base = Recorder()
    Corrected(base).p1(coin_flips(n, 1), np.zeros((7, 3)))
    declared = [(calls.n, calls.m) for calls in Corrected(base).calls(n, 7, 3) for _ in range(calls.datasets)]
    assert sorted(base.asked) == sorted(declared)
    assert max(rows for rows, _ in base.asked) <= (n if n < PLAIN_ROWS else CONTEXT_ROWS)


def test_the_cost_counts_its_own_work_and_grows_about_linearly():
    assert Corrected(as_predictor("constant")).seconds(4000, 1, 5) > 0.2
    network = as_predictor("corrected(pfn)")
    assert 5 < network.seconds(160_000, 1000, 5) / network.seconds(16_000, 1000, 5) < 15
