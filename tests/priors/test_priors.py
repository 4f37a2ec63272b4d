import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats
from scipy.special import expit, logit

from benchmarks.gp_error import errors
from pfnviz import InputError, as_predictor
from pfnviz.engine.seeds import stream
from pfnviz.priors import PRIORS, as_prior
from pfnviz.priors.sizes import draw_size, size_probabilities
from pfnviz.studies.predictions import PriorPredictions
from pfnviz.truths import as_truth
from tests.reference import assert_matches, assert_misses, cases

TRACTABLE = ["gp", "histogram(a=2, b=3)", "logistic(slope=1)"]


def data_of(case):
    inputs = case["inputs"]
    return np.array(inputs["x"])[:, None], np.array(inputs["y"]), np.array(inputs["queries"])[:, None]


@cases("e_histogram")
def test_the_histograms_posterior(case):
    (x, y, queries), inputs = data_of(case), case["inputs"]
    posterior = as_prior(f"histogram(splits={inputs['splits']}, a={inputs['a']}, b={inputs['b']})").posterior(x, y)
    assert_matches(case, "ppd", posterior.predict(queries))
    assert_matches(case, "log_evidence", posterior.log_evidence)


@cases("e_logistic")
def test_the_logistic_posterior(case):
    (x, y, queries), free = data_of(case), case["inputs"]["free_intercept"]
    posterior = as_prior(
        f"logistic(sd={case['inputs']['prior_sd']}, intercept={'free' if free else 'zero'})"
    ).posterior(x, y)
    assert_matches(case, "ppd", posterior.predict(queries))
    assert_matches(case, "log_evidence", posterior.log_evidence)
    mean = posterior.weights @ posterior.coefficients
    assert_matches(case, "posterior_mean_intercept_slope", mean if free else [0, *mean])


@pytest.mark.parametrize(("truth", "n"), [("step(d=1, height=1)", 300), ("sine(d=1)", 3000), ("sine(d=1)", 0)])
@pytest.mark.parametrize("sd", [0.1, 2, 5])
def test_logistic_quadrature_holds_on_separable_large_and_empty_data(truth, n, sd):
    (x,), (y,) = as_truth(truth).datasets(0, [0], n)
    slopes = np.linspace(-10, 80, 9001) if n else np.linspace(-50, 50, 9001)
    log_mass = stats.norm.logpdf(slopes, -2, sd) - np.logaddexp(0, np.outer(slopes, (1 - 2 * y) * x[:, 0])).sum(1)
    mass = np.exp(log_mass - log_mass.max())
    expected = integrate.simpson(mass * expit(0.4 * slopes)) / integrate.simpson(mass)
    posterior = as_prior(f"logistic(sd={sd}, slope=-2, intercept=zero)").posterior(x, y)
    assert posterior.predict(np.array([[0.4]])) == pytest.approx(expected, abs=1e-4)


@cases("e_kl_optimal")
def test_the_kl_optimal_logistic(case):
    closest = as_prior("logistic").closest(as_truth("sine(d=1)"))
    slope = logit(closest(np.ones((1, 1))))
    assert_matches(case, "p_star", closest(np.array(case["inputs"]["queries"])[:, None]))
    assert_matches(case, "slope", slope)
    assert_misses(case, "wrong_slope_reverse_kl_2dp", slope)


@given(st.floats(0.2, 10))
def test_the_fourier_basis_gives_the_gaussian_kernel(length):
    x = np.linspace(-6, 6, 41)
    basis = as_prior(f"gp(length={length})").basis(x)
    np.testing.assert_allclose(basis @ basis.T, np.exp(-((x - x[:, None]) ** 2) / (2 * length**2)), atol=5e-5)


def test_expectation_propagation_is_close_to_the_exact_ppd():
    assert max(errors(n, 0, samples=100_000)[0] for n in (1, 4, 12)) < 0.01


@pytest.mark.parametrize("spec", ["gp", "gp(length=0.2, scale=3)", "gp(length=10, scale=3)"])
def test_expectation_propagation_settles_on_separable_data(spec):
    (x,), (y,) = as_truth("step(d=1, height=1)").datasets(0, [0], 2000)
    low, high = as_prior(spec).posterior(x, y).predict(np.array([[-1.0], [1.0]]))
    assert low < 0.02 < 0.98 < high


@pytest.mark.parametrize("spec", TRACTABLE)
def test_the_ppd_is_calibrated_on_draws_from_its_prior(spec):
    arrays = PriorPredictions(as_predictor(f"ppd({spec})"), as_prior(spec), 6, 0)(range(500))
    for moment in (1, arrays["p1"] - 0.5):
        assert stats.ttest_1samp(((arrays["p0"] - arrays["p1"]) * moment).mean(1), 0).pvalue > 1e-3


@pytest.mark.parametrize("spec", TRACTABLE)
def test_posterior_draws_average_to_the_ppd(spec):
    (x,), (y,) = as_truth("sine(d=1)").datasets(0, [0], 10)
    posterior = as_prior(spec).posterior(x, y)
    np.testing.assert_allclose(posterior.sample(stream(0), 20_000, x).mean(0), posterior.predict(x), atol=0.01)


@pytest.mark.parametrize("d", [1, 2])
@pytest.mark.parametrize("name", PRIORS.entries)
def test_a_draw_is_a_truth_that_its_seed_decides(name, d):
    first, same, other = (as_prior(name).draw(stream(seed), d) for seed in (0, 0, 1))
    x, y = first.datasets(0, range(2), 50)
    assert (x.shape, y.shape) == ((2, 50, d), (2, 50))
    assert (abs(first.p1(x) - 0.5) <= 0.5 + 1e-12).all()
    np.testing.assert_array_equal(first.p1(x), same.p1(x))
    assert not np.allclose(first.p1(x), other.p1(x))


def test_the_drawn_sizes_follow_the_plotted_law():
    rng = stream(0)
    counts = np.bincount([draw_size(rng, 100) for _ in range(30_000)])[1:]
    assert stats.chisquare(counts, 30_000 * size_probabilities(100)).pvalue > 1e-3


@pytest.mark.parametrize("spec", ["ppd(scm)", "ppd(histogram(splits=[1, 0]))", "ppd(gp(length=0))", "ppd(pfn)"])
def test_bad_priors_are_refused(spec):
    with pytest.raises(InputError):
        as_predictor(spec)
