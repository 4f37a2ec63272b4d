import numpy as np
import pytest

from pfnviz.networks.one_layer import with_label
from pfnviz.studies.learners.exact_window import exact_window
from pfnviz.truths import as_truth, integrals
from tests.reference import assert_matches, cases

ROWS = 200_000


@cases("a_tilt")
def test_the_tilt(case):
    inputs = case["inputs"]
    truth = as_truth(f"sine(d={inputs['d']})")
    vector = with_label(np.array(inputs["x"])) @ np.array(inputs["W_q"])
    tilt = integrals.tilt(truth, vector)
    assert_matches(case, "tilt_vector", vector)
    assert_matches(case, "tilted_mean", tilt.mean)
    assert_matches(case, "log_normaliser", tilt.log_normaliser)
    assert_matches(case, "ess_fraction", integrals.effective_share(truth, vector))


@pytest.mark.parametrize(
    "spec",
    ["rings(d=2)", "xor(d=2, features=bounded)", "step(d=3, height=1)", "sine(d=1, features=bounded, frequency=9)"],
)
def test_the_tilt_equals_a_softmax_over_many_rows(spec):
    truth = as_truth(spec)
    (x,), (y,) = truth.datasets(0, [0], ROWS)
    rows = with_label(x, y)
    vector = np.array([1.0, 0.6, -0.4, 0.2])[: truth.d + 1]
    weights = np.exp(rows @ vector)
    tilt = integrals.tilt(truth, vector)
    np.testing.assert_allclose(tilt.mean, np.average(rows, axis=0, weights=weights), atol=0.015)
    covariance = np.atleast_2d(np.cov(x.T, aweights=weights))
    assert tilt.spread**2 == pytest.approx(np.trace(covariance) / truth.d, abs=0.03)
    assert tilt.log_normaliser == pytest.approx(np.log(weights.mean()), abs=0.01)


def test_tilting_the_features_moves_a_gaussian_and_keeps_its_width():
    tilt = integrals.tilt(as_truth("rings(d=2)"), np.array([0, 3.0, -1]))
    assert [*tilt.mean[1:], tilt.spread] == pytest.approx([3, -1, 1])


@cases("c_window")
def test_the_exact_window(case):
    inputs = case["inputs"]
    arguments = (as_truth(f"sine(d={inputs['d']})"), np.array(inputs["x"]), inputs["bandwidth"])
    inside, rate = integrals.ball(*arguments)
    assert_matches(case, "window_probability", inside)
    assert_matches(case, "limit", rate)
    finite = case["outputs"]["finite_n"]
    expected = (finite["mean"], finite["variance"], finite["empty_probability"])
    assert exact_window(*arguments, inputs["finite_n"]) == pytest.approx(expected, abs=1e-8)
    assert 1e8 * exact_window(*arguments, 10**8)[1] == pytest.approx(case["outputs"]["n_times_variance"], rel=1e-4)


@pytest.mark.parametrize("radius", [0.8, 30])
@pytest.mark.parametrize("spec", ["step(d=3)", "linear(d=2, slope=9)", "rings(d=1, features=bounded)"])
def test_a_ball_equals_counting_rows(spec, radius):
    truth = as_truth(spec)
    (x,), _ = truth.datasets(0, [0], ROWS)
    centre = np.array([0.3, 1.0, -0.2])[: truth.d]
    inside = np.linalg.norm(x - centre, axis=1) < radius
    assert integrals.ball(truth, centre, radius) == pytest.approx((inside.mean(), truth.p1(x[inside]).mean()), abs=0.01)


@cases("d_tree_limit")
def test_a_trees_limit(case):
    truth = as_truth("sine(d=1)")
    splits = case["inputs"]["splits"]
    x = np.array(case["inputs"]["x"])
    mass, rate = integrals.cells(truth, splits)
    leaf = np.searchsorted(splits, x)
    assert_matches(case, "leaf_probability", mass)
    assert_matches(case, "leaf_limit", rate)
    assert_matches(case, "bias_at_x", rate[leaf] - truth.p1(x[:, None]))
    assert_matches(case, "n_times_variance_at_x", (rate * (1 - rate) / mass)[leaf])
    nodes, weights = integrals.measure(truth, splits)
    bias = rate[np.searchsorted(splits, nodes[:, 0])] - truth.p1(nodes)
    assert_matches(case, "integrated_squared_bias", weights @ bias**2)
