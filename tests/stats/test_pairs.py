import numpy as np
import pytest
from scipy import stats

from pfnviz.stats import estimates, pairs


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("shape", [(7,), (7, 3)])
def test_the_terms_of_one_pair_are_the_usual_unbiased_estimates_from_two_data_sets(seed, shape):
    rng = np.random.default_rng(seed)
    predictions = rng.random((2, *shape))
    p0 = rng.random((1, *shape))
    variance = predictions.var(axis=0, ddof=1)
    bias2 = (predictions.mean(axis=0) - p0[0]) ** 2 - variance / 2
    for quantity, wanted in {"variance": variance, "bias2": bias2, "mse": bias2 + variance}.items():
        by_point = wanted if wanted.ndim == 1 else wanted.sum(axis=1) / 2
        assert pairs.terms(quantity, predictions, p0)[0] == pytest.approx(by_point)


@pytest.mark.parametrize("seed", range(5))
def test_the_standard_error_is_students_widened_by_the_skewness(seed):
    values = np.random.default_rng(seed).exponential(size=12)
    of_sample = stats.skew(values) ** 2
    of_gamma = 4 * stats.variation(values, ddof=1) ** 2
    assert pairs.mean(values).se == pytest.approx(stats.sem(values) * (1 + max(of_sample, of_gamma) / 12))
    assert pairs.mean(-values).se == pytest.approx(pairs.mean(values).se)
    assert pairs.mean(values - np.median(values)).se == pytest.approx(stats.sem(values) * (1 + of_sample / 12))


@pytest.mark.parametrize("count", [1, 2, 9])
def test_nothing_that_is_made_of_too_few_pairs_has_an_interval(count):
    estimate = pairs.mean(np.arange(1.0, count + 1))
    assert estimate.value == (count + 1) / 2
    assert np.isnan(estimates.combine(np.subtract, estimate, estimate).interval[1:]).all()
    assert estimates.ratio(estimate, estimate) is None


def test_the_error_of_a_groups_mean_is_its_scatter_over_runs():
    """The points of a pair share most of their noise, so they are far from independent."""
    rng = np.random.default_rng(0)
    runs = []
    for _ in range(300):
        groups = rng.integers(2, size=(50, 10))
        values = 5 * groups + rng.normal(size=(50, 1)) + rng.normal(0, 0.3, (50, 10))
        sizes = pairs.group_sums(np.ones((50, 10)), groups, 2)
        runs.append(pairs.group_means(pairs.group_sums(values, groups, 2), sizes))
    values = np.array([run.value for run in runs])
    assert values.mean(axis=0) == pytest.approx([0, 5], abs=0.03)
    assert np.mean([run.se for run in runs], axis=0) == pytest.approx(values.std(axis=0), rel=0.12)
